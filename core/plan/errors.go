package plan

import (
	"strings"

	"spile/core/model"
)

// Blame puts the table's name before each of the errors that err joins.
func (t *Table) Blame(err error) error { return tableError{t.Ref(), err} }

type tableError struct {
	ref model.Ref
	err error
}

func (e tableError) Unwrap() error { return e.err }

func (e tableError) Error() string {
	prefix := e.ref.String() + ": "
	return prefix + strings.ReplaceAll(e.err.Error(), "\n", "\n"+prefix)
}

// TablesIn returns the names of the tables that err, or an error it joins, is about.
func TablesIn(err error) map[string]bool {
	names := map[string]bool{}
	for queue := []error{err}; len(queue) > 0; queue = queue[1:] {
		switch e := queue[0].(type) { //nolint:errorlint // errors.As finds only the first
		case tableError:
			names[e.ref.Name] = true
		case interface{ Unwrap() []error }:
			queue = append(queue, e.Unwrap()...)
		}
	}
	return names
}

// Lines returns the lines of an error, which may be nil.
func Lines(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), "\n")
}
