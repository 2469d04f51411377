package snowflaketest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"spile/dest/sqldest/standin"
)

// cast is an item of COPY's query. A field of a file keeps its letter case.
const cast = `\$1:\w+::(?:FLOAT|VARCHAR(?:::` + typeName + `)?)|TO_BINARY\(\$1:\w+::VARCHAR, ` + standin.Literal + `\)`

var castParts = regexp.MustCompile(`(TO_BINARY\()?\$1:(\w+)::(?:VARCHAR::)?(\w+(?:\([\d,]+\))?)(?:, (` + standin.Literal + `))?`)

func (s *Server) stageForms() []standin.Form {
	return []standin.Form{
		ddl("CREATE TEMPORARY STAGE <table>", func(session *session, c call) error {
			if _, err := session.Schema(c.Place(1).Schema); err != nil {
				return err
			}
			folder, err := os.MkdirTemp(s.dir, "stage")
			session.Stages[c.Place(1)] = folder
			return err
		}),
		ddl("DROP STAGE IF EXISTS <table>", func(session *session, c call) error {
			defer delete(session.Stages, c.Place(1))
			return os.RemoveAll(session.Stages[c.Place(1)])
		}),
		putForm, copyForm,
	}
}

func stageFolder(s *session, stage standin.Place, path string) (string, error) {
	root, ok := s.Stages[stage]
	if !ok {
		return "", standin.Refuse(standin.Missing, "the stage %s does not exist", stage.Name)
	}
	return filepath.Join(root, path), os.MkdirAll(filepath.Join(root, path), 0o777)
}

var putForm = standin.NewForm(`PUT <text> @<table>/«(\w+)»/ AUTO_COMPRESS = FALSE`, func(s *session, c call) (result, error) {
	source, ok := strings.CutPrefix(c.Text(1), "file://")
	if !ok {
		return result{}, standin.Refuse(standin.Syntax, "%s is not a file", source)
	}
	folder, err := stageFolder(s, c.Place(2), c.Groups[3])
	return result{Rows: [][]any{{transfer{source, folder}}}}, err
})

var copyForm = standin.NewForm("COPY INTO <table> FROM (SELECT «("+standin.Several(cast)+`)» FROM @<table>/«(\w+)»/) `+
	`FILE_FORMAT = (TYPE = PARQUET«( NULL_IF = \(\))?» TRIM_SPACE = FALSE) ON_ERROR = ABORT_STATEMENT PURGE = TRUE`, copyInto)

// copyInto loads nothing from an empty folder, and does not say so.
func copyInto(s *session, c call) (result, error) {
	t, err := s.Table(c.Place(1))
	if err != nil {
		return result{}, err
	}
	folder, err := stageFolder(s, c.Place(3), c.Groups[4])
	if err != nil {
		return result{}, err
	}
	files, err := os.ReadDir(folder)
	var items []string
	for _, parts := range castParts.FindAllStringSubmatch(c.Groups[2], -1) {
		items = append(items, convert(c, parts))
	}
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		pattern := strings.NewReplacer("'", "''", "[", "[[]").Replace(path)
		err = errors.Join(err, s.Exec(fmt.Sprintf("INSERT INTO %s SELECT %s FROM read_parquet('%s', hive_partitioning = false)",
			t.ID, strings.Join(items, ", "), pattern)), os.Remove(path))
	}
	if err != nil {
		return result{}, err
	}
	return result{}, s.CheckLength(t, t.Columns...)
}

// convert spells a cast for DuckDB.
func convert(c call, parts []string) string {
	field, to := parts[2], strings.NewReplacer("NUMBER", "DECIMAL", "FLOAT", "DOUBLE").Replace(parts[3])
	if c.Groups[5] == "" && to != "DOUBLE" {
		field = `nullif(` + field + `, '\N')` // the default of NULL_IF
	}
	switch {
	case parts[1] != "" && c.Unquote(parts[4])[0] == "HEX":
		return "unhex(" + field + ")"
	case strings.HasPrefix(to, "TIME"):
		return fmt.Sprintf("CASE WHEN %s >= '24' THEN error('the time is not recognized') ELSE epoch_us(%[1]s::TIME) * 1000 END", field)
	}
	return field + "::" + to
}
