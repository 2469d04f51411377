package snowflaketest

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"spile/dest/sqldest/standin"
)

type (
	session = standin.Session
	call    = standin.Call
	result  = standin.Result
)

var grammar = standin.Grammar{
	Count: "COUNT", Selected: standin.Name + `|TO_VARCHAR\(` + standin.Name + `\)`, SameOrNull: "@ IS NOT DISTINCT FROM @",
	Sorted: ` ORDER BY ` + standin.Several(standin.Name+` NULLS FIRST`) + ` LIMIT (?:NULL|\d+) OFFSET \d+`,
}

var forms = slices.Concat(sessionForms, catalogForms, tableForms, grammar.Forms())

// Abandon is how long an idle transaction may block another. The service takes five minutes.
const Abandon = 5 * time.Second

func (s *Server) rules() standin.Rules {
	return standin.Rules{
		Lexer:      standin.Lexer{Open: '"', Close: '"', Backslash: true},
		ExactNames: true, Abandon: Abandon, Rewrite: strings.NewReplacer(),
		Forms: slices.Concat(forms, s.stageForms()),
	}
}

// ddl returns the form of a statement that commits.
func ddl(statement string, run func(*session, call) error) standin.Form {
	return standin.Command(statement, func(s *session, c call) error {
		if err := s.Commit(); err != nil {
			return err
		}
		return run(s, c)
	})
}

// unless is for IF NOT EXISTS.
func unless(exists standin.Problem, err error) error {
	if standin.ProblemOf(err) == exists {
		return nil
	}
	return err
}

var sessionForms = []standin.Form{
	standin.Command("BEGIN", func(s *session, _ call) error {
		s.Begin()
		return nil
	}),
	standin.Command("COMMIT", func(s *session, _ call) error { return s.Commit() }),
	standin.Command("ROLLBACK", func(s *session, _ call) error { return s.Rollback() }),
	ddl("USE DATABASE <name>", func(s *session, c call) error { return s.Use(c.Text(1)) }),
}

var catalogForms = []standin.Form{
	standin.NewForm("SHOW DATABASES LIKE <text>", func(s *session, c call) (result, error) {
		like, err := regexp.Compile("(?i)^" + strings.NewReplacer("_", ".", "%", ".*").Replace(regexp.QuoteMeta(c.Text(1))) + "$")
		var rows [][]any
		for _, d := range s.Databases() {
			if err == nil && like.MatchString(d.Name) {
				rows = append(rows, []any{"0", d.Name, "LOADER", d.Comment()})
			}
		}
		return standin.Listing(rows, "created_on", "name", "owner", "comment"), err
	}),
	ddl("CREATE DATABASE IF NOT EXISTS <name>«(?: COMMENT = <text>)?»", func(s *session, c call) error {
		return unless(standin.DatabaseExists, s.CreateDatabase(c.Text(1), c.Text(2), "PUBLIC"))
	}),
	ddl("DROP DATABASE IF EXISTS <name>", func(s *session, c call) error { return s.DropDatabase(c.Text(1), false) }),
	ddl("CREATE SCHEMA IF NOT EXISTS <name>«(?: COMMENT = <text>)?»", func(s *session, c call) error {
		return unless(standin.Exists, s.PutSchema(standin.Schema{Name: c.Text(1), Comment: c.Text(2)}, false))
	}),
	ddl("DROP SCHEMA <name>", func(s *session, c call) error { return s.DropSchema(c.Text(1), true) }),
	standin.NewForm("SELECT s.SCHEMA_NAME, t.TABLE_NAME, t.TABLE_TYPE, t.COMMENT FROM INFORMATION_SCHEMA.SCHEMATA AS s "+
		"LEFT JOIN INFORMATION_SCHEMA.TABLES AS t ON t.TABLE_SCHEMA = s.SCHEMA_NAME "+
		"WHERE UPPER(s.SCHEMA_NAME) IN («("+standin.Several(`UPPER\(`+standin.Literal+`\)`)+")»)", relations),
	standin.NewForm("SELECT SCHEMA_NAME FROM INFORMATION_SCHEMA.SCHEMATA WHERE SCHEMA_NAME NOT IN (<texts>) AND COMMENT IS DISTINCT FROM <text> "+
		"UNION SELECT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES UNION SELECT STAGE_SCHEMA FROM INFORMATION_SCHEMA.STAGES "+
		"UNION SELECT SEQUENCE_SCHEMA FROM INFORMATION_SCHEMA.SEQUENCES UNION SELECT FILE_FORMAT_SCHEMA FROM INFORMATION_SCHEMA.FILE_FORMATS "+
		"UNION SELECT FUNCTION_SCHEMA FROM INFORMATION_SCHEMA.FUNCTIONS UNION SELECT PROCEDURE_SCHEMA FROM INFORMATION_SCHEMA.PROCEDURES "+
		"UNION SELECT PIPE_SCHEMA FROM INFORMATION_SCHEMA.PIPES", occupied),
	standin.NewForm("SHOW «(?:TASKS|STREAMS)» IN DATABASE <name>", func(*session, call) (result, error) {
		return standin.Listing(nil, "created_on", "name", "database_name", "schema_name"), nil // the stand-in can make neither
	}),
	standin.ColumnsForm(listType),
}

func relations(s *session, c call) (result, error) {
	return standin.Listing(s.Relations(c.Texts(1), func(schema standin.Schema, t *standin.Table) []any {
		if t == nil {
			return []any{schema.Name, nil, nil, nil}
		}
		return []any{schema.Name, t.Name, "BASE TABLE", t.Comment}
	}), "SCHEMA_NAME", "TABLE_NAME", "TABLE_TYPE", "COMMENT"), nil
}

func occupied(s *session, c call) (result, error) {
	rows := [][]any{{"INFORMATION_SCHEMA"}} // it lists its own views
	for _, schema := range s.Catalog().Schemas {
		if len(s.Tables(schema)) > 0 || (!slices.Contains(c.Texts(1), schema.Name) && schema.Comment != c.Text(2)) {
			rows = append(rows, []any{schema.Name})
		}
	}
	return standin.Listing(rows, "SCHEMA_NAME"), nil
}
