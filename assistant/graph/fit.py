"""What of a graph does not fit the ten tools under a mapping of names."""

from dataclasses import dataclass
from difflib import get_close_matches

from assistant.graph.cypher import cypher
from assistant.graph.gateway import Graph
from assistant.graph.renaming import PROPERTIES, RELATIONSHIPS, Names

_TYPES = {
    "revenue": "INTEGER | FLOAT",
    "nbrEmployees": "INTEGER | FLOAT",
    "sentiment": "INTEGER | FLOAT",
    "position": "INTEGER",
    "isPublic": "BOOLEAN",
    "isDissolved": "BOOLEAN",
    "date": "ZONED DATETIME",
}
_ENDS = {
    "HAS_CEO": ("Organization", "Person"),
    "HAS_BOARD_MEMBER": ("Organization", "Person"),
    "HAS_CATEGORY": ("Organization", "IndustryCategory"),
    "IN_CITY": ("Organization", "City"),
    "IN_COUNTRY": ("City", "Country"),
    "MENTIONS": ("Article", "Organization"),
    "HAS_CHUNK": ("Article", "Chunk"),
}


@dataclass(frozen=True)
class Misfit:
    detail: str
    is_fault: bool = True
    """Otherwise the graph may simply lack such data."""


async def misfits(graph: Graph, names: Names) -> list[Misfit]:
    """A name that the mapping gives must be there. One that it leaves as it is need not."""
    known = await graph.one(cypher("doctor.names"))
    found: list[Misfit] = []
    absent: list[str] = []

    def lacks(what: str, ours: str, own: str, near: list[str]) -> None:
        if own == ours.rpartition(".")[2]:
            absent.append(ours)
        else:
            hint = "".join(f" Did you mean {meant}?" for meant in get_close_matches(own, near, 1))
            found.append(Misfit(f"The graph has no {what} {own}, which stands for {ours}.{hint}"))

    for label, keys in PROPERTIES.items():
        if names.of(label) not in known["labels"]:
            lacks("label", label, names.of(label), known["labels"])
            continue
        for key in keys:
            own, wanted = names.property_of(label, key), _TYPES.get(key, "STRING")
            values = await graph.one(cypher("doctor.property", label=names.of(label), key=own, type=wanted))
            if not values["present"]:
                lacks("property", f"{label}.{key}", own, known["keys"])
            elif values["other"]:
                found.append(Misfit(f"{names.of(label)}.{own} must be {wanted}, and some are {values['other']}."))
    for kind in RELATIONSHIPS:
        if names.of(kind) not in known["types"]:
            lacks("relationship type", kind, names.of(kind), known["types"])
        elif kind in _ENDS:
            start, end = map(names.of, _ENDS[kind])
            if (await graph.one(cypher("doctor.reversed", start=start, type=names.of(kind), end=end)))["found"]:
                found.append(Misfit(f"{names.of(kind)} must point from {start} to {end}, and points the other way."))
    unmapped = f"Neither in the graph nor mapped, so always unknown: {', '.join(absent)}."
    return found + [Misfit(unmapped, is_fault=False)] * bool(absent)
