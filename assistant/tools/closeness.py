"""How close the name that was asked for is to one in the graph."""

import re
from enum import IntEnum

from assistant.core.legal_forms import LEGAL_FORMS
from assistant.core.text import given_names, words
from assistant.schema.description import NameStyle
from assistant.tools import lexicon, slips

FILLERS = sorted(LEGAL_FORMS | {"com", "the"})
"""The words that people leave out of a name."""
# "Meta" means Meta Platforms, but "Apple" does not mean Apple Hospitality.
_GENERIC = frozenset(
    "and brands communications companies enterprises global group holding holdings industries international motor "
    "motors platforms stores systems technologies technology worldwide".split()
)
# The forms of one country's companies, which people use for one another.
_USUAL_FORMS = frozenset("co company corp corporation inc incorporated".split())
# A short form that is simply the start of the first name needs no entry.
_NICKNAMES = dict(
    pair.split(":")
    for pair in "andy:andrew bill:william bob:robert chuck:charles dave:david dick:richard jack:john jamie:james "
    "jim:james joe:joseph kate:katherine larry:lawrence liz:elizabeth meg:margaret mike:michael nick:nicholas "
    "rick:richard steve:stephen ted:edward tom:thomas tony:anthony".split()
)
_REMARK = re.compile(r"\s\(.*\)$")
_INITIALS = re.compile(r"^(The )?([A-Z]\. ?)+")
# What the rest of a name says for or against a slip, on the scale of `slips`.
_MORE_WORDS, _TELLING_WORD, _SAME_FORM, _OTHER_FORM, _CAPITALS = 11, 4, 6, -20, 4


class Closeness(IntEnum):
    SAME = 0
    FULLER = 1
    """One of the two has more words, which tell no names apart."""
    SURNAME = 2
    """The company bears a person's whole name, and only the surname was asked for."""
    MISSPELT = 3


def core(name: str) -> list[str]:
    """The words of a name without its legal form."""
    found = _words(name)
    if len(found) > 1 and found[0] == "the":
        found.pop(0)
    while len(found) > 1 and (found[-1] in FILLERS or found[-1] == "and"):
        found.pop()
    return found


def is_same(asked: str, name: str) -> bool:
    """Apart from case, accents, punctuation, spaces and legal form. It needs no lexicon."""
    return "".join(core(asked)) == "".join(core(name))


def have_other_forms(asked: str, name: str) -> bool:
    """Siemens AG and Siemens Ltd may well be two companies."""
    one, other = _forms(asked), _forms(name)
    return bool(one and other) and one.isdisjoint(other)


def closeness(style: NameStyle, asked: str, name: str, well_known: bool) -> Closeness | None:
    if is_same(asked, name):
        return Closeness.SAME
    if not core(asked) or not core(name):
        return None
    return _of_people(asked, name) if style == "person" else _of_companies(asked, name, well_known)


def _of_companies(asked: str, name: str, well_known: bool) -> Closeness | None:
    wanted, found = core(asked), core(name)
    shortened = wanted == core(_REMARK.sub("", name)) or _only_adds_to(wanted, found)
    if shortened or _only_adds_to(found, wanted):
        # Who writes "Graham Corp" or "Noble Systems" gave a whole name, and many names start with such a word.
        stem = min(wanted, found, key=len)
        if (shortened and not _forms(asked)) or well_known or _is_distinctive(stem):
            return Closeness.FULLER
    elif _is_surname(wanted, name):
        return Closeness.SURNAME
    return Closeness.MISSPELT if _is_misspelt(asked, name, well_known) else None


def _of_people(asked: str, name: str) -> Closeness | None:
    wanted, found = core(asked), core(name)
    same_ends = wanted[-1] == found[-1] and (len(wanted) == 1 or wanted[0] == found[0])
    if same_ends and (set(wanted) <= set(found) or set(found) <= set(wanted)):
        return Closeness.FULLER
    if len(wanted) == 2 and wanted[1] == found[-1] and _is_short_for(wanted[0], found[0]):
        return Closeness.MISSPELT
    change = slips.the_one_change(wanted, found)
    if change is None or len(wanted) == 1:
        return None
    # Eric Olsen and Eric Olson are two people, but few share a name such as Nadella.
    is_unusual = not all(slips.is_word(word) for word in found if word != change[1])
    support = _TELLING_WORD + (_MORE_WORDS + slips.WELL_KNOWN) * is_unusual
    return Closeness.MISSPELT if slips.is_slip(*change, support) else None


def _is_misspelt(asked: str, name: str, well_known: bool) -> bool:
    """Judged on the word that differs. Initials are never a slip: HCL Technologies is not HCA Technologies."""
    change = slips.the_one_change(core(asked), core(name))
    forms = _forms(asked)
    support = 0 if not forms else _SAME_FORM if forms & _forms(name) else _OTHER_FORM * (not well_known)
    if change is None:  # The slip may be in the legal form.
        change, support = slips.the_one_change(_words(asked), _words(name)), 0
    if change is None:
        return False
    typed, meant = change
    if meant not in FILLERS and (slips.is_initials(typed, asked) or slips.is_initials(meant, name)):
        return False
    others = [word for word in core(name) if word != meant]
    if others and meant != core(name)[0] and typed.removesuffix("s") == meant.removesuffix("s"):
        return True
    support += _MORE_WORDS * bool(others) + _TELLING_WORD * min(len(set(others) - _GENERIC), 2)
    if (capitals := _inner_capitals(asked)) and not asked.isupper():
        support += _CAPITALS if capitals <= _inner_capitals(name) else -_CAPITALS
    return slips.is_slip(typed, meant, support + slips.WELL_KNOWN * (well_known and typed[0] == meant[0]))


def _is_surname(wanted: list[str], name: str) -> bool:
    """Disney for Walt Disney and Smucker for J. M. Smucker, but not Xerox for Fuji Xerox."""
    found = core(_INITIALS.sub("", name))
    given, rest = found[: -len(wanted)], found[-len(wanted) :]
    return rest == wanted and not lexicon.is_ordinary(wanted[0]) and given_names().issuperset(given)


def _is_short_for(asked: str, name: str) -> bool:
    """Tim for Timothy, but not Paul for Paula."""
    return _NICKNAMES.get(asked) == name or (name.startswith(asked) and 3 <= len(asked) <= len(name) - 3)


def _only_adds_to(shorter: list[str], longer: list[str]) -> bool:
    return longer[: len(shorter)] == shorter and _GENERIC.issuperset(longer[len(shorter) :])


def _is_distinctive(stem: list[str]) -> bool:
    return len(stem) > 1 or (len(stem[0]) > 4 and not lexicon.is_known(stem[0]))


def _words(name: str) -> list[str]:
    spaced = name.lower().replace("&", " and ").replace(".com", " com")
    return words(spaced.replace("'", "").replace("’", "").replace(".", ""))


def _forms(name: str) -> set[str]:
    found = LEGAL_FORMS.intersection(_words(name)[1:])
    return {"inc" if form in _USUAL_FORMS else form.replace("limited", "ltd") for form in found}


def _inner_capitals(name: str) -> set[str]:
    return set(re.findall(r"(?<=[A-Za-z])[A-Z]", name))
