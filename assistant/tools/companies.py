"""The tools whose rows are companies or industries."""

from assistant.errors import UsageError
from assistant.evidence import Reading, Row
from assistant.graph.cypher import cypher
from assistant.tools import categories, names, search_text
from assistant.tools.arguments import (
    CompaniesInArticle,
    CompaniesInIndustry,
    ListIndustries,
    QueryCompany,
    SearchCompanies,
)
from assistant.tools.article_scope import ArticleScope
from assistant.tools.company_scope import CompanyScope
from assistant.tools.context import Context, fields, where
from assistant.tools.selection import MAX_ROWS, Selection

_LISTED = 25
_LONGEST_NAME = 12
_PROFILE_COUNTS = ("subsidiaries", "owners", "suppliers", "customers", "competitors", "mentions")


def company_group(name: str) -> str:
    return cypher(f"company.group.{name}")


def _companies(scope: CompanyScope, match: str, variables: tuple[str, ...] = (), first_by: str = "") -> Selection:
    return Selection(
        match=match,
        variables=("o", *variables),
        row=cypher("company.row", figures=fields(scope.figures())),
        order=first_by + cypher("company.order"),
        parameters=scope.context.parameters,
        members={"company": "[o]"},
        measure=scope.measure,
        group=company_group,
    )


async def companies_in_industry(context: Context, args: CompaniesInIndustry | SearchCompanies) -> Selection:
    scope = CompanyScope(context)
    await scope.take_subject(args)
    await scope.take_filters(args)
    return _companies(scope, scope.match())


async def search_companies(context: Context, args: SearchCompanies) -> Selection:
    if not args.search:
        return await companies_in_industry(context, args)
    scope = CompanyScope(context)
    await scope.take_subject(args)
    await scope.take_filters(args)
    whole = await _choose_search(context, args.search)
    context.parameters["legal_forms"] = names.LEGAL_FORMS
    first_by = cypher("names.length", node="o") + ", " if whole else "score DESC, "
    return _companies(scope, where(cypher("company.start.search"), scope.conditions()), ("score",), first_by)


async def _choose_search(context: Context, text: str) -> bool:
    """All the words as written, else all with slips allowed, else any. Returns whether all are matched."""
    pieces = search_text.pieces(text)
    essential = [piece for piece in pieces if piece.strip(".,") not in names.LEGAL_FORMS] or pieces
    for spell in (search_text.phrase, search_text.fuzzy) if len(essential) <= _LONGEST_NAME else ():
        search = search_text.all_of(list(map(spell, essential)))
        if await context.graph.read(cypher("names.any_company"), {"search": search}):
            context.parameters["search"] = [search]
            if spell is search_text.fuzzy:
                context.notes.append("No company's name has the words as spelt, so near spellings were searched.")
            return True
    context.parameters["search"] = search_text.any_of(essential)
    context.understood.append(Reading(argument="search", asked=text, used=[]))
    context.notes.append("No company's name has all the words, so names with any of them were searched.")
    return False


async def companies_in_article(context: Context, args: CompaniesInArticle) -> Selection:
    scope = CompanyScope(context, own={"mentions": "mentions", "sentiment": "sentiment"}, shown=["mentions"])
    articles = ArticleScope(context)
    await articles.take_ids(args.article_id)
    if args.input:
        kind, keys = await context.members(args.input, ("article", "company"))
        (articles if kind == "article" else scope).restrict(keys)
    await articles.take_filters(args)
    await scope.take_filters(args)
    sentiment = cypher("shared.number", value="a.sentiment")
    match = cypher("company.start.mentioned", articles=articles.match(), sentiment=sentiment)
    return _companies(scope, where(match, scope.conditions()), ("mentions", "sentiment"), "mentions DESC, ")


async def query_company(context: Context, args: QueryCompany) -> Selection:
    scope = CompanyScope(context)
    await scope.take_subject(args)
    if not scope.has_start:
        raise UsageError("query_company needs company_name, company_id or input.")
    counts = ", ".join(f"{name}: {scope.measure(name)}" for name in _PROFILE_COUNTS)
    return Selection(
        match=scope.match(),
        variables=("o",),
        row=cypher("company.profile", counts=counts),
        order=cypher("company.order"),
        parameters=context.parameters,
        members={"company": "[o]"},
        finish=lambda rows: [_profile(row) for row in rows],
        cap=10,
    )


def _profile(row: Row) -> Row:
    places = row.pop("places")
    lists = {name: sorted(filter(None, row.pop(name))) for name in ("industries", "ceos", "board_members")}
    lists["cities"] = sorted({city for city, _ in places if city})
    countries = sorted({country for _, country in places if country})
    titles = (("ceos", "CEO"), ("board_members", "Board Member"))
    return row | {
        "industries": lists["industries"][:_LISTED],
        "locations": list(dict.fromkeys(lists["cities"][:_LISTED] + countries[:_LISTED])),
        "leadership": [{"name": name, "title": title} for role, title in titles for name in lists[role][:_LISTED]],
        "counts": row["counts"] | {name: len(items) for name, items in lists.items()},
    }


async def list_industries(context: Context, args: ListIndustries) -> Selection:
    scope = CompanyScope(context)
    await scope.take_subject(args)
    named = "true"
    if args.search:
        context.parameters["named"] = await categories.industries(context, "search", args.search, widely=True)
        named = cypher("company.industries.named")
    return Selection(
        match=cypher(f"company.industries.{'of' if scope.has_start else 'all'}", companies=scope.match(), named=named),
        variables=("i", "companies"),
        row=cypher("company.industries.row"),
        order=f"companies {'ASC' if args.ascending else 'DESC'}, i.name, i",
        parameters=context.parameters,
        cap=MAX_ROWS,
    )
