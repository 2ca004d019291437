// Reading a graph's description off its server. Every query only reads, and looks at a bounded sample.

// name: outline
// It changes whenever the schema does.
RETURN
  COLLECT { CALL db.labels() YIELD label RETURN label ORDER BY label } AS labels,
  COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType ORDER BY relationshipType } AS types,
  COLLECT { CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey ORDER BY propertyKey } AS keys,
  COUNT { () } AS nodes, COUNT { ()-->() } AS links

// name: values
// A long text counts by its start, and a vector by its length.
[key IN keys(<<of>>) | head([value IN [<<of>>[key]] | [key, valueType(value), CASE
  WHEN value IS :: STRING THEN left(value, 300)
  WHEN value IS :: LIST<ANY> THEN [item IN value[..17] | CASE WHEN item IS :: STRING THEN left(item, 300) ELSE item END]
  WHEN value IS :: INTEGER | FLOAT | BOOLEAN THEN value
END]])]

// name: nodes
// From the start, the middle and the end of the store, since later loads often differ from the first.
CALL () { MATCH (n:<<label>>) RETURN count(n) AS total }
RETURN total, COLLECT {
  CALL () { MATCH (n:<<label>>) WITH n LIMIT $reach RETURN collect(n) AS met }
  UNWIND CASE WHEN size(met) <= 3 * $slice THEN met
    ELSE met[..$slice] + met[(size(met) - $slice) / 2..(size(met) + $slice) / 2] + met[-$slice..] END AS n
  RETURN [labels(n), <<values>>]
} AS sample

// name: ends
// From the counts that the server keeps. It names every label at either end of a type, but not which go together.
CALL db.schema.visualization() YIELD relationships
UNWIND relationships AS link
RETURN collect(DISTINCT [labels(startNode(link))[0], type(link), labels(endNode(link))[0]]) AS found

// name: links
MATCH (a<<source>>)-[link:<<type>>]->(b<<target>>)
WITH a, link, b LIMIT $slice
RETURN collect([labels(a), labels(b), <<values>>]) AS sample
