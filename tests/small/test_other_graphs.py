"""The small profile on the lending library, of which its weights have learned nothing."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.replies import choice
from tests.anygraph import library
from tests.anygraph.library import AUTHORS, BOOKS, LOANS, MEMBERS

INES, BEN = AUTHORS[0], MEMBERS[1]


@pytest.fixture
async def library_graph(database):
    return await database.hold("library", library.write, may_rename=False)


@pytest.fixture
async def ask(library_graph, team, model):
    model.always = dict([choice(), ("Extract", {"answer": "nothing"})])
    return (await team(model_profile="small")).ask


ASKED = {
    "Which books did Ines Varga write?": INES.books,
    "Who has borrowed books written by Ines Varga?": {one for book in INES.books for one in book.members},
    "Which members have never borrowed a book?": [one for one in MEMBERS if not one.loans],
    "Which books have 400 pages or more?": [book for book in BOOKS if (book.pages or 0) >= 400],
    "List the unillustrated books": [book for book in BOOKS if book.illustrated is False],
    "Which Kenyan authors were born after 1950?": [a for a in AUTHORS if a.country == "Kenya" and a.born > 1950],
    "Which books have been borrowed with a rating of 5?": {loan.book for loan in LOANS if loan.rating == 5},
    "Which books cite 'Amber Orchard'?": [b for b in BOOKS if any(one.name == "Amber Orchard" for one in b.cites)],
    "Which books does 'Salt Engine' cite?": next(book.cites for book in BOOKS if book.name == "Salt Engine"),
    "Who is the youngest author?": [max(AUTHORS, key=lambda one: one.born)],
    "Who are the friends of Ben Ruiz?": BEN.knows,
}


@pytest.mark.parametrize("question", ASKED)
async def test_the_rows_are_those_asked_for(ask, question):
    result = await ask(question)
    assert ASKED[question]
    assert result.status == "complete"
    assert {row["name"] for row in result.evidence[-1].rows} == {one.name for one in ASKED[question]}


async def test_groups_go_by_a_property_of_a_linked_thing(ask):
    rows = (await ask("How many books are there for each author country?")).evidence[-1].rows
    expected = Counter(country for book in BOOKS for country in {one.country for one in book.authors})
    assert {row["country"]: row["count_books"] for row in rows} == expected


async def test_a_word_that_is_not_the_graphs_own_is_said_to_have_been_guessed(ask):
    result = await ask("Which writers were born before 1950?")
    assert {row["name"] for row in result.evidence[-1].rows} == {one.name for one in AUTHORS if one.born < 1950}
    assert "“writers” was read as" in result.report


async def test_a_word_that_was_passed_over_is_named(ask):
    result = await ask("Which books did Ines Varga eventually write?")
    assert result.status == "complete"
    assert "No condition was made of “eventually”." in result.report


@pytest.mark.parametrize("question", ["Which books are overdue?", "What is the shoe size of Ben Ruiz?"])
async def test_what_the_graph_does_not_record_is_not_answered(ask, question):
    result = await ask(question)
    assert (result.status == "complete", result.claims) == (False, [])


WORDS = """books authors members borrowed wrote cites rating weeks pages price illustrated tags Kenya 'sea' not never or
and both other than same as over 3 2021 top most fewest cheapest newest first total average how many per each by who
where when whose , ? contains"""


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*WORDS.split(), "Ines Varga", "Ben Ruiz"]), min_size=2, max_size=10))
async def test_a_reading_of_any_words_is_a_call_that_runs(ask, words):
    result = await ask(" ".join(words) + " today")
    assert result.status != "failed"
    assert not [found.error for found in result.evidence if found.error]
