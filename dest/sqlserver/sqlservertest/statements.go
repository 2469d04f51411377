package sqlservertest

import (
	"errors"
	"slices"
	"strconv"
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
	Count: "COUNT_BIG", Selected: standin.Name, SameOrNull: `\(@ = @ OR \(@ IS NULL AND @ IS NULL\)\)`,
	Sorted: ` WITH \(TABLOCK\) ORDER BY ` + standin.Several(standin.Name+`(?: COLLATE `+binaryCollation+`)?`) +
		` OFFSET \d+ ROWS(?: FETCH NEXT [1-9]\d* ROWS ONLY)?`,
}

var rules = standin.Rules{
	Lexer:   standin.Lexer{Open: '[', Close: ']', Prefix: 'N'},
	Rewrite: strings.NewReplacer("COUNT_BIG", "count", " WITH (TABLOCK)", "", binaryCollation, "C"),
	Forms:   slices.Concat(sessionForms, catalogForms, tableForms, propertyForms, grammar.Forms()),
}

func accept(*session, call) error { return nil }

var sessionForms = []standin.Form{
	standin.Command("SET «(?:XACT_ABORT, ANSI_WARNINGS ON|NOCOUNT OFF|IMPLICIT_TRANSACTIONS OFF|FMTONLY ON|FMTONLY OFF)»", accept),
	standin.Command("SET LOCK_TIMEOUT <number>", func(s *session, c call) error {
		milliseconds, err := strconv.ParseInt(c.Groups[1], 10, 32)
		s.LockWait = time.Duration(milliseconds) * time.Millisecond
		return err
	}),
	standin.Command("BEGIN TRANSACTION", func(s *session, _ call) error {
		s.Begin()
		return nil
	}),
	standin.Command("COMMIT TRANSACTION", func(s *session, _ call) error {
		if !s.Begun() {
			return errors.New("COMMIT has no corresponding BEGIN TRANSACTION")
		}
		return s.Commit()
	}),
	// A lock that is not got fails the batch here, and not at the THROW.
	standin.Command("EXEC @got = sys.sp_getapplock @Resource = <text>, @LockMode = <text>, @LockOwner = <text>", func(s *session, c call) error {
		if c.Text(2) != "Exclusive" || c.Text(3) != "Transaction" || !s.Begun() {
			return errors.New("the stand-in has only exclusive locks of transactions")
		}
		return s.Lock()
	}),
	standin.Command("DECLARE @got int«|»IF @got < 0 THROW <number>, <text>, 1", accept),
	standin.NewForm("select * from <table> SET FMTONLY OFF", func(s *session, c call) (result, error) {
		t, err := s.Table(c.Place(1))
		if err != nil {
			return result{}, err
		}
		return result{Columns: t.Columns}, nil
	}),
	// The result tells the connection which table the rows are for.
	standin.NewForm("INSERT BULK <table> («"+standin.Several(standin.Name+` \w+(?:\((?:max|\d+|\d+, \d+)\))?`)+"») WITH (KEEP_NULLS,TABLOCK)",
		func(s *session, c call) (result, error) {
			t, err := s.Table(c.Place(1))
			return result{Rows: [][]any{{t}}}, err
		}),
}

// master refuses what Azure SQL allows only outside of a database and a transaction.
func master(s *session) error {
	if s.Database != nil || s.Begun() {
		return errors.New("the statement needs a connection to master")
	}
	return nil
}

var catalogForms = []standin.Form{
	standin.NewForm("SELECT CAST(SERVERPROPERTY(<text>) AS nvarchar(128)), CAST(SERVERPROPERTY(<text>) AS int)", func(*session, call) (result, error) {
		return standin.Listing([][]any{{"16.0.1000.6", "3"}}, "", ""), nil
	}),
	standin.NewForm("SELECT name, state_desc FROM sys.databases", func(s *session, _ call) (result, error) {
		rows := [][]any{{"master", "ONLINE"}}
		for _, d := range s.Databases() {
			rows = append(rows, []any{d.Name, "ONLINE"})
		}
		return standin.Listing(rows, "name", "state_desc"), nil
	}),
	standin.Command("CREATE DATABASE <name>", func(s *session, c call) error {
		if err := master(s); err != nil {
			return err
		}
		return s.CreateDatabase(c.Text(1), "", "dbo")
	}),
	standin.Command("DROP DATABASE IF EXISTS <name>", func(s *session, c call) error {
		if err := master(s); err != nil {
			return err
		}
		return s.DropDatabase(c.Text(1), true)
	}),
	standin.Command("EXEC (<text>)", func(s *session, c call) error {
		names, ok := bracketed(c.Text(1), "CREATE SCHEMA ", 1)
		if !ok {
			return standin.Refuse(standin.Syntax, "the stand-in cannot execute %s", c.Text(1))
		}
		return s.PutSchema(standin.Schema{Name: names[0]}, false)
	}),
	standin.Command("DROP SCHEMA <name>", func(s *session, c call) error { return s.DropSchema(c.Text(1), false) }),
	standin.NewForm("SELECT s.name, o.name, p.name FROM sys.schemas AS s LEFT JOIN sys.objects AS o ON o.schema_id = s.schema_id "+
		"LEFT JOIN sys.extended_properties AS p ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = <text> "+
		"WHERE s.name COLLATE Latin1_General_100_CI_AS IN (<texts>)", relations),
	standin.NewForm("SELECT name FROM sys.schemas WHERE schema_id IN (SELECT schema_id FROM sys.objects WHERE is_ms_shipped = 0) "+
		"OR schema_id IN (SELECT schema_id FROM sys.types WHERE is_user_defined = 1) OR (schema_id BETWEEN 5 AND 16383 AND "+
		"schema_id NOT IN (SELECT major_id FROM sys.extended_properties WHERE class = 3 AND name = <text>))", occupied),
	standin.NewForm("SELECT name FROM sys.extended_properties WHERE class = 0 AND name = <text>", func(s *session, c call) (result, error) {
		if s.Catalog().Comment != c.Text(1) {
			return standin.Listing(nil, "name"), nil
		}
		return standin.Listing([][]any{{c.Text(1)}}, "name"), nil
	}),
	standin.ColumnsForm(listType),
}

func relations(s *session, c call) (result, error) {
	return standin.Listing(s.Relations(c.Texts(2), func(schema standin.Schema, t *standin.Table) []any {
		switch {
		case t == nil:
			return []any{schema.Name, nil, nil}
		case t.Seal != c.Text(1):
			return []any{schema.Name, t.Name, nil}
		}
		return []any{schema.Name, t.Name, t.Seal}
	}), "name", "name", "name"), nil
}

func occupied(s *session, c call) (result, error) {
	var rows [][]any
	for _, schema := range s.Catalog().Schemas {
		if len(s.Tables(schema)) > 0 || (schema.Name != "dbo" && schema.Comment != c.Text(1)) {
			rows = append(rows, []any{schema.Name})
		}
	}
	return standin.Listing(rows, "name"), nil
}
