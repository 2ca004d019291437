"""Reading a description off a server, with no plug-in, as the login sees it."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from typing import Any

import inflection

from assistant.core.evidence import Row
from assistant.graph.cypher import cypher, quoted
from assistant.graph.gateway import Forbidden, Graph
from assistant.schema import guessing, naming
from assistant.schema.description import STORED_NAME, Description, Entity, Link, Property, Text, spoken

_SLICE = 150
_REACH = 200_000
"""The nodes of one label among which the sample is taken."""
_AT_ONCE = 4
_MOST_PROPERTIES = 100
_PASSAGE_WORDS = 25

Triple = tuple[str, str, str]


async def survey(graph: Graph, outline: Row) -> Description:
    """Labels that start with an underscore are a program's own, such as Bloom's."""
    labels = [label for label in outline["labels"] if re.match(STORED_NAME, label) and not label.startswith("_")]
    turns = asyncio.Semaphore(_AT_ONCE)

    async def sampled(name: str, **slots: str) -> Row:
        query = cypher(name, values=cypher("survey.values", of="n" if "label" in slots else "link"), **slots)
        async with turns:
            return await graph.one(query, {"slice": _SLICE, "reach": _REACH})

    async def links_of(triples: Iterable[Triple]) -> list[tuple[str, list[Any]]]:
        kinds = [(kind, *(f":{quoted(end)}" if end else "" for end in (a, b))) for a, kind, b in triples]
        found = await asyncio.gather(
            *(sampled("survey.links", type=quoted(k), source=a, target=b) for k, a, b in kinds)
        )
        return [(kind, link) for (kind, *_), row in zip(kinds, found, strict=True) for link in row["sample"]]

    types = [kind for kind in outline["types"] if re.match(STORED_NAME, kind)]
    nodes, links, ends, indexes, _ = await asyncio.gather(
        asyncio.gather(*(sampled("survey.nodes", label=quoted(label)) for label in labels)),
        links_of(("", kind, "") for kind in types),
        _permitted(graph, "survey.ends"),
        _permitted(graph, "indexes.list"),
        asyncio.to_thread(naming.read_type, "READS", "", ""),  # It loads the dictionary meanwhile.
    )
    # The first links of a type may all join the same labels, so each other end is looked at too.
    seen = {(a, kind, "") for kind, link in links for a in link[0]}
    seen |= {("", kind, b) for kind, link in links for b in link[1]}
    others = {one for row in ends for a, kind, b in row["found"] for one in ((a, kind, ""), ("", kind, b))}
    links += await links_of(sorted(t for t in others - seen if t[1] in types and (t[0] or t[2]) in labels))
    found = {label: row for label, row in zip(labels, nodes, strict=True) if row["sample"]}
    return await asyncio.to_thread(_described, found, links, [row for row in indexes if row["state"] == "ONLINE"])


async def _permitted(graph: Graph, query: str) -> list[Row]:
    with suppress(Forbidden):
        return await graph.read(cypher(query))
    return []


def _described(nodes: dict[str, Row], links: list[tuple[str, list[Any]]], indexes: list[Row]) -> Description:
    names: dict[str, str] = {}
    for label in nodes:
        names[label] = naming.identifier(inflection.camelize(naming.identifier(label)), names.values())
    parents = _parents(nodes)
    entities = {names[label]: _entity(label, row, indexes) for label, row in nodes.items()}
    for label, name in names.items():
        within, own = names.get(parents.get(label, ""), ""), entities[name].properties
        # The wider entity's sample is the larger, and a node must have one value whichever way it is reached.
        wider = entities[within].properties if within else {}
        same = {key: wider[key] for key in own if key in wider and wider[key].key == own[key].key}
        own = own | {key: found for key, found in same.items() if found.type != "text" or own[key].type != "text"}
        more = {"label": label * (label != name), "within": within, "properties": own}
        entities[name] = entities[name].model_copy(update=more)
    joined: dict[Triple, list[Any]] = defaultdict(list)
    for kind, (sources, targets, values) in links:
        ends = ({names[parents.get(label, label)] for label in end if label in names} for end in (sources, targets))
        for source, target in product(*ends):
            joined[source, kind, target].append(values)
    return Description(entities=entities, links=_links(joined, entities), texts=_texts(nodes, names, entities, indexes))


def _parents(nodes: dict[str, Row]) -> dict[str, str]:
    """For a label whose nodes all have a commoner one too: the commonest such."""
    found = {}
    for label, row in nodes.items():
        shared = set.intersection(*(set(labels) for labels, _ in row["sample"])) & nodes.keys()
        if (widest := max(shared, key=lambda other: (nodes[other]["total"], other))) != label:
            found[label] = widest
    return {label: parent for label, parent in found.items() if parent not in found}


def _properties(samples: Iterable[list[Any]]) -> dict[str, Property]:
    values: dict[str, list[tuple[str, Any]]] = defaultdict(list)
    for key, kind, value in (triple for sample in samples for triple in sample):
        values[key].append((kind, value))
    found: dict[str, Property] = {}
    for key in sorted(sorted(values, key=lambda key: -len(values[key]))[:_MOST_PROPERTIES]):
        usable = re.match(STORED_NAME, key) and not key.startswith("_") and not guessing.is_secret(key, values[key])
        if usable and (guess := guessing.guessed(key, values[key])):
            name = naming.identifier(key, found)
            found[name] = guess.model_copy(update={"key": key * (key != name)})
    return found


def _entity(label: str, row: Row, indexes: list[Row]) -> Entity:
    properties = _properties(values for _, values in row["sample"])
    own = [index for index in indexes if label in (index["labels"] or ())]
    sought = {index["properties"][0] for index in own if index["type"] == "RANGE"}
    properties = {
        name: found.model_copy(update={"indexed": (found.key or name) in sought}) for name, found in properties.items()
    }
    texts: dict[str, list[str]] = defaultdict(list)
    for key, _, value in (triple for _, values in row["sample"] for triple in values):
        texts[key] += [value] * isinstance(value, str)
    sampled = {name: texts[found.key or name] for name, found in properties.items()}
    name = naming.name_of(label, properties, sampled, len(row["sample"]))
    properties |= {part: properties[part].model_copy(update={"long": False}) for part in name}
    stored = {properties[part].key or part for part in name}
    searched = (index["name"] for index in own if index["type"] == "FULLTEXT" and stored <= set(index["properties"]))
    return Entity(
        count=row["total"],
        key=_key(label, properties, row["sample"]),
        name=name,
        names=naming.style_of(label, name, sampled[name[0]] if name else []),
        name_index=next(searched, "") if name else "",
        properties=properties,
    )


def _key(label: str, properties: dict[str, Property], sample: list[Any]) -> str:
    """What every node has and no two share, and is called as an ID is or has an index."""
    counts = Counter((key, repr(value)) for _, values in sample for key, _, value in values)
    distinct = Counter(key for key, _ in counts)
    noun = spoken(label)

    def rank(name: str) -> int:
        said = spoken(name)
        last = said.rpartition(" ")[2]
        tests = (said in ("id", f"{noun} id"), last in ("id", "uuid", "code", "no", "number", "sku", "reg"))
        return next((at for at, holds in enumerate((*tests, properties[name].indexed)) if holds), 3)

    plain = (name for name, found in properties.items() if found.type == "text" and not (found.many or found.long))
    unique = [name for name in plain if distinct[properties[name].key or name] == len(sample) and rank(name) < 3]
    return min(unique, key=rank, default="")


def _links(joined: dict[Triple, list[Any]], entities: dict[str, Entity]) -> list[Link]:
    pairs = Counter(frozenset((a, b)) for a, _, b in joined)
    taken = {name: set(entity.properties) for name, entity in entities.items()}
    for name, entity in entities.items():
        taken.get(entity.within, set()).update(taken[name])
    found = []
    for (source, kind, target), samples in sorted(joined.items()):
        nouns = spoken(source), spoken(target)
        said = naming.read_type(kind, *nouns)
        is_alone = source != target and pairs[frozenset((source, target))] == 1
        own = spoken(naming.identifier(kind))

        def named(at: str, *choices: str) -> str:
            made = [naming.identifier(choice.replace(" ", "_")) for choice in choices if choice]
            name = next((one for one in made if one not in taken[at]), naming.identifier(made[-1], taken[at]))
            taken[at].add(name)
            return name

        sources, targets = map(inflection.pluralize, nouns)
        name = named(source, targets * is_alone, own, f"{own} {targets}")
        agents = said.agent and inflection.pluralize(said.agent)
        inverse = name if said.symmetric else named(target, sources * is_alone, agents, f"{own} {sources}")
        found.append(
            Link(
                source=source,
                target=target,
                type=kind,
                name=name,
                inverse=inverse,
                sentence=f"{{source}} {said.verb} {{target}}",
                symmetric=said.symmetric,
                noun=said.noun,
                inverse_noun=said.noun if said.symmetric else said.agent * (not is_alone or said.agent == nouns[0]),
                properties=_properties(samples),
            )
        )
    return found


def _texts(nodes: dict[str, Row], names: dict[str, str], entities: dict[str, Entity], indexes: list[Row]) -> list[Text]:
    """The longest first."""
    found = []
    for label, name in names.items():
        for key, long in entities[name].properties.items():
            stored = long.key or key
            if long.long and not long.many and not entities[name].within:
                texts = [str(value) for _, values in nodes[label]["sample"] for at, _, value in values if at == stored]
                words = sum(len(text.split()) for text in texts) / len(texts)
                own = (i for i in indexes if i["type"] == "FULLTEXT" and label in i["labels"])
                index = next((index["name"] for index in own if stored in index["properties"]), "")
                found += [(-words, Text(entity=name, property=key, index=index))] * (words >= _PASSAGE_WORDS)
    return [text for _, text in sorted(found, key=lambda pair: pair[0])]
