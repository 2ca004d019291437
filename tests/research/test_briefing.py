"""Rows as a writer reads them."""

import json
import re
from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from assistant.core.evidence import ToolResult, whole
from assistant.research.agents import briefing

ROW = st.fixed_dictionaries(
    {"company_id": st.just("E1"), "name": st.just("Ostrel")},
    optional={"revenue": st.integers(1, 9), "employees": st.integers(1, 9)},
)


def shown(rows):
    result = ToolResult(handle="r1", tool="search_companies", args={}, rows=rows, total=len(rows))
    return briefing.fitted([whole(result)], {"r1": result}, "", 100_000, partial(briefing.in_a_list, ()))[0]


@given(st.lists(st.tuples(ROW, st.integers(1, 30)), min_size=1, max_size=6))
def test_each_row_of_a_list_can_be_read_back_from_the_last_keys_above_it(runs):
    rows, read = [row for row, times in runs for _ in range(times)], []
    for line in re.findall(r"^r1\.\d+ (.*)", shown(rows), re.MULTILINE):
        given = json.loads(line)
        read.append(given if isinstance(given, dict) else dict(zip(read[-1], given, strict=True)))
    assert read == rows


def test_only_a_long_list_leaves_out_its_keys():
    row = {"company_id": "E1", "name": "Ostrel"}
    assert [shown([row] * size).count('"name"') for size in (20, 250)] == [20, 10]
