package standin

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"
)

// Session is one client's connection. A statement sees what others have
// committed, and one session at a time may change a database.
type Session struct {
	engine *Engine
	conn   *sql.Conn
	// Database is nil while none is in use.
	Database *Database
	// LockWait is how long a statement waits for another session's transaction.
	LockWait time.Duration
	// Stages holds the folders of temporary stages.
	Stages map[Place]string

	temporary map[Place]*Table
	// begun is set within a transaction, and draft while the database is locked.
	begun    bool
	draft    *Catalog
	lastUsed time.Time
	ended    bool
}

// NewSession returns a session in the named database, if that is not empty.
func (e *Engine) NewSession(database string) (*Session, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := &Session{engine: e, LockWait: time.Minute, temporary: map[Place]*Table{}, Stages: map[Place]string{}}
	if database != "" {
		if err := s.Use(database); err != nil {
			return nil, err
		}
	}
	conn, err := e.rows.Conn(context.Background())
	if err == nil {
		s.conn, e.sessions[s] = conn, true
	}
	return s, err
}

// End rolls back, and removes what is temporary.
func (s *Session) End() {
	s.engine.mu.Lock()
	defer s.engine.mu.Unlock()
	s.end()
}

func (s *Session) end() {
	if s.ended {
		return
	}
	err := s.Rollback()
	for _, t := range s.temporary {
		err = errors.Join(err, s.Exec("DROP TABLE IF EXISTS "+t.ID))
	}
	if err = errors.Join(err, s.conn.Close()); err != nil {
		s.engine.Complain(fmt.Errorf("end a session: %w", err))
	}
	s.ended = true
	delete(s.engine.sessions, s)
}

// Run runs statements that are separated by semicolons, and returns the last
// one's result. An error rolls the transaction back.
func (s *Session) Run(text string) (result Result, err error) {
	shape, texts, err := s.engine.rules.Lexer.shape(text)
	if err != nil {
		return result, s.unknown(text, err)
	}
	for statement := range strings.SplitSeq(shape, "; ") {
		form, groups := s.engine.match(statement)
		if groups == nil {
			return result, s.unknown(text, fmt.Errorf("no form matches %.300s", statement))
		}
		err = s.Do(func() (err error) {
			result, err = form.run(s, Call{groups, texts})
			return err
		})
		if err != nil {
			break
		}
	}
	return result, err
}

func (e *Engine) match(statement string) (Form, []string) {
	for _, form := range e.rules.Forms {
		if groups := form.pattern.FindStringSubmatch(statement); groups != nil {
			return form, groups
		}
	}
	return Form{}, nil
}

func (s *Session) unknown(text string, cause error) error {
	s.engine.Complain(fmt.Errorf("the stand-in does not know the statement %.1000s: %w", text, cause))
	return Refuse(Syntax, "incorrect syntax: %v", cause)
}

// Do runs work as one statement. All other methods are for use within one.
func (s *Session) Do(work func() error) error {
	s.engine.mu.Lock()
	defer s.engine.mu.Unlock()
	if s.ended {
		return Refuse(Ended, "the session no longer exists")
	}
	defer func() { s.lastUsed = time.Now() }()
	if err := work(); err != nil {
		return errors.Join(err, s.Rollback())
	}
	if s.begun {
		return nil
	}
	return s.Commit()
}

// Exec runs a statement of DuckDB's.
func (s *Session) Exec(statement string) error {
	_, err := s.conn.ExecContext(context.Background(), statement)
	return err
}

// Begin starts a transaction, which holds no lock yet.
func (s *Session) Begin() { s.begun = true }

// Begun reports whether a transaction is open.
func (s *Session) Begun() bool { return s.begun }

// Lock waits until no other session is changing the database.
func (s *Session) Lock() error {
	d, e := s.Database, s.engine
	if d == nil {
		return Refuse(Missing, "no database is in use")
	}
	for deadline := time.Now().Add(s.LockWait); d.holder != nil && d.holder != s; {
		if e.rules.Abandon > 0 && time.Since(d.holder.lastUsed) > e.rules.Abandon {
			d.holder.end()
			break
		}
		if time.Now().After(deadline) {
			return Refuse(Locked, "the wait for a lock has timed out")
		}
		e.mu.Unlock()
		time.Sleep(2 * time.Millisecond)
		if e.mu.Lock(); s.ended {
			return Refuse(Ended, "the session no longer exists")
		}
	}
	if d.holder == s {
		return nil
	}
	d.holder, s.draft = s, &Catalog{d.catalog.Comment, maps.Clone(d.catalog.Schemas), maps.Clone(d.catalog.Tables)}
	return s.Exec("BEGIN")
}

// Commit ends the transaction, if there is one.
func (s *Session) Commit() error {
	draft := s.draft
	err := s.finish("COMMIT")
	if draft != nil && err == nil {
		s.Database.catalog = draft
	}
	return err
}

// Rollback ends the transaction, if there is one.
func (s *Session) Rollback() error { return s.finish("ROLLBACK") }

func (s *Session) finish(how string) error {
	if s.begun = false; s.draft == nil {
		return nil
	}
	s.draft, s.Database.holder = nil, nil
	return s.Exec(how)
}
