"""A document as Markdown, in which all that came from a user, a model or the graph stays text."""

import re
from urllib.parse import quote

from assistant.report.document import ArticleLine, Block, Document, Paragraph, Source, Table
from assistant.state import Claim
from assistant.text import one_line

# Markup anywhere, an underscore at a word's edge, an entity, and what turns a bare address into a link.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=//)|(?<=www)\.|@|#(?=#*$)", re.IGNORECASE
)
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#=]))")


def escape(text: str) -> str:
    return _BLOCK_START.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def _code(text: str) -> str:
    """IDs are shown exactly, so that they can be copied."""
    return f"`{text}`" if re.fullmatch(r"[\w.:/@+-]+( [\w.:/@+-]+)*", text) else escape(text)


def _linked(text: str, url: str | None) -> str:
    if url and re.match(r"https?://", url, re.IGNORECASE):
        return f"[{escape(text)}]({quote(url, safe=':/?&=%#+,;@~', errors='replace')})"
    return escape(text)


def render(document: Document) -> str:
    sources = [*document.calls, *document.articles]
    numbers = {source.handle: (number, source) for number, source in enumerate(sources, 1)}
    parts = [f"# {escape(document.title)}"] if document.title else []
    if document.notice:
        parts.append(f"**{escape(document.notice)}**")
    for section in document.sections:
        parts += [f"## {escape(section.title)}"] if section.title else []
        parts += [_block(block, numbers) for block in section.blocks]
    lists = {
        "Gaps": [f"- {escape(gap)}" for gap in document.gaps],
        "Notes": [f"- {escape(note)}" for note in document.notes],
        "Sources": [_source(source, number) for number, source in enumerate(sources, 1)],
    }
    for title, lines in lists.items():
        if lines:
            parts += [f"## {title}" if document.title else f"### {title}", "\n".join(lines)]
    return "\n\n".join(parts) + "\n"


def _block(block: Block, numbers: dict[str, tuple[int, Source]]) -> str:
    if isinstance(block, Paragraph):
        marks = [_mark(claim, numbers) for claim in block.claims]
        # Sentences that code stated one after another from one source share its mark.
        shown = [
            mark if mark != after or "*" in mark else "" for mark, after in zip(marks, [*marks[1:], ""], strict=True)
        ]
        return " ".join(_claim(claim, mark) for claim, mark in zip(block.claims, shown, strict=True))
    if isinstance(block, Table):
        cell = [_code if name.endswith("_id") else escape for name in block.header]
        lines = [list(map(escape, block.header)), ["---"] * len(cell)]
        lines += [[show(text) for show, text in zip(cell, row, strict=True)] for row in block.rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n".join(map(_article, block.lines))


def _mark(claim: Claim, numbers: dict[str, tuple[int, Source]]) -> str:
    cited = dict(numbers.get(handle) or numbers[handle.partition(".")[0]] for handle in claim.rows)
    mark = f" [{', '.join(map(str, sorted(cited)))}]" if cited else ""
    # The Analyst may tell an old event with no date, and it would read as news.
    labels = [escape(source.date) for source in cited.values() if source.date and claim.checked != "stated"]
    labels += ["interpretation"] * claim.interpretation + ["model-reviewed"] * (claim.checked == "reviewed")
    return mark + (f" *({', '.join(labels)})*" if labels else "")


def _claim(claim: Claim, mark: str) -> str:
    return escape(claim.text) + mark


def _article(line: ArticleLine) -> str:
    details = ", ".join(filter(None, [escape(line.details), line.article_id and _code(line.article_id)]))
    return f"- **{_linked(line.title, line.url)}** ({details})" + (f": {escape(line.passage)}" if line.passage else "")


def _source(source: Source, number: int) -> str:
    return f"{number}. {_code(source.code)}: {_linked(source.text, source.url)}"
