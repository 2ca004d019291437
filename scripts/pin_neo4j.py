"""Resolve a Neo4j release's jars and write their pinned list with checksums.

    uv run scripts/pin_neo4j.py 2026.08.1

Resolving takes minutes, so it is done here once and the product only reads the list.
"""

import hashlib
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jgo.maven import Artifact, MavenContext

PINS = Path(__file__).parent.parent / "assistant" / "graph" / "local"


def pin(artifact: Artifact) -> str:
    digest = hashlib.sha256(artifact.resolve().read_bytes()).hexdigest()
    return f"{digest} {artifact.groupId}:{artifact.artifactId}:{artifact.version}:{artifact.classifier}"


def main(version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        maven = MavenContext(repo_cache=Path(folder), local_repos=[])
        roots, others = maven.resolver.resolve([maven.create_dependency(f"org.neo4j:neo4j:{version}")])
        jars = {d.artifact for d in [*roots, *others] if d.type == "jar"}
        with ThreadPoolExecutor(8) as pool:
            lines = sorted(pool.map(pin, jars), key=lambda line: line.split()[1])
    (PINS / f"neo4j-{version}.sha256").write_text("\n".join(lines) + "\n")
    print(f"Pinned {len(lines)} jars.")


if __name__ == "__main__":
    main(sys.argv[1])
