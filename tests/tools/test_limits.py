"""Caps, odd values and arguments that need mending."""

import json
from datetime import UTC, datetime

import pytest

from assistant.core.errors import UsageError
from assistant.core.evidence import Call
from assistant.graph.values import plain_moment
from assistant.query import ranges
from assistant.schema.companies import shipped
from assistant.tools.catalog import parse
from tests.graph.renamed import Toolbox
from tests.tools.world import WordEmbedder, World, call, column


@pytest.fixture
def held(awkward_graph):
    return awkward_graph


@pytest.fixture
async def huge_graph(database):
    async def fill(graph):
        world = World()
        world.company("hub", summary="wide " * 20_000)
        world.article("tome", *["words " * 50_000] * 4, mentions=["hub"])
        for number in range(150):
            world.link("hub", "HAS_BOARD_MEMBER", world.add("Person", f"p{number}", name=f"Member {number}"))
        await world.write_as_loaded(graph, WordEmbedder())
        await graph.write(
            "MATCH (hub {id: 'hub'}) UNWIND range(1, 20000) AS n "
            "CREATE (hub)-[:HAS_SUPPLIER]->(:Organization {nbrEmployees: n})"
        )

    return await database.hold("huge", fill)


@pytest.mark.parametrize(
    ("asked", "rows", "total"),
    [
        (call("analyze_relationships", company_id="hub"), 20, 20_000),
        (call("analyze_relationships", company_id="hub", hops=3, limit=1000), 250, 20_000),
        (call("people_at_company", company_id="hub"), 30, 150),
        (call("get_article", article_id="tome"), 1, 1),
    ],
)
async def test_rows_and_text_are_capped_and_the_total_is_true(huge_graph, asked, rows, total):
    result = await Toolbox(huge_graph).call(asked)
    assert (len(result.rows), result.total, result.truncated) == (rows, total, True)
    assert len(result.model_dump_json()) < max(40_000, 250 * rows)


async def test_a_profile_and_a_passage_are_capped_and_hold_no_vector(huge_graph):
    toolbox = Toolbox(huge_graph, [WordEmbedder()])
    (profile,) = (await toolbox.call(call("query_company", company_id="hub"))).rows
    assert (len(profile["leadership"]), profile["counts"]["board_members"]) == (25, 150)
    assert len(profile["summary"]) == 2001
    (article,) = (await toolbox.call(call("search_news", company_id="hub", query="words"))).rows
    assert len(article["text"]) <= 1200
    assert not any(isinstance(value, list | dict) for value in article.values())


@pytest.mark.parametrize("limit", [5, 5.0, "5"])
async def test_a_limit_is_converted_where_nothing_is_lost(ask, limit):
    assert len((await ask("search_companies", limit=limit)).rows) == 5


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ({"limit": -1}, "limit: .* greater than or equal to 1"),
        ({"limit": 1_000_000}, "limit: .* less than or equal to 1000"),
        ({"limit": 5.5}, "limit: .* integer"),
        ({"revenue": "huge"}, "such as '> 5 billion'"),
        ({"has": "friends"}, "start with one of subsidiaries"),
        ({"aggregate": "median revenue"}, "one of sum, avg, min, max"),
        ({"order_by": "o.revenue) DETACH DELETE o"}, "order_by"),
        ({"cypher": "MATCH (n) RETURN n"}, "no argument 'cypher': it takes"),
    ],
)
def test_an_argument_that_cannot_be_converted_says_how_to_mend_it(args, message):
    with pytest.raises(UsageError, match=message):
        parse(call("search_companies", **args))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> $5bn", [(">", 5e9)]),
        ("1,000..2.5 million", [(">=", 1000), ("<=", 2.5e6)]),
        (">= 1 and < 3", [(">=", 1), ("<", 3)]),
        ("-0.5", [("=", -0.5)]),
    ],
)
def test_ranges_are_read_as_people_write_them(text, expected):
    assert ranges.comparisons(text) == expected


def test_a_period_includes_the_whole_of_both_ends():
    expected = ranges.Period(datetime(2021, 1, 1, tzinfo=UTC), datetime(2022, 3, 1, tzinfo=UTC))
    assert ranges.period("2021..February 2022") == expected


async def test_ascending_alone_turns_the_usual_order_round(ask):
    assert column(await ask("search_news", company_name="Loud", ascending=True, limit=1), "article_id") == ["A699"]
    assert column(await ask("search_companies", ascending=True, limit=1), "company_id") == ["ms"]


async def test_a_missing_id_is_never_an_id_and_never_merges_rows(ask):
    result = await ask("analyze_relationships", company_id="unmeasured", relation="suppliers")
    assert [(row["company_id"], row["organization"]) for row in result.rows] == [
        (None, "Anonymous Ltd"),
        (None, "Anonymous Partners"),
    ]
    assert (await ask("query_company", company_id="None")).rows == []
    assert column(await ask("query_company", company_name="Anonymous Ltd"), "name") == ["Anonymous Ltd"]


async def test_an_unknown_figure_is_never_zero(ask):
    assert column(await ask("query_company", company_id=["unmeasured", "fund"]), "revenue") == [None, None]
    for bound in ("< 1", "<= 0", "> 0", ">= 0"):
        assert column(await ask("search_companies", revenue=bound), "company_id") == ["ms"] * (bound[0] == ">")
    (row,) = (await ask("analyze_relationships", company_id="ms", relation="suppliers", aggregate="sum revenue")).rows
    assert (row["value"], row["missing"]) == (None, 31)


async def test_every_kind_of_value_becomes_valid_json(held):
    row = await held.one(
        "RETURN date('2020-01-02') AS day, datetime('2020-01-02T03:04[Europe/Oslo]') AS zoned, time('03:04Z') AS time, "
        "localdatetime('2020-01-02T03:04') AS local, duration('P1M2DT3S') AS span, point({x: 1, y: 2}) AS point, "
        "[{nan: 0.0 / 0.0, infinite: 1.0 / 0.0}] AS nested"
    )
    assert json.loads(json.dumps(row, allow_nan=False)) == {
        "day": "2020-01-02",
        "zoned": "2020-01-02T03:04:00+01:00",
        "time": "03:04:00Z",
        "local": "2020-01-02T03:04:00",
        "span": "P1M2DT3S",
        "point": {"srid": 7203, "coordinates": [1.0, 2.0]},
        "nested": [{"nan": None, "infinite": None}],
    }


@pytest.mark.parametrize("moment", ["2020-01-02T00:00Z", "2020-07-02T03:04:05.5[Europe/Oslo]"])
async def test_a_date_sent_as_text_is_spelt_as_any_other(held, moment):
    row = await held.one("WITH datetime($moment) AS date RETURN date, toString(date) AS text", {"moment": moment})
    assert plain_moment(row["text"]) == row["date"]


@pytest.mark.parametrize("embedder", [WordEmbedder("narrow", 8), WordEmbedder("other")], ids=["size", "model"])
async def test_an_index_of_another_size_or_model_is_named_and_words_are_searched(held, embedder):
    result = await Toolbox(held, [embedder]).call(call("search_news", query="picnic"))
    assert column(result, "article_id") == ["B0"]
    assert all(part in result.notes[0] for part in ("full text only", "news_sbert", embedder.name))


async def test_the_embedder_that_made_the_index_is_chosen(held):
    pairing = await Toolbox(held, [WordEmbedder("other"), WordEmbedder()]).pairing(shipped().texts[0])
    assert (pairing.index.name, pairing.index.embedder.name) == ("news_sbert", "words")


async def test_a_limit_that_reaches_past_those_with_a_value_shows_the_rest_and_no_tie(sample_graph):
    result = await Toolbox(sample_graph).call(Call(tool="search_companies", args={"limit": 100}))
    assert (len(result.rows), result.rows[-1]["revenue"], result.tied) == (result.total, None, 0)
