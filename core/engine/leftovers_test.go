package engine_test

import (
	"path/filepath"
	"testing"

	"spile/core/durable"
	"spile/sap/demo"
)

func TestRunClearsTheDraftsOfAKilledOne(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Tables: tablesOf(items("1,a"))})
	s.pkg("[tables.ZITEMS]")
	stays := map[string]bool{
		"tasks/t/.progress.json.X.tmp": false, "tasks/t/state/.sap.json.X.tmp": false, "runs/t/.1.json.X.tmp": false,
		// Others write these without the Task's lock.
		"tasks/t/.stop.json.X.tmp": true, "runs/t/.1.cited.X.tmp": true,
	}
	for name := range stays {
		s.must(durable.WriteFile(filepath.Join(s.dir, ".spile", name), nil))
	}
	s.run()
	for name, want := range stays {
		if got, err := durable.Exists(filepath.Join(s.dir, ".spile", name)); err != nil || got != want {
			t.Errorf("%s is there: %t, want %t (%v)", name, got, want, err)
		}
	}
}
