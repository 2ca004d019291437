// People, each with a list of roles.

// name: start.company
<<companies>>
MATCH (o)-[link:<<types>>]->(p:Person)
WITH p, collect(DISTINCT {type: type(link), o: o}) AS roles

// name: start.people
MATCH (p:Person) WHERE elementId(p) IN $people

// name: start.any
MATCH (p:Person)

// name: roles
WITH p, COLLECT { MATCH (p)<-[link:<<types>>]-(o:Organization) WHERE <<company>> RETURN DISTINCT {type: type(link), o: o} } AS roles

// name: value.name
toLower(p.name)

// name: value.board_seats
COUNT { (p)<-[:HAS_BOARD_MEMBER]-() }

// name: value.ceo_roles
COUNT { (p)<-[:HAS_CEO]-() }

// name: value.investments
COUNT { (p)<-[:HAS_INVESTOR]-() }

// name: value.children
// A family link may be stored from either side, or both.
COUNT { MATCH (p)-[:HAS_CHILD]->(its) RETURN its UNION MATCH (p)<-[:HAS_PARENT]-(its) RETURN its }

// name: value.parents
COUNT { MATCH (p)-[:HAS_PARENT]->(its) RETURN its UNION MATCH (p)<-[:HAS_CHILD]-(its) RETURN its }

// name: group.role
COLLECT { UNWIND roles AS role RETURN DISTINCT [role.type, {role: substring(role.type, 4)}] }

// name: order
any(role IN roles WHERE role.type = 'HAS_CEO') DESC, p.name, p.id, p

// name: rows_a_person
CASE roles WHEN [] THEN 1 ELSE size(roles) END

// name: row
{
  person_id: p.id, person_name: p.name, person_summary: p.summary<<figures>>,
  roles: COLLECT {
    UNWIND roles AS role
    WITH role.type AS type, role.o AS o ORDER BY type <> 'HAS_CEO', type, o.name, o.id LIMIT 100
    RETURN {role: substring(type, 4), company_id: o.id, company_name: o.name}
  }
}
