"""Finding and stopping the local server's process. No pid is stored, so none can go stale or be reused."""

from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from assistant.graph.local.launch import is_server_command

_STOP_SECONDS = 60


def control_lock(folder: Path) -> FileLock:
    """Held while starting, stopping or resetting. It lies beside the folder, which a reset removes."""
    return FileLock(folder.with_suffix(".lock"))


def last_used(folder: Path) -> Path:
    return folder / "last-used"


def find(folder: Path) -> psutil.Process | None:
    """This user's Java, running Neo4j on that folder. Anyone can put the same words on another command line."""
    user = psutil.Process().username()
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            # The name, not the program's path, which changes when a running installation is upgraded.
            is_java = process.name() in ("java", "java.exe")
            if is_java and is_server_command(process.cmdline(), folder) and process.username() == user:
                return process
    return None


def sockets(process: psutil.Process, status: str) -> list[int]:
    """The local ports of the process's sockets in that state."""
    with suppress(psutil.NoSuchProcess):
        return [
            socket.laddr[1] for socket in process.net_connections("tcp") if socket.status == status and socket.laddr
        ]
    return []


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def stop(process: psutil.Process, *, ask: bool = True) -> None:
    """Ask, then insist. Neo4j recovers its store from the log after either. psutil never signals a reused pid."""
    with suppress(psutil.NoSuchProcess):
        for signal in (process.terminate, process.kill) if ask else (process.kill,):
            signal()
            for _ in range(_STOP_SECONDS * 10):
                psutil.wait_procs([process], timeout=0.1)
                if not is_alive(process):
                    return
