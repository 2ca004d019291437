"""English for a graph's labels and types: which property is the name, and how a link reads."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import inflection

from assistant.core.text import fold, given_names
from assistant.schema.description import NameStyle, Property, is_identifier, spoken
from assistant.schema.guessing import is_labelling

_PREPOSITIONS = frozenset(
    "about after against as at before by for from in into near of on over to under via with".split()
)
_RECIPROCAL = frozenset(
    "know friend marry relate related rel similar connect sibling spouse neighbour neighbor".split()
    + "rival interact coworker colleague".split()
)
_PEOPLE = frozenset("person people user employee officer actor author director patient member student player".split())
_STYLES: dict[str, NameStyle] = {"country": "country", "city": "place", "category": "category", "genre": "category"}
_NAMING = ("name", "full name", "title", "display name", "label", "username", "user name")
GIVEN_NAME = ("first name", "firstname", "given name", "forename", "name")
FAMILY_NAME = ("last name", "lastname", "surname", "family name")
_IN_WORDS = re.compile(r"[^\W\d_]{3}")
_MOSTLY, _OFTEN = 0.9, 0.25


def identifier(name: str, taken: Collection[str] = ()) -> str:
    made = re.sub(r"[^A-Za-z0-9]+", "_", name if name.isascii() else fold(name)).strip("_")[:70]
    made = made if made[:1].isalpha() else f"n{made}"
    while not is_identifier(made) or made in taken:
        made += "_"
    return made


def style_of(label: str, name: list[str], names: Sequence[str]) -> NameStyle:
    """`names` are those of a sample."""
    noun = spoken(label).rpartition(" ")[2]
    pairs = (own for own in (text.lower().split() for text in names) if len(own) == 2)
    are_people = sum(first in given_names() and not _is_common(last) for first, last in pairs) > _OFTEN * len(names)
    return "person" if noun in _PEOPLE or len(name) > 1 or are_people else _STYLES.get(noun, "thing")


def _is_common(word: str) -> bool:
    import simplemma

    return simplemma.is_known(word, "en") and simplemma.lemmatize(word, "en").islower()


def name_of(label: str, properties: dict[str, Property], values: Mapping[str, Sequence[str]], size: int) -> list[str]:
    """`values` are each property's in a sample of `size` nodes."""
    texts = {spoken(key): key for key, found in properties.items() if found.type == "text" and not found.many}
    given, family = (
        next((texts[name] for name in names if name in texts), None) for names in (GIVEN_NAME, FAMILY_NAME)
    )
    if given and family:
        return [given, family]
    noun = spoken(label)
    for wanted in (*_NAMING, f"{noun} name", f"{noun} title", "company name", noun):
        if wanted in texts:
            return [texts[wanted]]
    # An e-mail has its address, and a post code its code.
    own = (
        f"{noun} address",
        "address",
        f"{noun} no",
        f"{noun} number",
        f"{noun} code",
        noun.rpartition(" ")[2],
        "code",
    )
    if found := next((texts[wanted] for wanted in own if wanted in texts), None):
        return [found]
    # Otherwise it is a short text in words that tells the nodes apart, such as a host name.
    telling = [
        key
        for said, key in texts.items()
        if not (properties[key].long or is_labelling(said))
        and len(set(filter(_IN_WORDS.search, values[key]))) >= _MOSTLY * size
    ]
    return sorted(telling, key=lambda key: not spoken(key).endswith(("name", "title")))[:1]


@dataclass(frozen=True)
class Reading:
    """A relationship type in words."""

    verb: str
    noun: str = ""
    """What it makes the target."""
    agent: str = ""
    """What it makes the source."""
    symmetric: bool = False


def read_type(kind: str, source: str, target: str) -> Reading:
    """`source` and `target` are nouns."""
    import simplemma

    said = spoken(identifier(kind)).split() or ["linked", "to"]
    if "".join(said[:1]) == source.replace(" ", "") and said[1:2] and said[1] in _PREPOSITIONS:
        said = said[1:]  # As in LOCATION_IN_AREA.
    first, last, lemma = said[0], said[-1], simplemma.lemmatize(said[0], "en")
    mutual = source == target and (
        last == "with" or not _RECIPROCAL.isdisjoint([lemma, *said, re.sub(r"s?\d+$", "", first)])
    )
    is_past = first.endswith("ed") or (lemma != first and not first.endswith(("s", "ing")))
    if first in ("has", "have", "had") and said[1:]:
        noun = inflection.singularize(" ".join(said[1:]))
        return Reading("has" if noun == target else f"has the {noun}", "" if noun == target else noun, "", mutual)
    if first in ("is", "was", "are") and said[1:]:
        role = " ".join(word for word in said[1:-1] if word not in ("a", "an")) if last == "of" else ""
        return Reading(" ".join(["is", *said[1:]]), "", role, mutual)
    if first in _PREPOSITIONS:
        return Reading(f"is {first}" + f" the {' '.join(said[1:])}" * (" ".join(said[1:]) not in ("", target)))
    if last == "by" and is_past:
        return Reading("is " + " ".join(said), _agent(lemma), "", mutual)
    if is_past or (first.endswith("s") and lemma != first and _is_verb(lemma)):
        passive = is_past and last in _PREPOSITIONS and not _agent(lemma).endswith(("actor", "worker", "player"))
        is_state = passive and last in ("in", "to", "at", "on", "with") and lemma not in ("occur", "appear", "live")
        return Reading("is " * is_state + " ".join(said), "", "" if is_state else _agent(lemma), mutual)
    if last in _PREPOSITIONS:
        return Reading("is " + " ".join(said), "", " ".join(said[:-1]) * (last == "of" and first != "part"), mutual)
    noun = inflection.singularize(" ".join(said))
    return Reading("has" if noun == target else f"has the {noun}", "" if noun == target else noun, "", mutual)


def _is_verb(lemma: str) -> bool:
    import simplemma

    stems = (lemma, lemma.removesuffix("e"), lemma + lemma[-1])
    return any(simplemma.is_known(stem + "ing", "en") for stem in stems)


def _agent(verb: str) -> str:
    """Who does it, if English has the word."""
    import simplemma

    stem = verb.removesuffix("e")
    forms = [stem + "or"] * stem.endswith(("ct", "at", "it", "st", "is")) + [stem + "er", re.sub("y$", "ier", verb)]
    forms = forms[::-1] if verb in ("write", "list", "eat", "host", "post", "test", "rate") else forms
    return next((form for form in forms if form != verb and simplemma.is_known(form, "en")), "")
