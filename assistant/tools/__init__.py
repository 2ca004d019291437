"""The ten tools: their argument types, how names resolve, and the queries that they compose."""
