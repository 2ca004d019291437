"""`check_sentence` on small results, situation by situation."""

import pytest

from assistant.core.evidence import Citation
from assistant.report.checks import check_sentence, is_checkable_language
from tests.report.checks.rows import BY_CITY, CAPPED, FILTERED, LINKS, NEWS, PROFILE, RANKED, THREE_CEOS, cite, company


def cases(*groups):
    return [pytest.param(cited, *line, id=line[0]) for cited, *lines in groups for line in lines]


def rejected(name, *groups):
    """Each line is a sentence and the part of it that must be marked."""
    return pytest.mark.parametrize(("cited", "text", name), cases(*groups))


def marked(text, cited):
    return [text[finding.start : finding.end] for finding in check_sentence(text, cited).findings]


def sentences(*groups):
    return pytest.mark.parametrize(("cited", "text"), cases(*([cited, *zip(texts)] for cited, *texts in groups)))


@sentences(
    (
        PROFILE,
        "Acme (EIsFKrN_ZNLSWsvxdQfWutQ) has revenue of $198 billion and 221,000 employees.",
        "Acme has revenue of about $200 billion.",
        "Ada Quill is recorded as CEO of Acme.",
        "Acme is a public company. Acme has a location in Seattle.",
        "Acme has 57 suppliers.",
    ),
    (THREE_CEOS, "Ada Quill, Ben Ortiz and Cy Marsh are recorded as CEOs of Acme."),
    (LINKS, "Globex supplies Acme.", "Hooli is owned by Acme.", "Vandelay is an investor of Acme."),
    (CAPPED, "Globex has more employees than Acme."),
)
def test_what_code_accounts_for_needs_no_review(cited, text):
    verdict = check_sentence(text, cited)
    assert (verdict.findings, verdict.needs_review) == ([], False)


@sentences(
    (NEWS, "Acme bought Hooli for $69 billion in October 2023.", "In January 2023 Acme announced 10,000 layoffs."),
    (NEWS, "Slowing demand may weigh on Acme's margins.", 'Ada Quill cited "economic uncertainty".'),
    (PROFILE, "With 221,000 employees, Acme is a large employer."),
    (PROFILE, "Acme has no owners.", "Acme is based in Seattle."),
    (THREE_CEOS, "No revenue is recorded for Acme.", "Ada Quill is the CEO of Acme."),
    (LINKS, "Globex supplies Acme, which owns Hooli.", "Acme and Wonka share an investment link."),
    (LINKS, "Vandelay invested in Acme.", "Acme HAS_SUPPLIER Globex."),
    (CAPPED, "There are 57 software companies.", "Acme and Globex together have 1,400 employees."),
    (RANKED, "Acme is the largest software company by revenue."),
    (RANKED, "Globex is one of the 2 companies with the highest revenue."),
    (BY_CITY, "Seattle has more companies than Paris."),
    (NEWS, "Jane Roe wrote “Acme completes Hooli deal” (ART176872705964) on 13 October 2023."),
    (FILTERED, "Germany has 31 public companies with revenue above $5 billion."),
)
def test_other_true_wording_goes_to_review(cited, text):
    verdict = check_sentence(text, cited)
    assert (verdict.findings, verdict.needs_review) == ([], True)


@rejected(
    "part",
    (
        NEWS,
        ("“Acme cuts 10,000 jobs” has the ID ART176872705964.", "ART176872705964"),
        ("ART176872705964 was published on 18 January 2023.", "18 January 2023"),
        ("ART176872705964 has a sentiment of -0.45.", "-0.45"),
        ("Jane Roe wrote “Acme cuts 10,000 jobs”.", "Jane Roe"),
        ("Acme bought Hooli for $69 billion (ART176872705111).", "$69 billion"),
    ),
    (CAPPED, ("Globex (org-globex) has 500 employees.", "500"), ("Acme (org-globex) is listed.", "org-globex")),
    (BY_CITY, ("There are 7 companies in Seattle and 12 in Paris.", "7")),
)
def test_a_real_id_or_name_with_another_rows_value_is_rejected(cited, text, part):
    assert part in marked(text, cited)


@rejected(
    "part",
    (NEWS, ("See ART99999999.", "ART99999999"), ("See ART55555555.", "ART55555555")),
    (NEWS, ("Umbrella is mentioned in 40 articles.", "Umbrella"), ("The articles mention Initech.", "Initech")),
)
def test_what_stands_only_in_article_text_or_in_the_question_is_not_retrieved(cited, text, part):
    assert part in marked(text, cited)


@pytest.mark.parametrize("identity", ["ART17687270596", "art176872705964", "ART1768727059641", "101"])
@pytest.mark.parametrize("frame", ["Acme cut jobs [{}].", "Acme cut jobs [ART176872705111, {}].", "The ID is {}."])
def test_each_id_is_checked_whole_and_exactly(frame, identity):
    assert identity in marked(frame.format(identity), NEWS)


@rejected(
    "part",
    (PROFILE, ("Ben Ortiz is the CEO of Acme.", "CEO"), ("Acme is led by Cy Marsh.", "led")),
    (LINKS, ("Globex is a customer of Acme.", "customer"), ("Hooli owns Acme.", "owns")),
    (LINKS, ("Acme is a subsidiary of Hooli.", "subsidiary"), ("Acme invested in Vandelay.", "invested")),
    (LINKS, ("Wonka invests in Acme.", "invests"), ("Acme invests in Wonka.", "invests")),
    (LINKS, ("Globex HAS_SUPPLIER Acme.", "HAS_SUPPLIER")),
)
def test_a_wrong_role_or_direction_is_rejected(cited, text, part):
    assert part in marked(text, cited)


@rejected(
    "part",
    (PROFILE, ("Ada Quill is the current CEO of Acme.", "current"), ("Acme had $198bn of revenue in 2022.", "2022")),
    (PROFILE, ("Acme is headquartered in Seattle.", "headquartered")),
    (PROFILE + NEWS, ("Acme had revenue of $198 billion in 2023.", "2023")),
)
def test_roles_and_figures_are_undated_and_a_city_is_no_headquarters(cited, text, part):
    assert part in marked(text, cited)


@rejected(
    "part",
    (CAPPED, ("There are three software companies.", "three"), ("All software companies are listed.", "All")),
    (CAPPED, ("Acme is the smallest software company.", "smallest"), ("There are 57 companies.", "57")),
    (CAPPED, ("None of the software companies is dissolved.", "None")),
    (RANKED, ("Globex is the largest software company.", "largest"), ("Acme has the most employees.", "most")),
    (RANKED, ("Globex is the 1 company with the highest revenue.", "highest")),
    (LINKS, ("Globex is the only supplier of Acme.", "only"), ("Acme has no competitors.", "competitors")),
    (PROFILE, ("Acme's board consists of Ben Ortiz and Cy Marsh.", "board")),
    (FILTERED, ("Germany has 31 companies.", "31")),
    (NEWS, ("40 articles discuss the regulator.", "40")),
)
def test_words_for_a_whole_set_need_the_whole_set(cited, text, part):
    assert part in marked(text, cited)


@rejected(
    "part",
    (PROFILE, ("Acme has revenue of $199 billion.", "$199 billion"), ("Acme has €198bn in revenue.", "€198bn")),
    (PROFILE, ("Acme has revenue of $200 billion.", "$200 billion"), ("Acme made a profit of $198bn.", "$198bn")),
    (PROFILE, ("Acme has 22 suppliers.", "22"), ("Acme has 221,000 employees in Seattle.", "221,000")),
    (CAPPED, ("Hooli has 0 employees.", "0"), ("Hooli has no revenue.", "no")),
)
def test_a_number_needs_its_value_unit_and_field_and_null_is_not_zero(cited, text, part):
    assert part in marked(text, cited)


@rejected(
    "part",
    (NEWS, ("Hooli bought Acme.", "bought"), ("Sales fell by 12%.", "fell")),
    (NEWS, ("Acme will lay off 40 employees.", "40"), ("Acme has 10,000 employees.", "10,000")),
    (NEWS, ("The regulator did not clear the deal.", "clear")),
    (NEWS, ('Ada Quill cited "political uncertainty".', '"political uncertainty"')),
    (NEWS, ("Acme went bankrupt.", "bankrupt")),
)
def test_article_text_may_not_be_distorted(cited, text, part):
    assert part in marked(text, cited)


@pytest.mark.parametrize(
    "extra",
    ["http://evil.example", "evil.example", "[a](b)", "![a](b)", "<script>", "&lt;", "(r1.2)", "\x1b[2J", "\u202e"],
)
def test_no_link_markup_or_handle_passes_even_from_an_article(extra):
    findings = check_sentence(f"Acme cut jobs {extra}.", NEWS).findings
    assert any(finding.reason.startswith("Leave out") for finding in findings)


def test_only_the_cited_rows_count():
    text = "Globex has 900 employees."
    assert not marked(text, [Citation(CAPPED[0].result, (1,))])
    assert "Globex" in marked(text, [Citation(CAPPED[0].result, (0,))])


def test_a_sentence_that_cites_nothing_may_state_nothing():
    assert marked("Things may improve.", []) == ["Things may improve."]


def test_a_reason_gives_the_right_value():
    (finding,) = check_sentence("Globex has 500 employees.", CAPPED).findings
    assert "“Globex”, employees is 900" in finding.reason


@pytest.mark.parametrize("name", ["AT&T", "3M", "Yahoo!", "Toys “R” Us", "Nestlé S.A.", "The Supply Co.", "7-Eleven"])
def test_an_odd_name_is_read_whole(name):
    cited = cite("search_companies", [company(name, employees=12), company("Acme", employees=40)])
    assert not marked(f"{name} has 12 employees.", cited)
    assert marked(f"{name} has 40 employees.", cited) == ["40"]


@pytest.mark.parametrize(
    "text",
    [
        "Wer ist der CEO von Acme?",
        "Acme n'est pas une filiale de Hooli.",
        "Кто руководит Acme?",
        "微软的首席执行官是谁",
    ],
)
def test_another_language_is_told_from_english(text):
    assert not is_checkable_language(text)


@pytest.mark.parametrize(
    "text", ["", "compare nvidia and intel", "Société Générale", "Acme revenue 2023", "Who runs Banco de la Nación?"]
)
def test_names_and_short_texts_count_as_english(text):
    assert is_checkable_language(text)
