package duckdb_test

import (
	"errors"
	"os"
	"testing"

	"spile/core/duck"
	"spile/dest/duckdb"
)

func (f fixture) read(ending string) []byte {
	content, err := os.ReadFile(f.path() + ending)
	must(f.t, err)
	return content
}

func (f fixture) put(ending string, content []byte) {
	must(f.t, os.WriteFile(f.path()+ending, content, 0o666))
}

func (f fixture) undo() []byte {
	db, err := duck.Open(f.t.TempDir())
	must(f.t, err)
	must(f.t, errors.Join(duckdb.PrepareUndo(f.t.Context(), db, f.path()), db.Close()))
	return f.read(".undo")
}

// torn returns the file as if each block of a checkpoint had been cut off after its first page.
func torn(before, after []byte) []byte {
	const header, block, page = 12 << 10, 64 << 10, 4 << 10
	file := append([]byte(nil), before...)
	for at := header; at < min(len(before), len(after)); at += block {
		copy(file[at:at+page], after[at:])
	}
	return file
}

func TestHalfWrittenCheckpointIsMended(t *testing.T) {
	f := published(t)
	before, undo := f.read(""), f.undo()
	must(t, f.publish(f.group("2", "1")))
	f.wantFiles("demo.duckdb")

	f.put("", torn(before, f.read("")))
	_, err := f.Inspect(t.Context(), at, []string{"T"})
	wantError(t, err, nil, "checksum")

	f.put(".undo", undo)
	if stored, _ := f.stored(); stored.Rows != 1 || stored.Mark.RunID != "1" {
		t.Errorf("got %+v", stored)
	}
	must(t, f.publish(f.group("2", "1")))
	f.wantFiles("demo.duckdb")
}

func TestUndoOfAFinishedCheckpointIsNotUsed(t *testing.T) {
	f := published(t)
	undo := f.undo()
	must(t, f.publish(f.group("2", "1")))
	f.put(".undo", undo)
	if stored, _ := f.stored(); stored.Rows != 2 || stored.Mark.RunID != "2" {
		t.Errorf("got %+v", stored)
	}

	// Damage of another kind must not be covered with old blocks.
	damaged := f.read("")
	damaged[12<<10]++
	f.put("", damaged)
	_, err := f.Inspect(t.Context(), at, []string{"T"})
	wantError(t, err, nil, "checksum")
}
