"""What a reader must be told of a reading: the words that were guessed, and those that were passed over."""

from collections.abc import Iterator

from assistant.schema.description import Description, spoken
from assistant.small.readings.demands import Demands
from assistant.small.readings.phrasing import Phrasing
from assistant.small.readings.vocabulary import Sense
from assistant.small.readings.words import Word


def guesses(phrasing: Phrasing, demands: Demands) -> Iterator[tuple[str, str]]:
    """Each word with what it was taken for, or with nothing."""
    for word in (use.word for use in demands.sketch.uses):
        if word.kind == "fillers":
            senses = [sense for sense in phrasing.phrases[word.at].senses if sense.ground == "exact"]
            yield from [(word.text.strip(), "")] * (not any(_is_met(sense, demands) for sense in senses))
        elif word.kind != "name" and word.sense.ground.startswith(("like", "akin", "near")):
            yield word.text, _called(phrasing.description, word)


def _is_met(sense: Sense, demands: Demands) -> bool:
    """Whether the reading has all that a word in this sense could ask for."""
    sketch = demands.sketch
    if sense.kind in ("most", "least"):
        return demands.rank is not None
    if sense.way:
        links = {leg.link for thing in sketch.things for leg in thing.legs}
        return (sense.way[0].link.type or sense.way[0].link.name) in links
    if sense.name:
        return any(use.word.sense.name == sense.name for use in sketch.uses)
    return not sense.entity or any(sense.entity in thing.kind for thing in sketch.things)


def _called(description: Description, word: Word) -> str:
    sense = word.sense
    if sense.way:
        return (word.kind == "role" and sense.way[0].noun) or sense.way[0].link.verb
    if word.kind == "value":
        return str(sense.value)
    return sense.described(description).noun or spoken(sense.name) if sense.name else description.noun(sense.entity)
