"""The local server of one home: started on demand, and shared by every command."""

import secrets
import shutil
import socket
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from assistant.errors import GraphError, UsageError
from assistant.events import Notify, quiet
from assistant.graph.gateway import Server
from assistant.graph.local import launch, process
from assistant.graph.local.jars import ensure_jars
from assistant.graph.local.watcher import ensure_watcher
from assistant.settings import Settings

_START_SECONDS = 300


@dataclass(frozen=True)
class Status:
    folder: Path
    pid: int | None
    uri: str | None
    store_bytes: int


class LocalServer:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.home / "neo4j"
        self._release = settings.local_release
        self._idle_seconds = settings.idle_seconds
        self._password = self.folder / "password"
        self._port = self.folder / "port"

    def ensure(self, notify: Notify = quiet) -> Server:
        """Start the server unless it runs, and say how to reach it."""
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with process.control_lock(self.folder):
                self.folder.mkdir(exist_ok=True, mode=0o700)
                running = process.find(self.folder)
                # One that is found but never gets ready was on its way out.
                if running is None or not self._becomes_ready(running):
                    running = self._start(notify)
                process.last_used(self.folder).touch()
                ensure_watcher(self.folder, running, self._idle_seconds)
                return Server(self._uri(), "neo4j", self._password.read_text(encoding="utf-8"), "neo4j")
        except OSError as error:
            raise UsageError(f"{error.filename} cannot be used ({error.strerror}): check ASSISTANT_HOME.") from error

    def status(self) -> Status:
        running = process.find(self.folder)
        size = sum(path.stat().st_size for path in (self.folder / "data").rglob("*") if path.is_file())
        return Status(self.folder, running.pid if running else None, self._uri() if running else None, size)

    def stop(self, *, delete: bool = False) -> bool:
        """Stop the server, and with `delete` remove its store. Returns whether it was running."""
        if not self.folder.exists():
            return False
        with process.control_lock(self.folder):
            running = process.find(self.folder)
            if running:
                process.stop(running)
            if delete:
                shutil.rmtree(self.folder)
        return running is not None

    def _start(self, notify: Notify) -> psutil.Process:
        jars = ensure_jars(self._release, notify)
        notify("Starting the local Neo4j")
        launch.configure(self.folder, self._release, self._choose_port())
        if not self._password.exists():
            self._create_password(jars)
        started = psutil.Process(launch.start_server(self.folder, jars, self._release).pid)
        process.last_used(self.folder).touch()
        if not self._becomes_ready(started):
            raise GraphError(f"The local Neo4j did not start: see {self.folder / 'server.log'}.")
        return started

    def _create_password(self, jars: Path) -> None:
        # Accounts live in the system database, which Neo4j rebuilds. Setting it aside mends a lost password
        # file and leaves the graph's own store as it is.
        aside = self.folder / f"old-accounts-{time.time_ns()}"
        for part in ("databases", "transactions"):
            if (accounts := self.folder / "data" / part / "system").exists():
                aside.mkdir(exist_ok=True)
                accounts.rename(aside / part)
        password = secrets.token_hex(24)
        launch.set_initial_password(self.folder, jars, password)
        unfinished = self._password.with_suffix(".new")
        unfinished.touch(mode=0o600)
        unfinished.write_text(password, encoding="utf-8")
        unfinished.replace(self._password)

    def _choose_port(self) -> int:
        """The last port if it is still free, so that a connected program finds a restarted server."""
        try:
            listener = socket.create_server(("127.0.0.1", int(self._port.read_text(encoding="utf-8"))))
        except (OSError, ValueError):
            listener = socket.create_server(("127.0.0.1", 0))
        with listener:
            port: int = listener.getsockname()[1]
        self._port.write_text(str(port), encoding="utf-8")
        return port

    def _uri(self) -> str:
        return f"bolt://127.0.0.1:{self._port.read_text(encoding='utf-8')}"

    def _becomes_ready(self, server: psutil.Process) -> bool:
        """Neo4j opens its port last. Asking the process, not the port, keeps the password from any other listener."""
        deadline = time.monotonic() + _START_SECONDS
        while process.is_alive(server) and self._password.exists() and time.monotonic() < deadline:
            if process.sockets(server, psutil.CONN_LISTEN):
                return True
            time.sleep(0.05)
        process.stop(server)
        return False
