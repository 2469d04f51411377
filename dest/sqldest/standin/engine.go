// Package standin is what the stand-ins for SQL servers share. It knows a few
// forms of statement, keeps a catalog, and leaves the rows to DuckDB. It shares
// no code with the clients.
package standin

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // holds the rows

	"spile/dest/desttest"
)

// Rules is how one server differs from another.
type Rules struct {
	Lexer Lexer
	// ExactNames is set where the letter case of quoted names counts.
	ExactNames bool
	// Abandon, if set, is the idle time after which a transaction that blocks
	// another is rolled back.
	Abandon time.Duration
	// Forms lists every statement that the server knows.
	Forms []Form
	// Rewrite turns the server's words in a query into DuckDB's.
	Rewrite *strings.Replacer
}

// Engine holds a server's databases. It runs one statement at a time.
type Engine struct {
	rules Rules
	rows  *sql.DB

	mu        sync.Mutex
	databases map[string]*Database
	sessions  map[*Session]bool
	lastID    int

	watch      sync.Mutex // guards the rest
	statements []string
	unknown    []error
	hook       func(statement string)
	countdown  int
	fault      desttest.Fault
}

// New returns an engine without databases.
func New(rules Rules) (*Engine, error) {
	rows, err := sql.Open("duckdb", "?threads=1&memory_limit=1GB&temp_directory=&default_null_order=nulls_first&autoinstall_known_extensions=false&autoload_known_extensions=false")
	if err != nil {
		return nil, err
	}
	// Choosing a plan would take longer than running it.
	if _, err := rows.Exec(`SET disabled_optimizers = 'join_order,statistics_propagation,compressed_materialization,late_materialization';
		CREATE MACRO to_varchar(x) AS regexp_replace(x::VARCHAR, '^(-?)\.', '\10.')`); err != nil {
		return nil, errors.Join(err, rows.Close())
	}
	return &Engine{rules: rules, rows: rows, databases: map[string]*Database{}, sessions: map[*Session]bool{}}, nil
}

// Close reports every statement that had no known form.
func (e *Engine) Close() error {
	for _, s := range e.open() {
		s.End()
	}
	e.watch.Lock()
	defer e.watch.Unlock()
	return errors.Join(append(e.unknown, e.rows.Close())...)
}

func (e *Engine) open() (sessions []*Session) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for s := range e.sessions {
		sessions = append(sessions, s)
	}
	return sessions
}

// Complain makes Close fail.
func (e *Engine) Complain(err error) {
	e.watch.Lock()
	defer e.watch.Unlock()
	e.unknown = append(e.unknown, err)
}

// Controls is what a test may do with a stand-in.
type Controls interface {
	// Fail is [desttest.Instance.Fail], with statements as the steps.
	Fail(n int, fault desttest.Fault) (mend func() (reached bool))
	// Before has hook called before each statement. It may block, be a client
	// itself, or call Fail with 1 for that statement.
	Before(hook func(statement string))
	// Statements returns all that were received.
	Statements() []string
	// Table returns a table as last committed.
	Table(database, schema, name string) (Table, bool)
	// Schemas lists those of a database, and is nil if there is none.
	Schemas(database string) []string
	// Temporaries counts the temporary tables and stages of all sessions.
	Temporaries() int
}

// Fail implements [Controls].
func (e *Engine) Fail(n int, fault desttest.Fault) func() bool {
	e.watch.Lock()
	defer e.watch.Unlock()
	e.countdown, e.fault = n, fault
	return func() bool {
		e.watch.Lock()
		defer e.watch.Unlock()
		reached := e.countdown == 0
		e.countdown = 0
		return reached
	}
}

// Before implements [Controls].
func (e *Engine) Before(hook func(string)) {
	e.watch.Lock()
	defer e.watch.Unlock()
	e.hook = hook
}

// Statements implements [Controls].
func (e *Engine) Statements() []string {
	e.watch.Lock()
	defer e.watch.Unlock()
	return slices.Clone(e.statements)
}

// Receive records a statement, unless it is empty as for bulk data, and returns
// the fault that is due, if any.
func (e *Engine) Receive(statement string) (fault desttest.Fault) {
	e.watch.Lock()
	if statement != "" {
		e.statements = append(e.statements, statement)
	}
	hook := e.hook
	e.watch.Unlock()
	if hook != nil {
		hook(statement)
	}
	e.watch.Lock()
	defer e.watch.Unlock()
	if e.countdown == 1 {
		fault = e.fault
	}
	e.countdown = max(e.countdown-1, 0)
	return fault
}

// Table implements [Controls].
func (e *Engine) Table(database, schema, name string) (Table, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if d := e.databases[e.fold(database)]; d != nil {
		if t := d.catalog.Tables[e.place(schema, name)]; t != nil {
			return *t, true
		}
	}
	return Table{}, false
}

// Schemas implements [Controls].
func (e *Engine) Schemas(database string) (names []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if d := e.databases[e.fold(database)]; d != nil {
		for _, schema := range d.catalog.Schemas {
			names = append(names, schema.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Temporaries implements [Controls].
func (e *Engine) Temporaries() (n int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for s := range e.sessions {
		n += len(s.temporary) + len(s.Stages)
	}
	return n
}

func (e *Engine) fold(name string) string {
	if e.rules.ExactNames {
		return name
	}
	return strings.ToUpper(name)
}

func (e *Engine) place(schema, name string) Place { return Place{e.fold(schema), e.fold(name)} }

func (e *Engine) newID(prefix string) string {
	e.lastID++
	return fmt.Sprint(prefix, e.lastID)
}

// Problem is a kind of error, which each server gives a number of its own.
type Problem int

// The problems. Any other error is one with the data.
const (
	Syntax Problem = iota + 1
	Missing
	Exists
	DatabaseExists
	InUse
	Locked
	TooLong
	Depended
	Ended
)

// Error is a server's refusal.
type Error struct {
	Problem Problem
	Message string
}

func (e Error) Error() string { return e.Message }

// Refuse returns an [Error].
func Refuse(problem Problem, format string, args ...any) error {
	return Error{problem, fmt.Sprintf(format, args...)}
}

// ProblemOf returns 0 for an error with the data.
func ProblemOf(err error) Problem {
	refusal, _ := errors.AsType[Error](err)
	return refusal.Problem
}
