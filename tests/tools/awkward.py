"""A small graph of the names, values and links that trip searches up."""

from datetime import UTC, datetime, timedelta, timezone

from tests.tools.world import World

ODD_NAMES = ("AT&T", "CI/CD", "C++ (legacy)", "Yahoo!", 'Toys "R" Us', "Risk AND Reward", "Bank of America", "ON")
NEWEST = datetime(2023, 6, 15, tzinfo=UTC)


def awkward_world():
    world = World()
    for name in (*ODD_NAMES, "Nestlé", "Amazon.com, Inc.", "Microsoft France", "Apple Hospitality", "McDonald's"):
        world.company("id " + name, name)
    world.company("ms", "Microsoft Corporation", revenue=198e9, nbrEmployees=221_000)
    world.company("ms-bare", "Microsoft")
    world.company("nameless", "Anonymous Ltd", id=None)
    world.company("nameless too", "Anonymous Partners", id=None)
    world.company("unmeasured", "Unmeasured", revenue=float("nan"))
    world.link("unmeasured", "HAS_SUPPLIER", "nameless", "nameless too")

    # More suppliers than a result shows, and two that share a supplier.
    for number in range(1, 31):
        world.link("ms", "HAS_SUPPLIER", world.company(f"s{number}", f"Supplier {number}", nbrEmployees=number))
    world.link("ms", "HAS_SUPPLIER", "unmeasured")
    world.company("mine", "Deep Mine", nbrEmployees=1000)
    world.link("s1", "HAS_SUPPLIER", "mine")
    world.link("s2", "HAS_SUPPLIER", "mine")

    world.add("Person", "gates", name="William Henry Gates")
    world.add("Person", "will", name="Will Smith")
    world.link("ms", "HAS_BOARD_MEMBER", "gates")
    world.link("mine", "HAS_CEO", "gates", "will")
    world.company("startup", "Startup")
    world.company("fund", "Fund")
    world.link("startup", "HAS_INVESTOR", "fund", "will")
    world.link("s3", "HAS_INVESTOR", "fund")
    world.link("s4", "HAS_INVESTOR", "will")

    world.add("Country", "us", name="United States of America")
    for key, name in (("nyc", "New York City"), ("york", "York"), ("seattle", "Seattle")):
        world.link(world.add("City", key, name=name), "IN_COUNTRY", "us")
    for name in ("Software Companies", "Enterprise Software Companies", "Banks"):
        world.add("IndustryCategory", name, name=name)
    world.link("ms", "IN_CITY", "seattle", "nyc")
    world.link("id Yahoo!", "IN_CITY", "seattle")
    world.link("id Yahoo!", "HAS_CATEGORY", "Software Companies")
    world.link("ms", "HAS_CATEGORY", "Software Companies", "Enterprise Software Companies")

    world.company("A", "Loud")
    world.company("B", "Quiet")
    for number in range(700):
        world.article(f"A{number}", f"battery recall {number}", mentions=["A"], date=NEWEST - timedelta(days=number))
    for number, text in enumerate(("a picnic", "a new office by the lake", "an old battery in the museum")):
        world.article(f"B{number}", text, mentions=["B"], date=NEWEST - timedelta(days=400))
    world.article("both", "AT&T tries CI/CD and C++ (legacy)", mentions=["ms", "ms-bare", "id Yahoo!"])
    world.article("bare", 'Yahoo! and Toys "R" Us weigh risk AND reward', mentions=["ms-bare"])
    world.article("untold", mentions=["ms"])
    zoned = datetime(2020, 1, 1, 0, 30, tzinfo=timezone(timedelta(hours=2)))
    world.article("long", "First part.", "Second part.", "Third part.", date=zoned, sentiment=float("nan"))
    return world
