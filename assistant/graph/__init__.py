"""Neo4j: the read-only gateway, the queries' text, and the local server."""
