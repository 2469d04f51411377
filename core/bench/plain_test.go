//go:build linux

package bench

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/duckdb/duckdb-go/v2"

	"spile/core/data"
	"spile/core/duck"
)

// plainOrder asks for pages in the way that one would first think of. That way
// is spared all that Spile does besides: finding its pages, checking keys,
// hashing, adding up, and being able to resume.
type plainOrder struct {
	URL   string
	Into  Stored
	Pages []Page
}

// plain returns the cost of a table that proved to equal the system's.
func (s *system) plain(r role, t Table, pageRows int) cost {
	into := Stored{filepath.Join(s.b.TempDir(), "plain.duckdb"), t}
	c, _ := measure(s.b, child(s.b, r, plainOrder{s.url, into, ask[[]Page](s, "Pages", pageRows)}))
	s.check(into.Path, t)
	return c
}

// fill makes the table, and appends the rows of text that read finds in each page.
func (o plainOrder) fill(read func(page Page, add func(cells []string) error) error) error {
	engine, err := duckdb.NewConnector(o.Into.Path, nil)
	if err != nil {
		return err
	}
	conn, err := engine.Connect(context.Background())
	if err != nil {
		return err
	}
	schema := o.Into.Table.schema()
	var columns []string
	for _, c := range schema {
		columns = append(columns, duck.Name(c.Name)+" "+duck.Type(c))
	}
	create := fmt.Sprintf("CREATE SCHEMA %s; CREATE TABLE %[1]s.%s (%s)", systemName, o.Into.Table.Name, strings.Join(columns, ", "))
	if _, err := conn.(driver.ExecerContext).ExecContext(context.Background(), create, nil); err != nil {
		return err
	}
	appender, err := duckdb.NewAppenderFromConn(conn, systemName, o.Into.Table.Name)
	if err != nil {
		return err
	}
	row := make([]driver.Value, len(schema))
	add := func(cells []string) (err error) {
		for i := range schema {
			if row[i], err = typed(&schema[i], cells[i]); err != nil {
				return err
			}
		}
		return appender.AppendRow(row...)
	}
	for _, page := range o.Pages {
		if err := read(page, add); err != nil {
			return err
		}
	}
	return errors.Join(appender.Close(), conn.Close(), engine.Close())
}

func typed(c *data.Column, cell string) (driver.Value, error) {
	switch {
	case c.Kind == data.Decimal:
		digits, negative := strings.CutSuffix(strings.TrimSpace(cell), "-")
		n, err := strconv.ParseInt(strings.Replace(digits, ".", "", 1), 10, 64)
		if negative {
			n = -n
		}
		return duckdb.Decimal{Width: uint8(c.Length), Scale: uint8(c.Scale), Value: big.NewInt(n)}, err
	case c.Kind == data.Date && cell == "00000000":
		return nil, nil
	case c.Kind == data.Date:
		return time.Parse(data.DateLayout, cell)
	}
	return strings.TrimRight(cell, " "), nil
}

func plainRFC(o plainOrder) error {
	connection := newConnection(o.URL)
	return o.fill(func(page Page, add func([]string) error) error {
		body, err := connection.readTable(o.Into.Table, page)
		if err != nil {
			return err
		}
		var reply struct {
			Lines  []string `xml:"Body>RFC_READ_TABLE.Response>DATA>item>WA"`
			Fields []struct {
				Offset int `xml:"OFFSET"`
				Length int `xml:"LENGTH"`
			} `xml:"Body>RFC_READ_TABLE.Response>FIELDS>item"`
		}
		if err := xml.Unmarshal(body, &reply); err != nil {
			return err
		}
		cells := make([]string, len(reply.Fields))
		for _, line := range reply.Lines {
			units := utf16.Encode([]rune(line))
			for i, f := range reply.Fields {
				cells[i] = string(utf16.Decode(units[min(f.Offset, len(units)):min(f.Offset+f.Length, len(units))]))
			}
			if err := add(cells); err != nil {
				return err
			}
		}
		return nil
	})
}

func plainOData(o plainOrder) error {
	connection, t := newConnection(o.URL), o.Into.Table
	cells := make([]string, len(t.Columns))
	return o.fill(func(page Page, add func([]string) error) error {
		filter := fmt.Sprintf("CompanyCode gt '%s' or (CompanyCode eq '%[1]s' and AccountingDocument ge '%s')", page.Company, page.Document)
		for query := fmt.Sprintf("$format=json&$top=%d&$filter=%s", page.Rows, url.PathEscape(filter)); query != ""; {
			body, err := connection.call("GET", t.Set, query, "")
			if err != nil {
				return err
			}
			var reply struct {
				D struct {
					Results []map[string]any
					Next    string `json:"__next"`
				}
			}
			if err := json.Unmarshal(body, &reply); err != nil {
				return err
			}
			for _, row := range reply.D.Results {
				for i := range t.Columns {
					cells[i], _ = row[t.Columns[i].Name].(string) // the check finds any that is not
				}
				if err := add(cells); err != nil {
					return err
				}
			}
			_, query, _ = strings.Cut(reply.D.Next, "?")
		}
		return nil
	})
}
