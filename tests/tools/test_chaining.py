"""An earlier result as `input` means the set that was asked for."""

import pytest

from assistant.core.errors import UsageError
from assistant.core.evidence import ToolResult
from assistant.tools.toolbox import MAX_CHAIN
from tests.graph.renamed import Toolbox
from tests.tools.world import call, column, inline

SUPPLIERS = {"company_id": "ms", "relation": "suppliers"}


@pytest.fixture
def held(awkward_graph):
    return awkward_graph


async def staff(ask, source):
    (row,) = (await ask("search_companies", input=source, aggregate="sum employees")).rows
    return row["value"], row["count"], row["missing"]


async def test_a_cap_cuts_nothing_off_a_result_given_by_its_handle(held):
    toolbox = Toolbox(held)
    first = await toolbox.call(call("analyze_relationships", **SUPPLIERS))
    assert (len(first.rows), first.total, first.truncated) == (20, 31, True)
    (row,) = (await toolbox.call(call("search_companies", input="r1", aggregate="sum employees"), {"r1": first})).rows
    assert (row["value"], row["count"], row["missing"]) == (sum(range(31)), 31, 1)


async def test_a_top_five_is_five(ask):
    top = inline("analyze_relationships", **SUPPLIERS, order_by="employees", limit=5)
    assert await staff(ask, top) == (30 + 29 + 28 + 27 + 26, 5, 0)


async def test_a_limit_above_what_is_shown_is_handed_on_whole(ask):
    newest = {"company_name": "Loud", "limit": 300}
    assert len((await ask("search_news", **newest)).rows) == 250
    assert column(await ask("companies_in_article", input=inline("search_news", **newest)), "mentions") == [300]


async def test_the_nearest_articles_are_those_shown(ask):
    nearest = {"query": "battery recall"}
    read = await ask("get_article", input=inline("search_news", **nearest))
    assert set(column(read, "article_id")) == set(column(await ask("search_news", **nearest), "article_id"))


async def test_each_entity_counts_once(ask):
    second_tier = inline(
        "analyze_relationships", input=inline("analyze_relationships", **SUPPLIERS), relation="suppliers"
    )
    assert await staff(ask, second_tier) == (1000, 3, 2)
    assert await staff(ask, inline("people_at_company", company_id="mine")) == (1000, 1, 0)


async def test_companies_and_people_in_one_result_are_both_followed(ask):
    investors = inline("analyze_relationships", company_id="startup", relation="investors")
    result = await ask("analyze_relationships", input=investors, relation="investments")
    assert sorted(column(result, "company_id")) == ["s3", "s4", "startup"]


async def test_a_name_and_an_input_both_apply(ask):
    source = inline("analyze_relationships", **SUPPLIERS)
    assert column(await ask("query_company", company_id=["s1", "fund"], input=source), "company_id") == ["s1"]


@pytest.mark.parametrize(
    "tool",
    [
        "search_companies",
        "list_industries",
        "query_company",
        "analyze_relationships",
        "people_at_company",
        "search_news",
        "companies_in_article",
    ],
)
async def test_an_empty_input_gives_an_empty_result(ask, tool):
    result = await ask(tool, input=inline("search_companies", employees="> 1 billion"))
    assert (result.rows, result.total, result.truncated) == ([], 0, False)


async def test_an_input_about_an_unknown_company_is_no_count_of_zero(ask):
    result = await ask(
        "search_companies", input=inline("analyze_relationships", company_name="Nobody"), aggregate="count"
    )
    assert (result.rows, result.understood[0].used) == ([], [])


async def test_a_failed_or_unknown_input_fails_the_call(held):
    failed = {"r1": ToolResult(tool="search_companies", args={}, error="The query timed out.")}
    for handle, message in (("r1", "r1 failed"), ("r2", "use one of r1")):
        with pytest.raises(UsageError, match=message):
            await Toolbox(held).call(call("search_news", input=handle), failed)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (inline("search_companies", revenue="lots"), "revenue"),
        (inline("search_companies", group_by="city"), "must be a list of company rows"),
        (inline("search_news"), "must be a list of company rows"),
        (inline("list_industries"), "must be a list of company rows"),
    ],
)
async def test_an_input_of_the_wrong_kind_is_refused(ask, source, message):
    with pytest.raises(UsageError, match=message):
        await ask("query_company", input=source)


async def test_a_chain_has_an_end(ask):
    source = inline("search_companies")
    for _ in range(MAX_CHAIN):
        source = inline("search_companies", input=source)
    with pytest.raises(UsageError, match="can be chained"):
        await ask("search_companies", input=source)
