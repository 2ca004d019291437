"""The errors that callers see. Each message is one sentence with its remedy, and holds no secret."""


class AssistantError(Exception):
    """Something failed that the caller did not cause."""


class UsageError(AssistantError):
    """The caller's settings, arguments or files are wrong."""


class NoSuchRun(UsageError):
    """No stored run has that ID."""


class RunConflict(UsageError):
    """The run is not in a state that allows this, or another process has it."""


class StoreError(AssistantError):
    """The store of runs cannot be used."""


class GraphError(AssistantError):
    """Neo4j cannot be used at all, so no other query would do better."""


class QueryError(AssistantError):
    """One query failed or ran out of time; another may succeed."""


class ModelError(AssistantError):
    """The model's service cannot be used."""
