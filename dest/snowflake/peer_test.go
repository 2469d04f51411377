package snowflake_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"spile/dest/sqldest/sqltest"
)

// beyondSqlglot matches the two statements for which it has no grammar.
var beyondSqlglot = regexp.MustCompile(`^SHOW (TASKS|STREAMS) IN DATABASE "\w+"$`)

// TestPeerParser has sqlglot read all that the suites send.
func TestPeerParser(t *testing.T) {
	python := os.Getenv("SPILE_PEER_PYTHON")
	if python == "" {
		t.Skip("SPILE_PEER_PYTHON does not name a Python with sqlglot")
	}
	statements := slices.DeleteFunc(sqltest.Thoroughly(t, subject), beyondSqlglot.MatchString)
	broken := []string{`SELECT "A" FROM /BIC/X`, `ALTER TABLE "T" RENAME KOLUMN "A" TO "B"`, `COPY INTO "T" FROM (SELECT $1:C1:: FROM @"S"`}
	input, err := json.Marshal(slices.Concat(statements, broken))
	must(t, err)
	cmd := exec.CommandContext(t.Context(), python, "../../.ci/peers/sql_snowflake.py")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	must(t, err)
	var refusals []struct{ Statement, Problem string }
	must(t, json.Unmarshal(output, &refusals))
	for _, r := range refusals {
		if i := slices.Index(broken, r.Statement); i >= 0 {
			broken = slices.Delete(broken, i, i+1)
		} else {
			t.Errorf("%s in %.500s", r.Problem, r.Statement)
		}
	}
	if len(broken) > 0 {
		t.Errorf("sqlglot accepts %q", broken)
	}
	t.Logf("sqlglot has read %d different statements", len(statements))
}
