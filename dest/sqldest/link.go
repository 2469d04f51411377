package sqldest

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
)

// Link sends statements over one connection.
type Link struct {
	Conn *sql.Conn
	// Explain turns an error of the driver into one for people, which wraps
	// [connect.ErrUnavailable] if it may pass.
	Explain func(error) error
}

// Failure explains an error of the driver, or nil. Once ctx is done, its error
// stands for the driver's report of the interruption.
func (l Link) Failure(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return l.Explain(err)
}

// Exec runs statements one after the other.
func (l Link) Exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := l.Conn.ExecContext(ctx, statement); err != nil {
			return l.Failure(ctx, err)
		}
	}
	return nil
}

// affect returns the number of rows that a statement changed.
func (l Link) affect(ctx context.Context, statement string) (int64, error) {
	result, err := l.Conn.ExecContext(ctx, statement)
	if err != nil {
		return 0, l.Failure(ctx, err)
	}
	return result.RowsAffected()
}

// Strings returns the rows of a small query as text, with "" for NULL. Given
// names, it returns only those columns.
func (l Link) Strings(ctx context.Context, query string, names ...string) ([][]string, error) {
	var table [][]string
	err := l.each(ctx, query, func(rows *sql.Rows, columns []string) error {
		cells, row := make([]sql.NullString, len(columns)), make([]string, len(columns))
		if err := rows.Scan(pointers(cells)...); err != nil {
			return err
		}
		for i, cell := range cells {
			row[i] = cell.String
		}
		row, err := pick(row, columns, names)
		table = append(table, row)
		return err
	})
	return table, err
}

func pick(row, columns, names []string) ([]string, error) {
	if len(names) == 0 {
		return row, nil
	}
	picked := make([]string, len(names))
	for i, name := range names {
		at := slices.Index(columns, name)
		if at < 0 {
			return nil, fmt.Errorf("the server's answer lacks the column %s", name)
		}
		picked[i] = row[at]
	}
	return picked, nil
}

// numbers returns the one row of a query that yields so many whole numbers.
func (l Link) numbers(ctx context.Context, query string, count int) ([]int64, error) {
	numbers := make([]int64, count)
	return numbers, l.Failure(ctx, l.Conn.QueryRowContext(ctx, query).Scan(pointers(numbers)...))
}

// each calls read for every row of a query, and returns its error unchanged.
func (l Link) each(ctx context.Context, query string, read func(rows *sql.Rows, columns []string) error) (err error) {
	rows, err := l.Conn.QueryContext(ctx, query)
	if err != nil {
		return l.Failure(ctx, err)
	}
	defer func() {
		if closing := rows.Close(); err == nil {
			err = l.Failure(ctx, closing)
		}
	}()
	columns, err := rows.Columns()
	if err != nil {
		return l.Failure(ctx, err)
	}
	for rows.Next() {
		if err := read(rows, columns); err != nil {
			return err
		}
	}
	return l.Failure(ctx, rows.Err())
}

func pointers[T any](cells []T) []any {
	targets := make([]any, len(cells))
	for i := range cells {
		targets[i] = &cells[i]
	}
	return targets
}
