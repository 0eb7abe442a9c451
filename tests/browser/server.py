"""A real `ontograft serve`, with a data folder of its own."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil

from tests.outside import new_database

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
PATIENCE = 180  # seconds: a first run compiles the engine's kernels


def environment(home, settings=()):
    ours = {name: value for name, value in os.environ.items() if not name.startswith("ONTOGRAFT_")}
    return ours | {"ONTOGRAFT_HOME": str(home), "ONTOGRAFT_WORKERS": "1"} | dict(settings)


@contextmanager
def own_database():
    """Settings for a new database and the broker, if the tests themselves run on PostgreSQL."""
    if "ONTOGRAFT_DATABASE_URL" not in os.environ:
        yield {}
        return
    with new_database() as url:
        broker = os.environ.get("ONTOGRAFT_BROKER_URL", "")
        yield {"ONTOGRAFT_DATABASE_URL": url, "ONTOGRAFT_BROKER_URL": broker}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.05)
    return result


class Server:
    """When the tests themselves run on PostgreSQL and Redis, so does a server with no settings."""

    def __init__(self, folder, *options, port=0, settings=None, name="log"):
        self.home, self._log = folder / "home", folder / f"{name}.txt"
        self._held = ExitStack()
        self.settings = self._held.enter_context(own_database()) if settings is None else settings
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*MANAGE, "serve", "--port", str(port), *options],
                cwd=folder,
                env=environment(self.home, self.settings),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_for(lambda: "Ctrl-C" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.address, *links = re.findall(r"https?://\S+", self.log)
        self.link = links[0] if links else None
        self.port = port or int(re.search(r":(\d+)", self.address)[1])

    @property
    def log(self):
        return self._log.read_text()

    def query(self, sql):
        if url := self.settings.get("ONTOGRAFT_DATABASE_URL"):
            import psycopg  # an extra

            with psycopg.connect(url) as database:
                return database.execute(sql).fetchall()
        with closing(sqlite3.connect(self.home / "ontograft.sqlite3")) as database:
            return database.execute(sql).fetchall()

    def processes(self):
        """All that it started and that still run, orphans included."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if os.getsid(process.pid) == self.process.pid and process.status() != "zombie":
                    found.append(process)
        return found

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        self._held.close()
