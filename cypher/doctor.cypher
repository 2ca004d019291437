// What `assistant doctor` asks.

// name: server
CALL dbms.components() YIELD name, versions, edition WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version, edition

// name: schema
RETURN
  COUNT { (:Organization) } AS Organization, COUNT { (:Person) } AS Person, COUNT { (:Article) } AS Article,
  COUNT { (:Chunk) } AS Chunk, COUNT { (:IndustryCategory) } AS IndustryCategory, COUNT { (:City) } AS City,
  COUNT { (:Country) } AS Country

// name: odd_dates
MATCH (a:Article) WHERE a.date IS NOT NULL
WITH a LIMIT 1000
RETURN count(CASE WHEN NOT a.date IS :: ZONED DATETIME THEN 1 END) AS found
