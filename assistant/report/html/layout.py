"""Where the boxes and lines of a network go: in columns on a wide screen, and as an indented tree on a narrow one."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

_WIDE, _NARROW = 760, 300
_LINE = 15
_PADDING = 9
_LINK_STEP = 19
_LABEL = 100
_GAP = 7
_TREE_GAP = 26
_ONE_SIDED = 5
_INDENT = 20


@dataclass(frozen=True)
class Link:
    label: str
    kind: str
    arrow: int
    """1 points away from the subject, -1 towards it, and 0 nowhere."""
    sentence: str


@dataclass
class Branch:
    name: str
    links: list[Link]
    """Those between it and its parent."""
    repeated: bool = False
    children: list["Branch"] = field(default_factory=list)

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def depth(self) -> int:
        return max((child.depth + 1 for child in self.children), default=0)


@dataclass(frozen=True)
class Box:
    branch: Branch
    x: float
    y: float
    width: float
    height: float
    lines: list[str]

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


@dataclass(frozen=True)
class Line:
    link: Link
    path: str
    head: str
    label: str
    x: float
    y: float
    anchor: str


@dataclass
class Drawing:
    width: float
    height: float = 0
    boxes: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    trunks: list[str] = field(default_factory=list)


def _width(text: str) -> float:
    """At 12 pixels. The reader's font is not known, so this errs on the wide side."""

    def of(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "WM@%…m":
            return 12
        return 3.8 if character in " .,'ijl" else 8.8 if character.isupper() else 6.8

    return sum(map(of, text))


def wrapped(text: str, width: float, most: int = 2) -> list[str]:
    """Broken at spaces where it can be, and cut with an ellipsis after `most` lines."""
    if _width(text) <= width:
        return [text]
    room = width if most > 1 else width - _width("…")
    end = max(1, next(n for n in range(len(text)) if _width(text[: n + 1]) > room))
    if most == 1:
        return [text[:end].rstrip() + "…"]
    end = space if (space := text.rfind(" ", 0, end + 1)) > 0 else end
    return [text[:end], *wrapped(text[end:].lstrip(), width, most - 1)]


def _box(branch: Branch, x: float, y: float, width: float, least: float = 0) -> Box:
    bold = 1 if branch.links else 1.08
    lines = wrapped(branch.name, (width - 2 * _PADDING) / bold, 2 if branch.links else 3)
    return Box(branch, x, y, width, max(len(lines) * _LINE + 13, least), lines)


def _head(x: float, y: float, dx: int, dy: int) -> str:
    """An arrowhead with its tip at the point."""
    return f"M{x:g} {y:g}l{-8 * dx + 4 * dy} {-8 * dy + 4 * dx}l{-8 * dy} {-8 * dx}z"


def wide(trees: list[Branch]) -> Drawing | None:
    """Three columns hold a subject between its neighbours, or two hops. Anything deeper is drawn narrow."""
    if any(tree.depth > 2 for tree in trees):
        return None
    drawing = Drawing(_WIDE)
    for tree in trees:
        top = drawing.height + _TREE_GAP * bool(drawing.boxes) + 6
        if tree.depth == 2:
            sides = [(tree.children, 1, [(295.0, 160.0), (600.0, 159.0)])]
            x, width = 1.0, 135.0
        elif len(tree.children) <= _ONE_SIDED:
            sides = [(tree.children, 1, [(430.0, 250.0)])]
            x, width = 80, 170
        else:
            half = (len(tree.children) + 1) // 2
            sides = [(tree.children[:half], -1, [(1, 160)]), (tree.children[half:], 1, [(599, 160)])]
            x, width = 320, 120
        root = _box(tree, x, 0, width, 40)
        heights = [sum(_height(child, columns) for child in children) for children, _, columns in sides]
        height = max(*heights, root.height)
        root = _box(tree, x, top + (height - root.height) / 2, width, 40)
        drawing.boxes.append(root)
        for (children, side, columns), own in zip(sides, heights, strict=True):
            _fan(drawing, root, children, side, columns, top + (height - own) / 2)
        drawing.height = top + height + 2
    return drawing


def _in_column(branch: Branch, column: tuple[float, float], y: float = 0) -> Box:
    return _box(branch, column[0], y, column[1], len(branch.links) * _LINK_STEP + 6)


def _height(branch: Branch, columns: list[tuple[float, float]]) -> float:
    below = sum(_height(child, columns[1:]) for child in branch.children)
    return max(_in_column(branch, columns[0]).height + _GAP, below)


def _fan(
    drawing: Drawing, parent: Box, children: list[Branch], side: int, columns: list[tuple[float, float]], top: float
) -> None:
    start = parent.x + parent.width * (side > 0)
    for child in children:
        height = _height(child, columns)
        box = _in_column(child, columns[0], top + (height - _in_column(child, columns[0]).height) / 2)
        drawing.boxes.append(box)
        end = box.x + box.width * (side < 0)
        bend = end - side * (_LABEL + 12)
        half = (start + bend) / 2
        for index, link in enumerate(child.links):
            y = box.middle + (index - (len(child.links) - 1) / 2) * _LINK_STEP
            path = f"M{start:g} {parent.middle:g}C{half:g} {parent.middle:g} {half:g} {y:g} {bend:g} {y:g}H{end:g}"
            head = _head(end if link.arrow > 0 else bend, y, side * link.arrow, 0) if link.arrow else ""
            label = wrapped(link.label, _LABEL + 10, 1)[0]  # Its letters are smaller than a name's.
            drawing.lines.append(Line(link, path, head, label, (bend + end) / 2, y - 5, "middle"))
        below = sum(_height(grandchild, columns[1:]) for grandchild in child.children)
        _fan(drawing, box, child.children, side, columns[1:], top + (height - below) / 2)
        top += height


def narrow(trees: list[Branch]) -> Drawing:
    drawing = Drawing(_NARROW)
    for tree in trees:
        drawing.height += _TREE_GAP if drawing.boxes else 1
        _indent(drawing, tree, None)
    drawing.height += 1
    return drawing


def _indent(drawing: Drawing, branch: Branch, parent: Box | None) -> None:
    # A path needs no indent: each link goes straight down.
    straight = parent is not None and len(parent.branch.children) == 1
    x = 1 if parent is None else parent.x if straight else min(parent.x + _INDENT, _NARROW / 2)
    top, count = drawing.height, len(branch.links)
    box = _box(branch, x, top + (count * 16 + 18 if parent else 0), _NARROW - 1 - x)
    drawing.boxes.append(box)
    drawing.height = box.y + box.height
    left = x + 16 + 12 * count
    for index, link in enumerate(branch.links):
        assert parent
        stub, y, trunk = left - 10 - 12 * index, top + 12 + 16 * index, parent.x + 9
        if straight:
            path, back = f"M{stub:g} {top:g}V{box.y:g}", _head(stub, top, 0, -1)
        else:  # An arrow to the parent points at the trunk. Pointing up, it would seem to mean the box above.
            path, back = f"M{trunk:g} {y:g}H{stub:g}V{box.y:g}", _head(trunk, y, -1, 0)
            drawing.trunks.append(f"M{trunk:g} {parent.y + parent.height:g}V{y:g}")
        head = {1: _head(stub, box.y, 0, 1), 0: "", -1: back}[link.arrow]
        label = wrapped(link.label, max(_NARROW - left, 40), 1)[0]
        drawing.lines.append(Line(link, path, head, label, left, y + (9 if straight else 13), "start"))
    for child in branch.children:
        _indent(drawing, child, box)
