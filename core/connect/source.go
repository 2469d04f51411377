// Package connect holds the interfaces behind which sources and destinations
// stand, and the tables of settings with which they are opened.
package connect

import (
	"context"
	"errors"

	"spile/core/data"
)

// Source is an SAP system. It is safe for concurrent use, logs on at its
// first call, and never retries a refused logon.
type Source interface {
	// Identity logs on and says which system answered.
	Identity(ctx context.Context) (Identity, error)
	// Search lists at most limit tables, without their columns, whose name or
	// description contains pattern. With * or % in it, pattern must match whole.
	Search(ctx context.Context, pattern string, limit int) ([]data.Table, error)
	// Describe returns a table with its columns, or an error that wraps ErrNoTable.
	Describe(ctx context.Context, table string) (data.Table, error)
	// Prepare cuts a query into calls. It reads no business data, and refuses
	// a query that the system cannot answer exactly.
	Prepare(ctx context.Context, query Query) (Reader, error)
	Close() error
}

// Identity tells one system from another.
type Identity struct {
	// SystemID is empty if the system does not tell it.
	SystemID string `json:"system_id"`
	Client   string `json:"client"`
	User     string `json:"user"`
	Release  string `json:"release,omitempty"`
}

// Conflicts reports whether two identities are known to hold different data.
func (id Identity) Conflicts(other Identity) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(id.SystemID, other.SystemID) || differ(id.Client, other.Client)
}

// Query asks for the rows of a table that meet all conditions and dependencies.
type Query struct {
	Table data.Table
	// Columns holds the key and every column of Conditions and Dependencies.
	Columns      data.Schema
	Conditions   []data.Condition
	Dependencies []data.Dependency
	// Track subscribes to the table's changes, or with Token reads those since
	// the read that gave that token. Such a query has one part, which each page
	// continues, and its last page has the next token.
	Track bool
	Token string
	// PageRows, if set, asks for smaller pages, where few rows are wanted.
	PageRows int
}

// Reader reads one query. It delivers every row that the query asks for, and
// more where the system cannot be asked exactly: the caller narrows them with
// a [data.Sieve]. Two parts may then deliver the same row.
type Reader interface {
	Explain() Explanation
	// Parts returns the starts of parts that can be read side by side. There
	// are none if no row can match.
	Parts() []Cursor
	// Read reads one page of a part. spare is the number of idle slots, for
	// which the reader may split what is left. It is safe for concurrent use.
	// All pages of a reader are read under one ctx, whose end frees whatever
	// the reader holds between them.
	Read(ctx context.Context, part Cursor, spare int) (Page, error)
}

// Cursor is the unread rest of a part. Any reader of the same query can go on
// from it, also in a later run, unless its page is Fleeting.
type Cursor string

// Page is some rows, perhaps none, and the parts that are left after them.
type Page struct {
	Rows data.Batch
	Rest []Cursor
	// Fleeting is set where only this reader can go on from Rest. No other
	// reader then gives the same cursors.
	Fleeting bool
	// Deleted holds the key columns of rows that are gone, where a query has a
	// token. Rows are whole even then. A page has each key once, in Rows or in
	// Deleted, and a later page stands over an earlier one.
	Deleted data.Batch
	// Token is opaque. It may be missing even from the last page.
	Token    string
	Warnings []string
}

// Explanation tells people how a query will be read.
type Explanation struct {
	// Where is the condition sent to the system, or the first of several.
	Where string `json:"where"`
	// Widened names the fields whose conditions the system cannot be given
	// exactly, and which are left to the client.
	Widened  []string `json:"widened,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Errors of sources that callers tell apart.
var (
	ErrNoTable      = errors.New("no such table")
	ErrLogonRefused = errors.New("logon refused")
	ErrUnreachable  = errors.New("cannot reach the system")
	// ErrPassing marks a fault that may be gone at the next try.
	ErrPassing = errors.New("passing fault")
	// ErrTokenExpired means that only a read from the start can go on.
	ErrTokenExpired = errors.New("SAP no longer accepts the delta token")
)

// Slots limits the calls that one system serves at once.
type Slots interface {
	// Acquire waits for a free slot and returns the function that frees it.
	Acquire(ctx context.Context) (release func() error, err error)
}
