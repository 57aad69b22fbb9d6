"""An HTTP client that is light enough for one core to load a server."""

import asyncio
import gzip
import re
from typing import NamedTuple, Self


class Reply(NamedTuple):
    status: int
    head: bytes
    raw: bytes

    @property
    def text(self) -> str:
        return (gzip.decompress(self.raw) if b"ncoding: gzip" in self.head else self.raw).decode()


class Browser:
    """One connection, kept alive."""

    def __init__(self, port: int, cookie: str = "") -> None:
        self.port = port
        self.headers = "Host: localhost\r\nAccept-Encoding: gzip\r\n"
        self.headers += f"Cookie: {cookie}\r\n" if cookie else ""

    async def __aenter__(self) -> Self:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self.writer.close()

    async def ask(self, path: str, body: str | None = None) -> Reply:
        kind = "json" if (body or "").startswith("{") else "x-www-form-urlencoded"
        request = (
            f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\n{self.headers}"
            f"Content-Type: application/{kind}\r\nContent-Length: {len(body or '')}\r\n\r\n"
        )
        if self.reader.at_eof():  # the server closes a connection that has been idle
            await self.__aexit__()
            await self.__aenter__()
        self.writer.write((request + (body or "")).encode())
        head = await self.reader.readuntil(b"\r\n\r\n")
        raw = await self.reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        reply = Reply(int(head[9:12]), head, raw)
        assert reply.status in (200, 303), f"{path} answered {reply.status}"
        return reply
