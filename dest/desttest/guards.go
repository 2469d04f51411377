package desttest

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"spile/core/connect"
	"spile/core/data"
)

func testInspect(_ *testing.T, h *harness) {
	columns := slices.Clone(items)
	columns[2].Currency, columns[2].Type = data.FieldRef{Table: "HEAD", Field: "CURRENCY"}, "CURR"
	group := h.group(h.write("T", connect.Merge, columns, earlier))
	_, err := h.try(group)
	h.must(err)
	want := connect.Stored{Mark: group.Mark, Source: group.Tables[0].Source, Columns: columns, Rows: 3}
	h.equal("tables", map[string]connect.Stored{"t": want}, h.inspect("t", "MISSING"))
}

func testSchemasAreApart(_ *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier))
	other := h.inSchema(h.At.Schema + "_OTHER")
	other.equal("tables", 0, len(other.inspect("T")))
	other.publish(other.write("T", connect.Merge, items, later))
	other.holds("T", later)
	h.holds("T", earlier)
}

func testNoDatabase(t *testing.T, h *harness) {
	if h.subject.OneDatabase {
		t.Skip("the destination is one database")
	}
	group := h.group(h.write("T", connect.Merge, items, earlier))
	group.CreateDatabase = false
	_, err := h.try(group)
	h.wantError(err, connect.ErrNoDatabase)
	h.must(h.Destination.Drop(t.Context(), h.At, owner, []string{"T"}))
	_, err = h.Destination.Inspect(t.Context(), h.At, []string{"T"})
	h.wantError(err, connect.ErrNoDatabase)

	h.publish(h.write("FIRST", connect.Layout, items, nil))
	_, err = h.try(group)
	h.must(err)
	h.holds("T", earlier)
}

func testMoved(_ *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier))
	for _, c := range []struct{ table, expect string }{{"T", ""}, {"T", "another run"}, {"GONE", h.last["T"]}} {
		w := h.write(c.table, connect.Replace, items, later)
		w.Expect = c.expect
		h.refusesWith(connect.ErrMoved, w)
	}
	h.holds("T", earlier)
	h.equal("tables", 0, len(h.inspect("GONE")))
}

func testAnotherOwner(t *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier))
	for _, other := range []connect.Owner{{Task: "other", System: owner.System}, {Task: owner.Task, System: "QAS"}} {
		group := h.group(h.write("T", connect.Replace, items, later))
		group.Mark.Owner = other
		_, err := h.try(group)
		h.wantError(err, connect.ErrForeign)
		h.wantError(h.Destination.Drop(t.Context(), h.At, other, []string{"T"}), connect.ErrForeign)
	}
	h.holds("T", earlier)
}

func testForeignTable(t *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier))
	h.must(h.MakeForeign("THEIRS"))
	h.refusesWith(connect.ErrForeign, h.write("THEIRS", connect.Replace, items, later))
	h.wantError(h.Destination.Drop(t.Context(), h.At, owner, []string{"T", "THEIRS"}), connect.ErrForeign)
	h.equal("tables", map[string]connect.Stored{"THEIRS": {}}, h.inspect("THEIRS"))
	h.holds("T", earlier)
}

func testRepeatedPublish(_ *testing.T, h *harness) {
	h.publish(h.write("T", connect.Append, items, earlier))
	group := h.group(h.write("T", connect.Append, items, later), h.write("U", connect.Append, items, later))
	first, err := h.try(group)
	h.must(err)
	h.must(os.Remove(group.Tables[0].Files[0])) // there is nothing left to read
	second, err := h.try(group)
	h.must(err)
	h.equal("outcomes", []connect.Outcome{{Written: 2, Repeated: 1, Rows: 5}, {Written: 2, Rows: 2}}, first)
	h.equal("repeated outcomes", first, second)
	h.holds("T", slices.Concat(earlier, later))
	h.holds("U", later)
}

func testAtomicGroup(_ *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier), h.write("U", connect.Merge, items, earlier))
	wider := slices.Concat(items, data.Schema{{Name: "MORE", Kind: data.Text, Length: 1}})
	broken := h.write("LAST", connect.Merge, items, later)
	h.must(os.Remove(broken.Files[0]))
	h.refuses(
		h.write("T", connect.Replace, items, later), h.write("U", connect.Merge, wider, rows{{"A", "1", "new", "x"}}),
		h.write("NEW", connect.Merge, items, later), broken,
	)
	h.holds("T", earlier)
	h.holds("U", earlier)
	h.equal("tables", 0, len(h.inspect("NEW", "LAST")))
}

func testDamagedSpool(_ *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier))
	short := h.write("T", connect.Replace, items, later)
	h.must(os.Truncate(short.Files[0], 100))
	h.refuses(short)

	rounded := h.write("T", connect.Replace, measures(1, 3, 13, 3), rows{{"a", "1", "0.125"}})
	rounded.Columns = measures(1, 3, 13, 2)
	h.refuses(rounded)

	unspared := h.write("T", connect.Merge, items, nil)
	unspared.Deletion = &connect.Deletion{
		Columns: items[:1], Files: h.files(items[:1], rows{{"A"}}),
		Spare: append(h.files(items.Keys(), rows{{"A", "1"}}), h.spool+"/missing.parquet"),
	}
	h.refuses(unspared)
	h.holds("T", earlier)
}

func testCancelled(t *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := h.Destination.Publish(ctx, h.group(h.write("T", connect.Replace, items, later)))
	h.wantError(err, context.Canceled)
	_, err = h.Destination.Inspect(ctx, h.At, []string{"T"})
	h.wantError(err, context.Canceled)
	h.wantError(h.Destination.Drop(ctx, h.At, owner, []string{"T"}), context.Canceled)
	h.holds("T", earlier)
}

func testSideBySide(t *testing.T, h *harness) {
	var publishes errgroup.Group
	for i := range 4 {
		table := fmt.Sprint("T", i)
		group := h.group(h.write(table, connect.Merge, items, earlier))
		h.last[table] = group.Mark.RunID
		publishes.Go(func() error {
			_, err := h.Destination.Publish(t.Context(), group)
			return err
		})
	}
	h.must(publishes.Wait())
	for table := range h.last {
		h.holds(table, earlier)
	}
}

func testDrop(t *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, items, earlier), h.write("U", connect.Merge, items, earlier))
	h.must(h.Destination.Drop(t.Context(), h.At, owner, []string{"t", "MISSING"}))
	h.equal("tables", 0, len(h.inspect("T")))
	h.holds("U", earlier)
	delete(h.last, "T")
	h.publish(h.write("T", connect.Append, items, later))
	h.holds("T", later)
}

func testRetire(t *testing.T, h *harness) {
	h.must(h.Destination.Retire(t.Context(), h.At, owner, true))
	h.publish(h.write("T", connect.Merge, items, earlier), h.write("U", connect.Merge, items, earlier))
	neighbour := h.inSchema(h.At.Schema + "_OTHER")
	neighbour.publish(neighbour.write("T", connect.Merge, items, later))
	others := h.group(h.write("OTHERS", connect.Merge, items, later))
	others.Mark.Owner.Task = "other"
	_, err := h.try(others)
	h.must(err)
	h.must(h.MakeForeign("THEIRS"))

	for range 2 {
		h.must(h.Destination.Retire(t.Context(), h.At, owner, true))
		h.equal("the owner's tables", 0, len(h.inspect("T", "U")))
		h.equal("the foreign table", 1, len(h.inspect("THEIRS")))
		h.holds("OTHERS", later)
		neighbour.holds("T", later)
	}
}

func testRetireDatabase(t *testing.T, h *harness) {
	if h.subject.OneDatabase {
		t.Skip("the destination is one database")
	}
	h.publish(h.write("T", connect.Merge, items, earlier))
	h.must(h.Destination.Retire(t.Context(), h.At, owner, false))
	h.equal("tables", 0, len(h.inspect("T")))

	first, second := h.inSchema(h.At.Schema), h.inSchema(h.At.Schema+"_OTHER")
	first.publish(first.write("T", connect.Merge, items, earlier))
	second.publish(second.write("T", connect.Merge, items, later))
	h.must(h.Destination.Retire(t.Context(), first.At, owner, true))
	second.holds("T", later)
	h.must(h.Destination.Retire(t.Context(), second.At, owner, true))
	_, err := h.Destination.Inspect(t.Context(), h.At, []string{"T"})
	h.wantError(err, connect.ErrNoDatabase)
}
