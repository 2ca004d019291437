"""Writing to the terminal. Progress goes to standard error, so that a pipe gets only the answer."""

import json
import re
import sys
from typing import Any

from assistant.text import CONTROLS, one_line


def progress(line: str, indent: int = 0) -> None:
    line = " " * indent + one_line(line)
    print(f"\x1b[2m{line}\x1b[0m" if sys.stderr.isatty() else line, file=sys.stderr, flush=True)


def as_json(value: Any) -> str:
    """Readable, but with the characters that could drive a terminal left as escapes."""
    text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    return re.sub(CONTROLS, lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def show_markdown(text: str) -> None:
    if not sys.stdout.isatty():
        sys.stdout.write(text)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(text))
