package snowflake

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spile/core/data"
	"spile/core/spool"
	"spile/dest/sqldest"
)

// Stage implements [sqldest.Database] by PUT and COPY.
//
// It does not send the spool's own files. Its files have plain names for their
// columns, and all values but floats as text that COPY casts, so that no value
// depends on how Snowflake reads Parquet's types.
func (db *database) Stage(ctx context.Context, load sqldest.Load) (sqldest.Table, error) {
	d := dialect{}
	table := sqldest.Table{Schema: sqldest.BookOf(d).Format.Schema, Name: load.Name}
	if db.stage == "" {
		db.stage = sqldest.Table{Schema: table.Schema, Name: "SPILE_" + rand.Text()}.Spell(d)
		db.litter = append(db.litter, "DROP STAGE IF EXISTS "+db.stage)
		if err := db.link.Exec(ctx, "CREATE TEMPORARY STAGE "+db.stage); err != nil {
			return table, err
		}
	}
	db.litter = append(db.litter, "DROP TABLE IF EXISTS "+table.Spell(d))
	if err := db.link.Exec(ctx, "CREATE TEMPORARY TABLE "+table.Spell(d)+" ("+sqldest.List(load.Columns, define)+")"); err != nil {
		return table, err
	}
	up := newUpload(db.link, load, "@"+db.stage+"/"+load.Name+"/")
	if err := up.send(ctx); err != nil {
		return table, err
	}
	return table, db.link.Exec(ctx, fmt.Sprintf("COPY INTO %s FROM (SELECT %s FROM %s) "+
		"FILE_FORMAT = (TYPE = PARQUET NULL_IF = () TRIM_SPACE = FALSE) ON_ERROR = ABORT_STATEMENT PURGE = TRUE",
		table.Spell(d), sqldest.List(load.Columns, cast), up.folder))
}

func cast(c sqldest.Column) string {
	field := "$1:" + c.Name
	switch c.Type.Kind {
	case data.Float:
		return field + "::FLOAT"
	case data.Text:
		return field + "::VARCHAR"
	case data.Binary:
		return "TO_BINARY(" + field + "::VARCHAR, 'HEX')"
	}
	return field + "::VARCHAR::" + spellType(c.Type)
}

// fileCells makes files of some tens of megabytes, which Snowflake loads side by side.
const fileCells = 20 << 20

// upload writes one file at a time, and removes it once it is sent.
type upload struct {
	link   sqldest.Link
	load   sqldest.Load
	folder string
	schema data.Schema

	file    *os.File
	encoder *spool.Encoder
	cells   int
}

func newUpload(link sqldest.Link, load sqldest.Load, folder string) *upload {
	up := &upload{link: link, load: load, folder: folder}
	for _, c := range load.Columns {
		kind := data.Text
		if c.Type.Kind == data.Float {
			kind = data.Float
		}
		up.schema = append(up.schema, data.Column{Name: c.Name, Kind: kind})
	}
	return up
}

func (up *upload) send(ctx context.Context) error {
	err := up.load.Read(func(batch data.Batch) error {
		if err := up.write(batch); err != nil || up.cells < fileCells {
			return err
		}
		return up.put(ctx)
	})
	switch {
	case up.file == nil:
		return err
	case err != nil:
		return errors.Join(err, up.file.Close())
	}
	return up.put(ctx)
}

func (up *upload) write(batch data.Batch) (err error) {
	if up.file == nil {
		if up.file, err = os.Create(filepath.Join(up.load.Dir, rand.Text()+".parquet")); err != nil {
			return err
		}
		if up.encoder, err = spool.NewEncoder(up.file, up.schema); err != nil {
			return err
		}
	}
	vectors := slices.Clone(batch.Vectors)
	for c, column := range up.load.Columns {
		if kind := column.Type.Kind; kind == data.Date || kind == data.Time {
			vectors[c] = asISO(kind, vectors[c])
		}
	}
	up.cells += batch.Len() * len(vectors)
	return up.encoder.Write(data.Batch{Schema: up.schema, Vectors: vectors})
}

func asISO(kind data.Kind, vector []data.Value) []data.Value {
	spelt := make([]data.Value, len(vector))
	for i, v := range vector {
		switch {
		case v == data.Null:
			spelt[i] = v
		case kind == data.Time:
			spelt[i] = data.Value(sqldest.Clock(v, timeDecimals))
		default:
			spelt[i] = data.Value(data.Column{Kind: kind}.Display(v))
		}
	}
	return spelt
}

// The driver takes every path for a pattern.
var patternEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", `\`, `\\`)

func (up *upload) put(ctx context.Context) error {
	file, encoder := up.file, up.encoder
	up.file, up.encoder, up.cells = nil, nil, 0
	if err := errors.Join(encoder.Close(), file.Close()); err != nil {
		return err
	}
	source := literal("file://" + patternEscaper.Replace(filepath.ToSlash(file.Name())))
	if err := up.link.Exec(ctx, "PUT "+source+" "+up.folder+" AUTO_COMPRESS = FALSE"); err != nil {
		return err
	}
	return os.Remove(file.Name())
}
