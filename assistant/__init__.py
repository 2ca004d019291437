"""A research assistant on Neo4j whose every claim is checked against the rows it cites."""
