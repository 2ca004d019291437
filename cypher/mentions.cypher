// All that a question's words could name. `tools/mentions.py` chooses among it.

// name: indexed
UNWIND $searches AS search
CALL db.index.fulltext.queryNodes(<<index>>, search, {limit: 25}) YIELD node AS n
WITH DISTINCT n

// name: holding
// With no index, only so many nodes are read. A name beyond them is still found by the tool that is given it.
MATCH (n:<<label>>) WITH n LIMIT 200000
WITH n, toLower(<<title>>) AS name
WITH n, name, size([piece IN $pieces WHERE name CONTAINS piece]) AS held WHERE held > 0
WITH n ORDER BY held DESC, size(name) LIMIT 40

// name: party
COLLECT {
  <<found>>
  WITH n WHERE <<name>> IS :: STRING NOT NULL
  RETURN {name: <<name>>, entity: <<entity>>, well_known: <<well_known>>, places: <<places>>}
}

// name: names
COLLECT {
  MATCH (n:<<label>>) WITH <<name>> AS name WHERE name IS :: STRING NOT NULL AND <<test>>
  WITH DISTINCT name LIMIT 5000
  RETURN ['<<entity>>', name]
}

// name: with_stems
any(stem IN $stems WHERE ' ' + toLower(name) CONTAINS ' ' + stem)

// name: values
COLLECT {
  <<match>> WITH * LIMIT 200000
  UNWIND <<values>> AS pair
  UNWIND [] + pair[1] AS value
  WITH pair[0] AS at, toStringOrNull(value) AS text WHERE replace(toLower(text), '_', ' ') IN $stretches
  RETURN DISTINCT [at, text]
}

// name: parts
COLLECT {
  <<match>> WITH * LIMIT 200000
  UNWIND <<values>> AS pair
  UNWIND [] + pair[1] AS value
  WITH pair[0] AS at, toStringOrNull(value) AS text WHERE size(text) <= 80
  UNWIND [stretch IN $stretches WHERE ' ' + replace(toLower(text), ',', ' ') + ' ' CONTAINS ' ' + stretch + ' '] AS stretch
  RETURN DISTINCT [at, stretch]
}
