package mirror_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/onelake"
)

// replicator is a model of what Fabric makes of a landing zone, after Microsoft's
// description. Where that is silent it takes the harder reading: a delete removes
// one row, and an upsert must not meet two.
type replicator struct {
	store onelake.Store
	zone  string
}

// mirrored is a table in the mirrored database. Rows lie under their keys.
type mirrored struct {
	keys  []string
	types map[string]string
	rows  map[string][]map[string]data.Value
}

var notInColumn = regexp.MustCompile(`[ ,;{}()=]`)

// validName is what Fabric takes as a table's name.
var validName = regexp.MustCompile(`^[\pL\d][\pL\d_]*$`)

func (r replicator) find(ctx context.Context, at connect.Location, table string) (string, error) {
	dir := r.zone
	if table = onelake.SafeName(table); !validName.MatchString(table) {
		return "", fmt.Errorf("%q cannot be the name of a table", table)
	}
	for _, name := range []string{at.Schema + ".schema", table} {
		entries, err := r.store.List(ctx, dir)
		entries = slices.DeleteFunc(entries, func(e onelake.Entry) bool { return !strings.EqualFold(e.Name, name) })
		if err != nil || len(entries) != 1 {
			return "", errors.Join(err, fmt.Errorf("%s has %d folders %s", dir, len(entries), name))
		}
		dir = path.Join(dir, entries[0].Name)
	}
	return dir, nil
}

// files returns the paths of a table's files in order, and refuses a gap.
func (r replicator) files(ctx context.Context, dir string) ([]string, error) {
	var files []string
	for _, folder := range []string{dir, dir + "/_ProcessedFiles", dir + "/_FilesReadyToDelete"} {
		entries, err := r.store.List(ctx, folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name, "_") {
				files = append(files, folder+"/"+entry.Name)
			}
		}
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Compare(path.Base(a), path.Base(b)) })
	for i, file := range files {
		if path.Base(file) != fmt.Sprintf("%020d.parquet", i+1) {
			return nil, fmt.Errorf("%s is not file %d", file, i+1)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no file", dir)
	}
	return files, nil
}

func (r replicator) replicate(ctx context.Context, dir string) (*mirrored, error) {
	var metadata struct {
		KeyColumns []string `json:"keyColumns"`
	}
	content, err := onelake.ReadAll(ctx, r.store, dir+"/_metadata.json")
	if err = errors.Join(err, json.Unmarshal(content, &metadata)); err != nil {
		return nil, err
	}
	table := &mirrored{keys: metadata.KeyColumns, types: map[string]string{}, rows: map[string][]map[string]data.Value{}}
	files, err := r.files(ctx, dir)
	for i, file := range files {
		content, err := onelake.ReadAll(ctx, r.store, file)
		if err = errors.Join(err, table.apply(content)); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		// On a real service, Fabric does that.
		if local := r.store.Local(file); local != "" && path.Dir(file) == dir && i < len(files)-1 {
			processed := r.store.Local(dir + "/_ProcessedFiles")
			if err := errors.Join(os.MkdirAll(processed, 0o777), os.Rename(local, processed+"/"+path.Base(file))); err != nil {
				return nil, err
			}
		}
	}
	return table, err
}

func (m *mirrored) apply(content []byte) error {
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	fields := file.Schema().Fields()
	for i, f := range fields {
		switch was, is := m.types[f.Name()], f.Type().String(); {
		case f.Name() == "__rowMarker__" && (i != len(fields)-1 || f.Type().Kind() != parquet.Int32):
			return errors.New("the marker is not the last column, or no 32-bit number")
		case strings.HasPrefix(is, "TIME"), !f.Optional(), was != "" && was != is:
			return fmt.Errorf("the column %s cannot be %s, after %q", f.Name(), is, was)
		}
		m.types[f.Name()] = f.Type().String()
	}
	reader, one := parquet.NewReader(file), make([]parquet.Row, 1)
	for range file.NumRows() {
		if n, err := reader.ReadRows(one); n != 1 {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		row := map[string]data.Value{}
		for i, f := range fields {
			row[f.Name()] = spell(f.Type(), one[0][i])
		}
		if err := m.change(row); err != nil {
			return err
		}
	}
	return reader.Close()
}

func (m *mirrored) change(row map[string]data.Value) error {
	key := ""
	for _, name := range m.keys {
		if row[name] == "" && m.types[name] == "" {
			return fmt.Errorf("there is no key column %s", name)
		}
		key += strings.ReplaceAll(string(row[name]), "\x00", "\x00\x01") + "\x00\x00"
	}
	switch marker, same := cmp.Or(row["__rowMarker__"], "0"), m.rows[key]; {
	case marker == "0":
		m.rows[key] = append(same, row)
	case len(m.keys) == 0:
		return errors.New("a table without a key takes only inserts")
	case marker == "2":
		m.rows[key] = same[min(1, len(same)):]
	case (marker == "1" || marker == "4") && len(same) < 2:
		m.rows[key] = []map[string]data.Value{row}
	default:
		return fmt.Errorf("the marker %q meets %d rows", marker, len(same))
	}
	return nil
}

func spell(typ parquet.Type, v parquet.Value) data.Value {
	switch name := typ.String(); {
	case v.IsNull():
		return data.Null
	case strings.HasPrefix(name, "DECIMAL"):
		scale, _ := strconv.Atoi(name[strings.Index(name, ",")+1 : len(name)-1])
		unscaled := big.NewInt(v.Int64())
		if v.Kind() == parquet.Int32 {
			unscaled.SetInt64(int64(v.Int32()))
		} else if v.Kind() == parquet.FixedLenByteArray {
			if unscaled.SetBytes(v.ByteArray()); v.ByteArray()[0] > 127 {
				unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(v.ByteArray()))))
			}
		}
		return data.Value(new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale))
	case name == "DATE":
		return data.Value(time.Unix(int64(v.Int32())*86400, 0).UTC().Format("20060102"))
	case v.Kind() == parquet.Double:
		return data.Value(strconv.FormatFloat(v.Double(), 'g', -1, 64))
	case v.Kind() == parquet.ByteArray && name != "STRING":
		return data.Value(fmt.Sprintf("%X", v.ByteArray()))
	}
	return data.Value(v.String())
}

// Scan implements [connect.Scanner], for keys that sort as text.
func (r replicator) Scan(ctx context.Context, scan connect.Scan, each func(data.Batch) error) error {
	dir, err := r.find(ctx, scan.At, scan.Table)
	if err != nil {
		return err
	}
	table, err := r.replicate(ctx, dir)
	if err != nil {
		return err
	}
	var rows []map[string]data.Value
	for _, key := range slices.Sorted(maps.Keys(table.rows)) {
		rows = append(rows, table.rows[key]...)
	}
	if rows = rows[min(int(scan.Offset), len(rows)):]; scan.Limit > 0 {
		rows = rows[:min(int(scan.Limit), len(rows))]
	}
	batch, names := data.NewBatch(scan.Columns, len(rows)), slices.Collect(maps.Keys(table.types))
	for c, column := range scan.Columns {
		n := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, notInColumn.ReplaceAllString(column.Name, "_")) })
		if n < 0 {
			return fmt.Errorf("there is no column %s", column.Name)
		}
		for i, row := range rows {
			v, ok := row[names[n]]
			if !ok {
				v = data.Null
			} else if column.Stored() == data.Time && len(v) == len("23:59:59") {
				v = v[:2] + v[3:5] + v[6:]
			}
			batch.Vectors[c][i] = v
		}
	}
	return each(batch)
}
