"""Neo4j Community as a local process. Its jars are GPL-3.0, so they are downloaded and never shipped."""
