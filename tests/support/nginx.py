"""nginx on the loopback address, which hands requests to its servers in turn."""

import shutil
import subprocess
from contextlib import contextmanager

from support.load import wait_for
from support.postgres import free_port, is_listening

_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log;
events {{}}
http {{
  log_format upstream '$upstream_addr $status';
  access_log access.log upstream;
  {temporary}
  upstream forethought {{ {servers} }}
  server {{
    listen 127.0.0.1:{port};
    location / {{
      proxy_pass http://forethought;
      proxy_set_header Host $http_host;
    }}
  }}
}}
"""


@contextmanager
def nginx(folder, ports):
    """Gives its address. `access.log` in the folder says which server answered, and how."""
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    configuration = _CONFIGURATION.format(
        port=port,
        servers=" ".join(f"server 127.0.0.1:{own};" for own in ports),
        temporary=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
    )
    (folder / "nginx.conf").write_text(configuration)
    program = shutil.which("nginx") or "/usr/sbin/nginx"  # off a Debian user's PATH
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            wait_for(lambda: process.poll() is not None or is_listening(port), "nginx")
            assert process.poll() is None, "nginx did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
