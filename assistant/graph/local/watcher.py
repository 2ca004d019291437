"""A small process that stops the local server once it has had no client for a while."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from assistant.graph.local import process
from assistant.graph.local.launch import detach


def ensure_watcher(folder: Path, server: psutil.Process, idle_seconds: float) -> None:
    try:
        with _watch_lock(folder, server):
            pass
    except Timeout:
        return
    detach([sys.executable, "-m", __spec__.name, str(folder), str(idle_seconds)], folder / "watcher.log")


def _watch_lock(folder: Path, server: psutil.Process) -> FileLock:
    """One for each server process, so that the watcher of a dead server cannot stand in for a new one's."""
    return FileLock(folder / f"watcher-{server.pid}.lock", blocking=False)


def _watch(folder: Path, idle_seconds: float) -> None:
    server = process.find(folder)
    if server is None:
        return
    stamp = process.last_used(folder)
    with suppress(Timeout), _watch_lock(folder, server) as lock:
        while process.is_alive(server):
            if not folder.exists():  # Someone deleted the home, and taking the lock would bring it back.
                process.stop(server, ask=False)
                return
            with process.control_lock(folder), suppress(FileNotFoundError):
                if process.sockets(server, psutil.CONN_ESTABLISHED):
                    stamp.touch()
                elif not stamp.exists() or time.time() - stamp.stat().st_mtime > idle_seconds:
                    process.stop(server)
            time.sleep(min(2, idle_seconds / 4))
        Path(lock.lock_file).unlink(missing_ok=True)


if __name__ == "__main__":
    _watch(Path(sys.argv[1]), float(sys.argv[2]))
