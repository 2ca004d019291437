"""Reading a description off a server, keeping it, and an owner's changes to it."""

import tomllib
from uuid import uuid4

import pytest
import tomli_w

from assistant.core.errors import UsageError
from assistant.core.evidence import Call
from assistant.report import wording
from assistant.schema import survey
from assistant.schema.description import Description
from assistant.schema.fit import misfits
from assistant.schema.keeping import Describer
from assistant.schema.outline import as_toml
from assistant.teams.file import load_team
from assistant.tools.toolbox import Toolbox
from tests.anygraph.library import BOOKS, SECRETS


@pytest.fixture
async def read(library_graph, toolbox):
    return await toolbox.description()


@pytest.fixture
def edited(read, tmp_path):
    """What `assistant describe` prints, with values set by their paths, and read as a team file."""

    def edit(changes):
        fields = tomllib.loads(as_toml(read))
        for path, value in changes.items():
            *tables, key = (int(part) if part.isdigit() else part for part in path.split("."))
            table = fields["graph"]
            for name in tables:
                table = table[name]
            table[key] = value
        (tmp_path / "team.toml").write_text(tomli_w.dumps(fields), encoding="utf-8")
        return load_team(tmp_path / "team.toml").graph.description

    return edit


def find(graph, description, rows, tool="find", **args):
    return Toolbox(graph, describer=Describer(description)).call(Call(tool=tool, args={"rows": rows} | args))


def test_each_property_is_read_as_what_it_is(read):
    assert {name: (found.type, found.stored) for name, found in read.properties("Book").items()} == {
        "added_at": ("date", "epoch seconds"),
        "blurb": ("text", "native"),
        "bookId": ("text", "text"),
        "illustrated": ("flag", "native"),
        "pages": ("number", "native"),
        "price": ("number", "text"),
        "published": ("date", "text"),
        "tags": ("text", "native"),
        "title": ("text", "native"),
    }
    assert read.properties("Member")["joined"].stored == "day first"
    assert read.properties("Author")["country"].values == ["Chile", "Kenya", "Norway"]
    assert [(text.entity, text.property) for text in read.texts] == [("Book", "blurb")]


def test_entities_have_their_names_keys_and_links(read):
    book, member = read.entities["Book"], read.entities["Member"]
    assert (book.count, book.key, book.name) == (len(BOOKS), "bookId", ["title"])
    assert (member.name, read.entities["Librarian"].within) == (["first_name", "last_name"], "Member")
    assert read.label("ReadingRoom") == "reading `room"
    assert {(link.source, link.type, link.target, *link.properties) for link in read.links} == {
        ("Author", "WROTE", "Book"),
        ("Book", "CITES", "Book"),
        ("Book", "KEPT `IN", "ReadingRoom"),
        ("Member", "BORROWED", "Book", "rating", "weeks"),
        ("Member", "KNOWS", "Member"),
        ("Member", "OWES", "Fine"),
    }


async def test_secrets_are_left_out_unless_the_owner_names_them(ask, read, edited, library_graph):
    results = [await ask("Member | Librarian", tool) for tool in ("get_profile", "get_links")]
    shown = as_toml(read) + "".join(result.model_dump_json() for result in results)
    assert [secret for secret in SECRETS if secret in shown] == []
    for rows in ("Member[starts_with(password, 'h')]", "Member[known(note)]", "Member.books[known(link.token)]"):
        with pytest.raises(UsageError, match="has no"):
            await ask(rows)
    named = edited({"entities.Member.properties.note": {}})
    assert (await find(library_graph, named, "Member", columns="note")).rows[0]["note"] == SECRETS[1]


async def test_what_is_printed_reads_back_the_same_and_fits_the_graph(read, edited, library_graph):
    assert edited({}).model_dump() == read.model_dump()
    assert await misfits(library_graph, edited({})) == []
    wrong = edited({"entities.Book.properties.pages.key": "pagess", "links.0.type": "WRITE"})
    assert [misfit.detail.rpartition(". ")[2] for misfit in await misfits(library_graph, wrong)] == [
        "Did you mean pages?",
        "Did you mean WROTE?",
    ]


async def test_an_owner_adds_a_formula_and_a_link_made_of_others(edited, read, library_graph):
    readers = {"source": "Author", "target": "Member", "name": "readers", "inverse": "authors_read"}
    own = edited(
        {
            "entities.Book.properties.loans": {"type": "number", "formula": "count_links(members)"},
            "links": [*(link.model_dump() for link in read.links), readers | {"via": ["books.members"]}],
        }
    )
    result = await find(library_graph, own, "Book[loans > 3].authors.readers")
    authors = {author for book in BOOKS if len(book.loans) > 3 for author in book.authors}
    assert {row["name"] for row in result.rows} == {m.name for a in authors for b in a.books for m in b.members}


async def test_what_an_owner_hides_is_out_of_every_tools_reach(edited, library_graph):
    own = edited({"entities.Member.hidden": True, "entities.Book.properties.blurb.hidden": True})
    for rows in ("Member", "Librarian", "Book.members", "Book[known(blurb)]"):
        with pytest.raises(UsageError, match="no"):
            await find(library_graph, own, rows)
    with pytest.raises(UsageError, match="no tool 'search_text'"):
        await find(library_graph, own, "Book", "search_text", query="volcano")
    for tool, args in (("get_profile", {}), ("get_links", {"hops": 3}), ("get_links", {"to": "Author"})):
        shown = (await find(library_graph, own, "Book[pages > 300]", tool, **args)).model_dump_json()
        assert "Ines Varga" in shown and not any(word in shown for word in ("Holm", "BORROWED", "story of"))


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("entities.Book.name", ["titel"], "did you mean title?"),
        ("entities.Book.properties.title.hidden", True, "which it lacks or hides"),
        ("entities.Book.properties.price.type", "money", "price.type: Input should be"),
        ("entities.Book.properties.price.stored", "epoch seconds", "a number is stored as native or text"),
        ("entities.Book.properties.price.units", "$", "price.units"),
        ("entities.Book.properties.from", {}, "reserved word"),
        ("entities.Book.properties.authors", {}, "both a link and a property"),
        ("entities.Book.properties.x", {"type": "number", "formula": "page * 2"}, "did you mean pages?"),
        ("entities.Book.properties.x", {"type": "number", "formula": "x + 1"}, "refers to itself"),
        ("entities.Book.properties.x", {"formula": "pages * 2"}, "gives a number"),
        ("entities.Book.label", "Book\\u0060", "label"),
        ("entities.Member.within", "Librarian", "within no other"),
        ("links.0.target", "Boook", "did you mean Book?"),
        ("links.0.sentence", "{source.__class__} wrote", "an end on each side"),
        ("links.0.via", ["books"], "either `type` or `via`"),
        ("texts.0.property", "plot", "is not in 'plot'"),
    ],
)
def test_a_mistake_in_a_description_is_named(edited, path, value, said):
    with pytest.raises(UsageError) as raised:
        edited({path: value})
    assert said in str(raised.value) and "team.toml" in str(raised.value)


async def test_a_type_that_joins_several_pairs_is_stated_by_the_link_of_each(empty_graph):
    await empty_graph.write("CREATE (:Pier {name: 'North'})<-[:USES]-(:Ferry {name: 'Tern'})-[:USES]->(:Engine)")
    fields = (await Describer().of(empty_graph)).model_dump()
    for link in fields["links"]:
        link["sentence"] = "{source} docks at {target}" if link["target"] == "Pier" else "{source} has an {target}"
    result = await find(empty_graph, Description(**fields), "Ferry", "get_links")
    assert sorted(map(wording.edges, result.rows)) == ["Tern docks at North", "Tern has an engine"]


async def test_nodes_without_a_name_property_are_named_and_keyed_by_what_tells_them_apart(empty_graph):
    await empty_graph.write(
        "UNWIND range(1, 500) AS n "
        "CREATE (:Server {serverId: n, hostname: 'web' + n, os: 'Linux', lastPatched: 1700000000 + n, "
        "bytesUsed: 1700000000 + n})"
    )
    await empty_graph.write("UNWIND ['Mary Okonkwo', 'John Lindqvist'] AS name CREATE (:Payee {name: name})")
    read = await Toolbox(empty_graph).description()
    server = read.entities["Server"]
    assert (
        server.name,
        server.key,
    ) == (["hostname"], "serverId")
    assert [server.properties[name].type for name in ("lastPatched", "bytesUsed")] == ["date", "number"]
    assert (server.names, read.entities["Payee"].names) == ("thing", "person")


async def test_it_is_kept_for_the_next_process_and_read_again_when_the_schema_changes(
    empty_graph, tmp_path, monkeypatch
):
    surveys, surveyed, file = [], survey.survey, tmp_path / "kept" / "graph.json"
    monkeypatch.setattr(survey, "survey", lambda *given: surveys.append(1) or surveyed(*given))
    await empty_graph.write("CREATE (:Boat {name: 'Tern'})")
    describer = Describer(file=file)
    assert list((await describer.of(empty_graph)).entities) == ["Boat"]
    assert list((await Describer(file=file).of(empty_graph)).entities) == ["Boat"]
    assert (len(surveys), file.stat().st_mode & 0o077) == (1, 0)

    key = f"draught{uuid4().hex}"  # A server never forgets a key.
    await empty_graph.write(f"MATCH (boat:Boat) SET boat.{key} = 1.5")
    assert key in (await describer.of(empty_graph, afresh=True)).properties("Boat")
    await empty_graph.write("MATCH (boat:Boat) CREATE (boat)-[:MOORED_AT]->(:Quay {name: 'North'})")
    assert list((await Describer(file=file).of(empty_graph)).ways["Boat"]) == ["quays"]
    file.write_text("{", encoding="utf-8")
    assert list((await Describer(file=file).of(empty_graph)).entities) == ["Boat", "Quay"]


async def test_a_figure_of_a_large_set_does_not_run_out_of_memory(empty_graph):
    await empty_graph.write("UNWIND range(1, 40000) AS n CREATE (:Reading {size: n})")
    call = Call(tool="find", args={"rows": "Reading", "columns": ["count(rows)", "max(rows.size)"]})
    (row,) = (await Toolbox(empty_graph).call(call)).rows
    assert (row["count"], row["max_size"]) == (40_000, 40_000)
