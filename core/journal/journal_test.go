package journal_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/journal"
)

var noon = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func place(i int) journal.Place {
	return journal.Place{Query: "q", Cursor: connect.Cursor(fmt.Sprint(i))}
}

func drawBatch(t *rapid.T) data.Batch {
	schema := data.Schema{{Name: "K", Kind: data.Text, Key: true}, {Name: "V", Kind: data.Decimal, Length: 9, Scale: 2}}
	batch := data.NewBatch(schema[:rapid.IntRange(0, 2).Draw(t, "columns")], rapid.IntRange(0, 5).Draw(t, "rows"))
	values := rapid.OneOf(rapid.SampledFrom([]string{"", "a", "\x00", string(data.Null)}), rapid.StringN(0, 200, -1))
	for _, vector := range batch.Vectors {
		for i := range vector {
			vector[i] = data.Value(values.Draw(t, "value"))
		}
	}
	return batch
}

// Whatever happens to the file at one byte, the pages before it come back as
// they were, none after it does, and the journal can be written on.
func TestDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	rapid.Check(t, func(t *rapid.T) {
		j := journal.New(path, journal.Basis{RunID: "r"})
		var pages []connect.Page
		var ends []int
		for i := range rapid.IntRange(1, 4).Draw(t, "pages") {
			page := connect.Page{
				Rows: drawBatch(t), Deleted: drawBatch(t), Rest: []connect.Cursor{place(i + 1).Cursor}, Token: "t", Warnings: []string{"w"},
			}
			must(t, j.Add(place(i), page, noon))
			info, err := os.Stat(path)
			must(t, err)
			pages, ends = append(pages, page), append(ends, int(info.Size()))
		}
		must(t, j.Close())
		content, err := os.ReadFile(path)
		must(t, err)
		at := len(content) - rapid.IntRange(0, len(content)).Draw(t, "bytes lost")
		if at < len(content) && rapid.Bool().Draw(t, "changed") {
			content[at] ^= byte(rapid.IntRange(1, 255).Draw(t, "bits"))
		} else {
			content = content[:at]
		}
		must(t, os.WriteFile(path, content, 0o666))

		if j, err = journal.Open(path); errors.Is(err, journal.ErrUnusable) && at < ends[0] {
			return
		}
		must(t, err)
		must(t, errors.Join(j.Add(place(9), pages[0], noon), j.Close()))
		j, err = journal.Open(path)
		must(t, err)
		defer func() { must(t, j.Close()) }()
		check := func(p journal.Place, want connect.Page, whole bool) {
			if j.Has(p) != whole {
				t.Fatalf("page %s is there: %t", p.Cursor, !whole)
			} else if whole {
				got, err := j.Get(p)
				if must(t, err); !cmp.Equal(want, got, cmpopts.EquateEmpty()) {
					t.Fatal(cmp.Diff(want, got, cmpopts.EquateEmpty()))
				}
			}
		}
		for i, page := range pages {
			check(place(i), page, ends[i] <= at)
		}
		check(place(9), pages[0], true)
	})
}

func TestFleetingPagesCountOnlyBeforeALastingOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	j := journal.New(path, journal.Basis{})
	for i, fleeting := range []bool{true, true, false, true, true} {
		must(t, j.Add(place(i), connect.Page{Rest: []connect.Cursor{place(i + 1).Cursor}, Fleeting: fleeting}, noon))
	}
	must(t, j.Close())
	j, err := journal.Open(path)
	must(t, err)
	for i, want := range []bool{true, true, true, false, false} {
		if j.Has(place(i)) != want {
			t.Errorf("page %d is there: %t", i, !want)
		}
	}
}

// Otherwise runs that keep failing at one link would keep the pages before it young.
func TestPagesThatAreReadAgainDoNotCountAsTheLast(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	j := journal.New(path, journal.Basis{})
	must(t, j.Add(place(0), connect.Page{Rest: []connect.Cursor{place(1).Cursor}}, noon))
	must(t, j.Add(place(1), connect.Page{Rest: []connect.Cursor{place(2).Cursor}, Fleeting: true}, noon.Add(time.Hour)))
	must(t, j.Close())
	j, err := journal.Open(path)
	if must(t, err); !j.Last.Equal(noon) {
		t.Errorf("the last page is of %v", j.Last)
	}
}
