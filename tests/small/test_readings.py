"""Whole runs with the small profile, in which the model only ever takes the first reading or none."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.core.evidence import Call, Meaning, Mention
from assistant.research.holding import accounts_for
from assistant.small.readings import amounts
from harness.replies import choice


@pytest.fixture
async def ask(sample_graph, team, model):
    """Asks some questions in a row, and gives the last result."""
    assistant = await team(model_profile="small")
    model.always = dict([choice(), ("Extract", {"answer": "nothing"})])

    async def converse(*questions):
        result = None
        for question in questions:
            result = await assistant.ask(question, follow_up=result and result.run_id)
        return result

    return converse


def names(result):
    return {row["name"] for row in result.evidence[-1].rows}


def org(name, variable="o"):
    return f"({variable}:Organization {{name: '{name}'}})"


ASKED = {
    "Who does Nvidia sell to?": f"(n)-[:HAS_SUPPLIER]->{org('Nvidia')}",
    "who supplies nvidia": f"(n)<-[:HAS_SUPPLIER]-{org('Nvidia')}",
    "Apple's suppliers that are not in Asia": f"(n)<-[:HAS_SUPPLIER]-{org('Apple')} WHERE NOT EXISTS {{"
    "(n)-[:IN_CITY]->()-[:IN_COUNTRY]->(c) WHERE c.name IN ['Taiwan', 'South Korea', 'Japan', 'China', 'India']}",
    "Which suppliers do Apple and Nvidia share?": f"{org('Apple')}-[:HAS_SUPPLIER]->(n)"
    f"<-[:HAS_SUPPLIER]-{org('Nvidia', 'p')}",
    "What does Satya Nadella's company own?": "(:Person {name: 'Satya Nadella'})<-[:HAS_CEO|HAS_BOARD_MEMBER]-()"
    "-[:HAS_SUBSIDIARY]->(n)",
    "companies with 500000 employees or more": "(n:Organization) WHERE n.nbrEmployees >= 500000",
    "Which countries are Nvidia's suppliers in?": f"{org('Nvidia')}-[:HAS_SUPPLIER]->()"
    "-[:IN_CITY]->()-[:IN_COUNTRY]->(n)",
    "companies with over 500k staff": "(n:Organization) WHERE n.nbrEmployees > 500000",
}


@pytest.mark.parametrize("question", ASKED)
async def test_the_rows_are_those_of_the_question_in_cypher(ask, sample_graph, question):
    expected = {row["name"] for row in await sample_graph.read(f"MATCH {ASKED[question]} RETURN n.name AS name")}
    result = await ask(question)
    assert expected
    assert (result.status, names(result)) == ("complete", expected)


async def test_an_everyday_word_for_a_category_is_a_condition(ask):
    found = names(await ask("chip companies in Taiwan"))
    assert "TSMC" in found
    assert "Foxconn" not in found


async def test_each_part_of_a_question_is_answered(ask):
    result = await ask("Who leads Microsoft and where is it?")
    assert result.status == "complete"
    assert "Satya Nadella" in result.report
    assert "Redmond" in result.report


@pytest.mark.parametrize(
    "question",
    [
        "Who is Microsoft's chief technology officer?",
        "Which of Apple's suppliers are unionised?",
        "What is the median revenue of Apple's suppliers?",
    ],
)
async def test_a_condition_that_the_graph_lacks_is_not_dropped(ask, question):
    result = await ask(question)
    assert result.status != "complete"
    assert result.gaps
    assert not result.claims


async def test_nothing_is_looked_up_if_the_model_takes_no_reading(ask, model):
    model.always |= dict([choice(0)])
    result = await ask("Which companies have over 500k staff?")
    assert result.status != "complete"
    assert "search_companies" not in [found.tool for found in result.evidence]


@pytest.mark.parametrize(
    ("questions", "said", "unsaid"),
    [
        (["Who runs Microsoft?", "Which boards is he on?"], "Satya Nadella", "Tim Cook"),
        (["Who runs Apple?", "What about Nvidia?"], "Jensen Huang", "Tim Cook"),
        (["Who owns GitHub?", "Who runs that company?"], "Satya Nadella", "CEO of GitHub"),
        (["Who runs Apple?", "Who runs Nvidia and what is its revenue?"], "Nvidia", "Apple"),
        (["Who owns GitHub?", "What else does it own?"], "LinkedIn", "subsidiaries of GitHub"),
        (["Who supplies Nvidia?", "Which is the biggest?"], "Samsung", "Walmart"),
        (["Who runs Apple?", "And Zorblat?", "Who are its suppliers?"], "Zorblat", "Apple"),
    ],
)
async def test_a_follow_up_is_about_what_it_points_to(ask, questions, said, unsaid):
    report = (await ask(*questions)).report
    assert said in report
    assert unsaid not in report


async def test_an_event_is_answered_by_a_quotation_from_a_passage(ask):
    result = await ask("How much did Microsoft pay for Activision Blizzard?")
    (first, *_), passages = result.claims, [row["text"] for row in result.evidence[-1].rows]
    quoted = first.text.partition("says: “")[2].rstrip("”").split(" … ")[0]
    assert "billion" in quoted
    assert any(quoted in text for text in passages)


WORDS = """Apple Microsoft 's suppliers customers CEO revenue employees not no or and in Japan over 5 billion top 3 most
biggest how many per each average than which who it they those own 2021 "x" ( , compare news of with"""


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9))
async def test_a_reading_of_any_words_is_a_call_that_the_tool_accepts(ask, words):
    result = await ask(" ".join(words) + " today")
    assert result.status != "failed"
    assert not [found.error for found in result.evidence if found.error]


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("over half a million", [(">", 500_000)]),
        ("between 1 and 5 billion", [(">=", 10**9), ("<=", 5 * 10**9)]),
        ("$2.5bn or more", [(">=", 2_500_000_000)]),
        ("before the 1990s", [("<", 1990)]),
        ("2019 onwards", [(">=", 2019)]),
        ("20k+", [(">=", 20_000)]),
        ("2018 or newer", [(">=", 2018)]),
        ("between january 2008 and the end of 2009", [(">=", "2008-01"), ("<=", 2009)]),
        ("since the start of 2015", [(">=", 2015)]),
        ("5th of march 2021", [("==", "2021-03-05")]),
    ],
)
def test_an_amount_is_read_whole(text, bounds):
    amount, end = amounts.read(text.split(), 0)
    assert (list(amount.bounds), end) == (bounds, len(text.split()))


@pytest.mark.parametrize(
    ("args", "holds"),
    [
        ({"rows": "Organization('Ostrel').suppliers[revenue > 5000000000 and not public]"}, True),
        ({"rows": "Organization('Ostrel').suppliers[revenue > 5000000000 and public]"}, False),
        ({"rows": "Organization('Ostrel').suppliers[not public]"}, False),
        ({"rows": "Organization[revenue > 5000000000 and not public]"}, False),
    ],
)
def test_any_models_calls_must_hold_each_name_figure_and_denial(args, holds):
    named = [Mention(text="Ostrel", kinds=["company"], means=[Meaning(entity="Organization")])]
    question = "Which suppliers of Ostrel with over $5 billion are not listed?"
    assert accounts_for(question, named, [Call(tool="search_companies", args=args)]) == holds


async def test_a_report_draws_its_findings_from_the_rows(ask, sample_graph):
    query = (
        f"MATCH (n)<-[:HAS_SUPPLIER]-{org('Apple')}-[:HAS_COMPETITOR]-()-[:HAS_SUPPLIER]->(n) RETURN DISTINCT n.name"
    )
    shared = [row["n.name"] for row in await sample_graph.read(query)]
    result = await ask("Research Apple")
    (said,) = (claim.text for claim in result.claims if claim.text.startswith("It shares"))
    assert said.startswith(f"It shares {len(shared)} suppliers")
    assert all(name in said for name in shared[:3])
    assert "2 have a location in each of Taiwan and United States of America, and no" in result.report
    assert "matters come up in 2 of the articles that mention it: “Apple to pause US sales" in result.report
    assert "a search term or" not in result.report
    assert (result.status, "Other Findings" in result.report) == ("complete", False)


@pytest.mark.parametrize(
    ("revision", "said", "unsaid"),
    [("use Tesla instead", "Panasonic", "Foxconn"), ("only in Taiwan", "Foxconn", "Qualcomm")],
)
async def test_a_revision_changes_the_name_or_adds_a_condition(sample_graph, team, model, revision, said, unsaid):
    assistant = await team(model_profile="small")
    model.always = dict([choice()])
    waiting = await assistant.ask("List the suppliers of Apple", review_plan=True)
    await assistant.revise(waiting.run_id, revision)
    report = (await assistant.approve(waiting.run_id)).report
    assert said in report
    assert unsaid not in report
