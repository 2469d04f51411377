package standin

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// Table finds one.
func (s *Session) Table(at Place) (*Table, error) {
	key := s.engine.place(at.Schema, at.Name)
	if t := s.temporary[key]; t != nil {
		return t, nil
	}
	if t := s.Catalog().Tables[key]; t != nil {
		return t, nil
	}
	return nil, Refuse(Missing, "the table %s.%s does not exist", at.Schema, at.Name)
}

// Column finds one. It may be changed if the table may.
func (s *Session) Column(t *Table, name string) (*Column, error) {
	i := slices.IndexFunc(t.Columns, func(c Column) bool { return s.engine.fold(c.Name) == s.engine.fold(name) })
	if i < 0 {
		return nil, Refuse(Missing, "the table %s has no column %s", t.Name, name)
	}
	return &t.Columns[i], nil
}

// CreateTable makes an empty table.
func (s *Session) CreateTable(t Table, temporary bool) error {
	home := s.temporary
	if !temporary {
		if err := s.Lock(); err != nil {
			return err
		}
		home = s.draft.Tables
	}
	if t.Schema != "" || !temporary {
		schema, err := s.Schema(t.Schema)
		if t.Schema = schema.Name; err != nil {
			return err
		}
	}
	if _, err := s.Table(t.Place); err == nil {
		return Refuse(Exists, "there is already an object named %s", t.Name)
	}
	columns := t.Columns
	t.ID, t.Columns = s.engine.newID("t"), nil
	definitions := make([]string, len(columns))
	for i, c := range columns {
		var err error
		if definitions[i], err = s.appendColumn(&t, c); err != nil {
			return err
		}
	}
	home[s.engine.place(t.Schema, t.Name)] = &t
	return s.Exec("CREATE TABLE " + t.ID + " (" + strings.Join(definitions, ", ") + ")")
}

// appendColumn returns the column's definition for DuckDB.
func (s *Session) appendColumn(t *Table, c Column) (string, error) {
	if _, err := s.Column(t, c.Name); err == nil {
		return "", Refuse(Exists, "the table %s already has a column %s", t.Name, c.Name)
	}
	c.ID = s.engine.newID("c")
	t.Columns = append(t.Columns, c)
	return c.ID + " " + c.Type.stored(), nil
}

// DropTable removes one, if it exists.
func (s *Session) DropTable(at Place) error {
	key, home := s.engine.place(at.Schema, at.Name), s.temporary
	if home[key] == nil {
		if err := s.Lock(); err != nil {
			return err
		}
		home = s.draft.Tables
	}
	t := home[key]
	if t == nil {
		return nil
	}
	delete(home, key)
	return s.Exec("DROP TABLE " + t.ID)
}

// Alter lets change work on a copy of a table, which then takes its place.
func (s *Session) Alter(at Place, change func(*Table) error) error {
	if err := s.Lock(); err != nil {
		return err
	}
	old, err := s.Table(at)
	if err != nil {
		return err
	}
	t := *old
	t.Columns, t.Indexes = slices.Clone(t.Columns), slices.Clone(t.Indexes)
	s.draft.Tables[s.engine.place(t.Schema, t.Name)] = &t
	return change(&t)
}

// AlterColumn is Alter for one column.
func (s *Session) AlterColumn(at Place, name string, change func(*Table, *Column) error) error {
	return s.Alter(at, func(t *Table) error {
		c, err := s.Column(t, name)
		if err != nil {
			return err
		}
		return change(t, c)
	})
}

// AddColumn is for use within Alter.
func (s *Session) AddColumn(t *Table, c Column) error {
	definition, err := s.appendColumn(t, c)
	if err != nil {
		return err
	}
	return s.Exec("ALTER TABLE " + t.ID + " ADD COLUMN " + definition)
}

// Retype is for use within Alter.
func (s *Session) Retype(t *Table, c *Column, to Type) error {
	from := c.Type
	if c.Type = to; from.stored() == to.stored() {
		return nil
	}
	return s.Exec(fmt.Sprintf("ALTER TABLE %s ALTER %s TYPE %s", t.ID, c.ID, to.stored()))
}

// CheckFree refuses a column that is in an index.
func (t *Table) CheckFree(c *Column) error {
	for _, index := range t.Indexes {
		if slices.Contains(index.Columns, c.ID) {
			return Refuse(Depended, "the index %s is dependent on column %s", index.Name, c.Name)
		}
	}
	return nil
}

// DropColumn changes only the catalog, since DuckDB cannot alter a table whose
// rows the transaction has changed.
func (s *Session) DropColumn(at Place, name string) error {
	return s.AlterColumn(at, name, func(t *Table, c *Column) error {
		if len(t.Columns) == 1 {
			return Refuse(Depended, "the only column of %s cannot be dropped", t.Name)
		}
		id, err := c.ID, t.CheckFree(c)
		t.Columns = slices.DeleteFunc(t.Columns, func(other Column) bool { return other.ID == id })
		return err
	})
}

// RenameColumn refuses a name that is taken.
func (s *Session) RenameColumn(at Place, from, to string) error {
	return s.AlterColumn(at, from, func(t *Table, c *Column) error {
		if _, err := s.Column(t, to); err == nil {
			return Refuse(Exists, "the table %s already has a column %s", t.Name, to)
		}
		c.Name = to
		return nil
	})
}

// Append adds rows to a temporary table.
func (s *Session) Append(t *Table, rows [][]driver.Value) error {
	return s.conn.Raw(func(conn any) error {
		appender, err := duckdb.NewAppenderFromConn(conn.(driver.Conn), "", t.ID)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err = appender.AppendRow(row...); err != nil {
				break
			}
		}
		return errors.Join(err, appender.Close())
	})
}

// Change runs a statement of DuckDB's that counts rows.
func (s *Session) Change(statement string) (Result, error) {
	var n int64
	err := s.conn.QueryRowContext(context.Background(), statement).Scan(&n)
	return Result{Changed: &n}, err
}

// ColumnsForm is the query on INFORMATION_SCHEMA.COLUMNS. list spells a type as
// its name, collation, length, precision, scale and decimals of a second.
func ColumnsForm(list func(Type) []any) Form {
	names := []string{"TABLE_NAME", "COLUMN_NAME", "DATA_TYPE", "COLLATION_NAME", "CHARACTER_MAXIMUM_LENGTH", "NUMERIC_PRECISION", "NUMERIC_SCALE", "DATETIME_PRECISION"}
	query := "SELECT " + strings.Join(names, ", ") + " FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = <text> AND TABLE_NAME IN (<texts>)"
	return NewForm(query, func(s *Session, c Call) (Result, error) {
		result := Listing(nil, names...)
		for i := 4; i < len(names); i++ {
			result.Columns[i].Type.Base = Bigint
		}
		for _, name := range c.Texts(2) {
			if t := s.Catalog().Tables[s.engine.place(c.Text(1), name)]; t != nil {
				for _, column := range t.Columns {
					result.Rows = append(result.Rows, append([]any{t.Name, column.Name}, list(column.Type)...))
				}
			}
		}
		return result, nil
	})
}
