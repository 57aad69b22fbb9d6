"""The files of `static/`, packed once and served from memory: a class loads them all at once."""

import gzip
import mimetypes
from hashlib import sha256

from flask import Flask, Response, abort, request

from forethought.assets import asset_folder

# Not the system's table: Windows can have a type on record that makes browsers refuse modules.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("text/javascript", ".js")


def install(app: Flask) -> None:
    folder = asset_folder("static")
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    plain = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    packed = {name: gzip.compress(content) for name, content in plain.items()}
    # The version is in the path, so that it also covers the modules that a module imports.
    version = sha256(b"".join(plain.values())).hexdigest()[:10]

    @app.get(f"/static/{version}/<path:filename>")
    def static(filename: str) -> Response:
        if filename not in plain:
            abort(404)
        content, headers = plain[filename], {"Cache-Control": "public, max-age=31536000, immutable"}
        if request.accept_encodings["gzip"]:
            content, headers["Content-Encoding"] = packed[filename], "gzip"
        return Response(content, headers=headers, mimetype=_TYPES.guess_type(filename)[0])
