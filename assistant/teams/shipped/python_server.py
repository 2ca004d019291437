"""An MCP server that runs Python. It guards nothing itself, so start it only with `sandbox = true`."""

import resource
import subprocess
import sys
from tempfile import TemporaryFile

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

_LIMITS = {resource.RLIMIT_AS: 2**31, resource.RLIMIT_CPU: 30, resource.RLIMIT_FSIZE: 2**24}
_PRINTED = 50_000
server = MCPServer("python")


def _limit() -> None:
    for kind, most in _LIMITS.items():
        resource.setrlimit(kind, (most, most))


@server.tool()
def run(code: str) -> str:
    """Run a Python program, with no network and no files, and return what it prints."""
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        done = subprocess.run(
            [sys.executable, "-I", "-"],
            input=code.encode(),
            stdout=output,
            stderr=output,
            preexec_fn=_limit,
            check=False,
        )
        output.seek(0)
        printed = output.read(_PRINTED)
    if done.returncode:
        raise ToolError(printed.strip().rpartition("\n")[2] or "The program passed a limit of time or memory.")
    return printed


if __name__ == "__main__":
    server.run()
