package model

import (
	"fmt"
	"strings"

	"spile/core/connect"
)

// Clashes returns, by the name of their Task, the problems of Tasks that would
// write the same result table, share a subscription or ask of their destination
// what it cannot do. Of two Tasks, both get one.
func (p *Project) Clashes(connectors connect.Connectors) map[string][]Problem {
	type resultTable struct{ destination, database, schema, table string }
	writers, noted := map[resultTable]*Task{}, map[[2]*Task]bool{}
	problems := map[string][]Problem{}
	lower := strings.ToLower
	for _, t := range p.Tasks {
		pkg, database := p.Package(t.Package), t.Database
		if p.Config.OneDatabase(t.Destination, connectors) {
			database = ""
			problems[t.Name] = t.checkOneDatabase()
		}
		if pkg == nil || t.Destination == "" || t.DataStrategy.Fresh() {
			continue
		}
		for _, system := range t.Systems {
			schema := t.SchemaFor(system)
			for _, table := range pkg.ResultTables() {
				key := resultTable{lower(t.Destination), lower(database), lower(schema), lower(table)}
				if other, taken := writers[key]; !taken {
					writers[key] = t
				} else if pair := [2]*Task{other, t}; other != t && !noted[pair] {
					noted[pair] = true
					problems[t.Name] = append(problems[t.Name], alsoWrites(other, database, schema+"."+table))
					problems[other.Name] = append(problems[other.Name], alsoWrites(t, database, schema+"."+table))
				}
			}
		}
	}
	p.sharedSubscriptions(problems)
	return problems
}

func alsoWrites(other *Task, database, table string) Problem {
	if database == "" {
		return Problem{Path: []string{"schema"}, Message: fmt.Sprintf(
			"the Task %s also writes the table %s: give one of them another schema", other.Name, table)}
	}
	return Problem{Path: []string{"database"}, Message: fmt.Sprintf(
		"the Task %s also writes the table %s of database %s: give one of them another database or schema",
		other.Name, table, database)}
}

func (t *Task) checkOneDatabase() []Problem {
	var problems []Problem
	root := place{problems: &problems}
	if t.DataStrategy == NewDatabase {
		root.at("data_strategy").errorf("destination %s is one database, and Spile cannot make another there: "+
			"let each run make a new schema instead (%s)", t.Destination, ExistingNewSchema)
	}
	if t.Database != t.Name {
		root.at("database").warnf("database has no effect, since destination %s is one database: remove it", t.Destination)
	}
	return problems
}
