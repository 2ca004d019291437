"""Calls as a model writes them."""

import re

from hypothesis import given
from hypothesis import strategies as st

from assistant.agents.calls import Calls, WrittenCall, limits
from assistant.models.schema import wire_schema
from assistant.tools.catalog import TOOLS


def offered(question):
    """The schema of each argument, by tool."""
    schema = wire_schema(Calls, bounded=True, limits=limits(question))

    def arguments(option):
        if "$ref" not in option:
            return option["properties"]
        group = schema["$defs"][option["$ref"].rpartition("/")[2]]["anyOf"]
        return {name: value for member in group for name, value in arguments(member).items()}

    return {
        call["properties"]["tool"]["enum"][0]: {
            name: value
            for option in call["properties"]["args"]["items"]["anyOf"]
            for name, value in arguments(option).items()
        }
        for call in schema["properties"]["calls"]["items"]["anyOf"]
    }


def test_each_tool_is_offered_just_its_own_arguments():
    own = {name: set(tool.arguments.model_fields) for name, tool in TOOLS.items()}
    assert {name: set(arguments) for name, arguments in offered("Why 2020?").items()} == own


def test_a_hosted_model_is_offered_every_argument_and_choice_once():
    call = wire_schema(Calls, bounded=False, limits={})["properties"]["calls"]["items"]["properties"]
    flat = {name: value for option in call["args"]["items"]["anyOf"] for name, value in option["properties"].items()}
    assert len(flat) == len(call["args"]["items"]["anyOf"])
    for arguments in offered("Why 2020?").values():
        assert all(set(value.get("enum", [])) <= set(flat[name].get("enum", [])) for name, value in arguments.items())


def test_a_small_model_is_held_to_the_names_and_numbers_of_the_question():
    plain = offered("Who leads AT&T's rival Amazon.com, or McDonald's?")["search_news"]
    allowed = [
        name
        for name in ("AT&T", "Amazon.com", "McDonald's", "Ostrel")
        if re.search(plain["company_name"]["pattern"], name)
    ]
    assert allowed == ["AT&T", "Amazon.com", "McDonald's"]
    assert not {"revenue", "date"} & set(plain)
    assert {"revenue", "date"} <= set(offered("News of 2020 on firms with over a billion in sales")["search_news"])


@given(st.text(min_size=1).filter(lambda text: re.search(r"\w", text)))
def test_any_question_gives_a_pattern_that_admits_only_its_words(question):
    pattern = re.compile(limits(question)["name"]["pattern"])
    assert not pattern.search("")
    assert not pattern.search("Ostrel") or "ostrel" in question.lower()


def test_an_argument_given_twice_loses_neither_value():
    args = [{"revenue": "> 1"}, {"revenue": "< 5"}, {"has": "owners"}, {"has": "ceos"}, {"limit": 3}, {"limit": 3}]
    call = WrittenCall(tool="search_companies", args=args).call()
    assert call.args == {"revenue": "> 1 < 5", "has": ["owners", "ceos"], "limit": 3}
