"""Write questions for `assistant eval`, with answers worked out from a folder of CSV files.

    python scripts/make_questions.py ../shared/real-graph --output DIR    # tune.jsonl and aside.jsonl
    python scripts/make_questions.py fixtures/sample --output fixtures --single 2    # questions.jsonl

A third is set aside, with other companies and wordings. Once it has been read or tuned on, it needs another seed and
new wordings.
"""

import argparse
import json
import tomllib
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from questions import plain, tricky  # noqa: F401  (they register their templates)
from questions.cases import TEMPLATES, Case, Pool
from questions.world import World

WORDINGS = Path(__file__).parent / "questions"
ASIDE_WORDINGS = WORDINGS / "wordings_aside.toml"
EACH_ASIDE = 7


def make(pool: Pool, each: int, aside_wordings: Path = ASIDE_WORDINGS) -> Iterator[dict[str, Any]]:
    """Templates take turns, and so do their wordings. A kind for which the data has no more cases stays short."""
    file = aside_wordings if pool.aside else WORDINGS / "wordings.toml"
    wordings = {name: pool.shuffled(texts) for name, texts in tomllib.loads(file.read_text("utf-8")).items()}
    used: Counter[str] = Counter()
    for kind, templates in TEMPLATES.items():
        turns = deque((name, cases(pool)) for name, cases in pool.shuffled(templates.items()))
        subjects: set[str] = set()
        while turns and len(subjects) < each:
            name, cases = turns.popleft()
            if case := next((case for case in cases if _subject(case) not in subjects), None):
                turns.append((name, cases))
                subjects.add(_subject(case))
                used[name] += 1
                slots = {slot: str(said).removesuffix(" companies") for slot, said in case.slots.items()}
                text = wordings[name][used[name] % len(wordings[name])].format(**slots)
                label = f"{'aside-' if pool.aside else ''}{kind.replace(' ', '-')}-{len(subjects):02}"
                yield {"id": label, "kind": kind, "question": text.replace("..", ".")} | _known(pool.world, name, case)


def _subject(case: Case) -> str:
    return str(next(iter(case.slots.values())))


def _known(world: World, template: str, case: Case) -> dict[str, Any]:
    calls = [{"tool": tool, "args": args} for tool, args in case.calls]
    known = {
        "answer": case.answer,
        "never": case.never,
        "facts": {company.name: world.facts(company) for company in case.about if world.is_clear(company)},
        "note": {"template": template, "calls": calls, "show": case.show or [f"r{len(calls)}"]},
    }
    return {name: value for name, value in known.items() if value}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=Path(), metavar="DIR")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--single", type=int, metavar="N", help="one file with N of each kind, and none set aside")
    parser.add_argument("--aside-wordings", type=Path, default=ASIDE_WORDINGS, metavar="FILE")
    options = parser.parse_args()
    try:
        world = World(options.folder)
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"{options.folder} must hold all five CSV files, spelt as in fixtures/sample ({error!r}).")
    parts = {"tune": (False, 2 * EACH_ASIDE), "aside": (True, EACH_ASIDE)}
    options.output.mkdir(parents=True, exist_ok=True)
    for name, (aside, each) in ({"questions": (None, options.single)} if options.single else parts).items():
        lines = [
            json.dumps(line, ensure_ascii=False) + "\n"
            for line in make(Pool(world, options.seed, aside), each, options.aside_wordings)
        ]
        (path := options.output / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
        print(f"{path}: {len(lines)} questions")


if __name__ == "__main__":
    main()
