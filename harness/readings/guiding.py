"""A search that is told the right call, for a reading which the weights do not yet favour enough to be found."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property

from assistant.small.readings.routes import Routes
from assistant.small.readings.searching import Search


def form(args: dict) -> str:
    return json.dumps(args, sort_keys=True)


@dataclass
class _Along(Routes):
    names: set[str] = field(default_factory=set)

    def between(self, start, end):
        every = super().between(start, end)
        return [route for route in every if all(self.names & {leg.name, leg.back} for legs in route for leg in legs)]


@dataclass
class Towards(Search):
    """It uses only the links and properties that the right calls have."""

    right: list[dict] = field(default_factory=list)
    kept: int = 80

    @cached_property
    def names(self) -> set[str]:
        entities = self.phrasing.description.entities.values()
        return {*re.findall(r"\w+", json.dumps(self.right)), *(name for one in entities for name in one.name)}

    @cached_property
    def routes(self) -> Routes:
        return _Along(self.phrasing.description, self.phrasing.named, self.phrasing.entities, names=self.names)

    def senses(self, at):
        def is_used(word) -> bool:
            own = {word.leg.name, word.leg.back} if word.leg else {word.sense.name} if word.type or word.test else None
            return own is None or own == {""} or bool(own & self.names)

        return list(filter(is_used, super().senses(at)))
