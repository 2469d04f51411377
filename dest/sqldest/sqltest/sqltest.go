// Package sqltest runs the conformance suite on an SQL server, and adds the
// cases that only such servers have.
package sqltest

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/cenkalti/backoff/v5"

	"spile/core/connect"
	"spile/dest/desttest"
	"spile/dest/sqldest/standin"
)

// Subject is a type of server under test.
type Subject struct {
	Connector connect.Connector[connect.Destination]
	// Variable names the environment variable that may hold the settings of a
	// real service, secrets included, as an inline table of TOML.
	Variable string
	Start    func(dir string) (StandIn, error)
	// ByHand runs statements in a database, or in none if that is empty.
	ByHand func(ctx context.Context, d connect.Destination, database string, statements ...string) error
	// Fold gives a name the letter case that it has on the server.
	Fold func(string) string
	// Quotes holds the two characters around a name.
	Quotes string
	SQL    SQL

	// thorough has every step fail in turn, and as many random cases as rapid
	// likes. That takes minutes; without it, there is a sample of each.
	thorough bool
	// heard, if set, collects all that stand-ins received.
	heard map[string]bool
}

// SQL holds the formats of what a user might run.
type SQL struct {
	CreateDatabase, CreateSchema, CreateTable, AddText, AddFloat, Text, Commit string
}

// StandIn is a running one.
type StandIn interface {
	standin.Controls
	Values() connect.Values
	Logins() int
	Close() error
}

// Open returns the destination for some of its settings.
func (s Subject) Open(values ...connect.Values) (connect.Destination, error) {
	all := connect.Values{}
	for _, v := range values {
		maps.Copy(all, v)
	}
	return s.Connector.Open(connect.Config{Name: "warehouse", Values: s.Connector.Settings.Resolve(all)})
}

func (s Subject) quote(parts ...string) string {
	for i, part := range parts {
		parts[i] = s.Quotes[:1] + s.Fold(part) + s.Quotes[1:]
	}
	return strings.Join(parts, ".")
}

func (s Subject) start(t *testing.T) StandIn {
	server, err := s.Start(t.TempDir())
	Must(t, err)
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
		if s.heard != nil {
			for _, statement := range server.Statements() {
				s.heard[statement] = true
			}
		}
	})
	return server
}

// step returns the n-th of the statements that are made to fail.
func (s Subject) step(n int, fault desttest.Fault) int {
	const stride = 15
	switch {
	case s.thorough:
		return n
	case fault == desttest.Refused:
		return n * stride
	}
	return n*stride - stride/2
}

// Conformance runs the suite on the real service if the variable is set, and
// else on a stand-in. Each case has a database of its own, which is then dropped.
func Conformance(t *testing.T, s Subject) {
	values, fail := s.realValues(t), desttest.Instance{}.Fail
	if values == nil {
		server := s.start(t)
		values = server.Values()
		fail = func(n int, fault desttest.Fault) func() bool { return server.Fail(s.step(n, fault), fault) }
	}
	if checks := flag.Lookup("rapid.checks"); !s.thorough && checks.Value.String() == checks.DefValue {
		Must(t, checks.Value.Set("8"))
		defer func() { Must(t, checks.Value.Set(checks.DefValue)) }()
	}
	d, err := s.Open(values)
	Must(t, err)
	Must(t, d.Test(t.Context()))
	desttest.Run(t, desttest.Subject{New: func(t *testing.T) desttest.Instance {
		at := connect.Location{Database: "spile_test_" + rand.Text()[:10], Schema: "PRD"}
		t.Cleanup(func() {
			drop := func() error {
				return s.ByHand(context.Background(), d, "", "DROP DATABASE IF EXISTS "+s.quote(at.Database))
			}
			_, err := backoff.Retry(context.Background(), func() (struct{}, error) { return struct{}{}, drop() }, backoff.WithMaxTries(5))
			Must(t, err)
		})
		return desttest.Instance{
			Destination: d, Scanner: d.(connect.Scanner), At: at, Fail: fail,
			MakeForeign: func(table string) error {
				return s.ByHand(t.Context(), d, at.Database, fmt.Sprintf(s.SQL.CreateTable, s.quote(at.Schema, table)))
			},
		}
	}})
}

// Thoroughly runs both suites in full on stand-ins, and returns each statement
// that they sent, once.
func Thoroughly(t *testing.T, s Subject) []string {
	s.Variable, s.thorough, s.heard = "", true, map[string]bool{}
	t.Run("conformance", func(t *testing.T) { Conformance(t, s) })
	t.Run("shared cases", func(t *testing.T) { Run(t, s) })
	if len(s.heard) == 0 {
		t.Fatal("no statement was sent")
	}
	return slices.Sorted(maps.Keys(s.heard))
}

func (s Subject) realValues(t *testing.T) connect.Values {
	text := os.Getenv(s.Variable)
	if text == "" {
		return nil
	}
	var file struct{ Settings map[string]any }
	if _, err := toml.Decode("settings = "+text, &file); err != nil { // the error might repeat a secret
		t.Fatalf(`%s must be of the form {key = "value", key = "value"}`, s.Variable)
	}
	values := connect.Values{}
	for key, value := range file.Settings {
		i := slices.IndexFunc(s.Connector.Settings, func(setting connect.Setting) bool { return setting.Key == key })
		if i < 0 {
			t.Fatalf("%s: there is no setting %s", s.Variable, key)
		}
		var err error
		values[key], err = s.Connector.Settings[i].Parse(fmt.Sprint(value))
		Must(t, err)
	}
	return values
}

// Must ends the test at an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError expects an error with the text that wraps want. Unless that is
// ErrUnavailable, it must not be a passing one.
func WantError(t *testing.T, err, want error, text string) {
	t.Helper()
	if err == nil || (want != nil && !errors.Is(err, want)) || !strings.Contains(err.Error(), text) ||
		errors.Is(err, connect.ErrUnavailable) != errors.Is(want, connect.ErrUnavailable) {
		t.Fatalf("got the error %v, want %v with %q", err, want, text)
	}
}
