"""A real PostgreSQL server of our own. `python -m tests.doubles.postgresql COMMAND` gives one to a command."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.doubles.portal import free_port


class PostgreSQL:
    def __init__(self):
        self.port, self.folder = free_port(), tempfile.mkdtemp(prefix="deertrail-postgresql-")
        self.url = f"postgres://deertrail@127.0.0.1:{self.port}/postgres"
        # The server refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None

    def __enter__(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        self.tool("initdb", "--auth=trust", "--username=deertrail", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *exception):
        if Path(self.folder, "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        self.tool("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "-o", options)

    @property
    def pid(self):
        return int(Path(self.folder, "postmaster.pid").read_text().split()[0])

    def crash(self):
        self.tool("pg_ctl", "stop", "--wait", "--mode=immediate")

    def tool(self, name, *arguments):
        # Debian keeps the server's programs off the path.
        program = max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=name)
        command = [program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    with PostgreSQL() as server:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": server.url}))
