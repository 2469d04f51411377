// Package snowflaketest is a stand-in for Snowflake. It answers the driver on
// loopback, has stages in a folder, and knows only the statements that Spile sends.
//
// As in the real service, a change of layout commits, quoted names keep their
// letter case, a column's scale cannot change, and the transaction of a killed
// client stays open for a while. Its account makes text ignore letter case unless
// a column says otherwise. Results are JSON, where the service sends Arrow.
package snowflaketest

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"spile/core/connect"
	"spile/dest/desttest"
	"spile/dest/sqldest/standin"
)

// The only one who may sign in.
const (
	Account = "myorg-audit"
	User    = "SPILE"
	Token   = "programmatic-access-token"
)

// Server is a running stand-in.
type Server struct {
	standin.Controls
	engine *standin.Engine
	http   *httptest.Server
	// dir holds the stages.
	dir      string
	logins   atomic.Int64
	sessions sync.Map
	keys     sync.Map
}

// Start starts an account without databases. It puts its stages into dir.
func Start(dir string) (_ *Server, err error) {
	s := &Server{dir: dir}
	if s.engine, err = standin.New(s.rules()); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /session/v1/login-request", s.login)
	mux.HandleFunc("POST /session", s.logout)
	mux.HandleFunc("POST /queries/v1/query-request", s.query)
	mux.HandleFunc("POST /queries/v1/abort-request", func(w http.ResponseWriter, _ *http.Request) { succeed(w, nil) })
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.engine.Complain(fmt.Errorf("the stand-in does not know %s %s", r.Method, r.URL.Path))
		http.NotFound(w, r)
	})
	s.Controls, s.http = s.engine, httptest.NewServer(mux)
	return s, nil
}

// Values returns the settings, the token included, of a destination that reaches it.
func (s *Server) Values() connect.Values {
	return connect.Values{"account": Account, "url": s.http.URL, "user": User, "warehouse": "LOADING", "auth": "token", "token": Token}
}

// Logins counts the attempts to sign in.
func (s *Server) Logins() int { return int(s.logins.Load()) }

// Close stops the server, and reports all that it did not understand.
func (s *Server) Close() error {
	err := s.engine.Close() // ends the statements that wait for a lock
	s.http.Close()
	return err
}

type object = map[string]any

func send(w http.ResponseWriter, body object) {
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func succeed(w http.ResponseWriter, data object) { send(w, object{"success": true, "data": data}) }

// code is an error's number and SQLSTATE.
type code struct{ number, state string }

func fail(w http.ResponseWriter, c code, message string) {
	send(w, object{"success": false, "code": c.number, "message": message, "data": object{"sqlState": c.state}})
}

var codes = map[standin.Problem]code{
	0: {"100038", "22018"}, standin.Syntax: {"001003", "42000"}, standin.Missing: {"002003", "42S02"},
	standin.Exists: {"002002", "42710"}, standin.Locked: {"000625", "57014"}, standin.TooLong: {"100078", "22000"},
	standin.Depended: {"002095", "42601"}, standin.Ended: {"390111", ""},
}

// client is a session with what it signed in with.
type client struct {
	*standin.Session
	warehouse string
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) {
	s.logins.Add(1)
	var request struct{ Data loginData }
	if err := errors.Join(json.NewDecoder(r.Body).Decode(&request), request.Data.checkQuiet()); err != nil {
		s.engine.Complain(err)
	}
	if !s.admits(request.Data) {
		fail(w, code{number: "390144"}, "The token is invalid.")
		return
	}
	session, err := s.engine.NewSession("")
	if err != nil {
		fail(w, codes[0], err.Error())
		return
	}
	seconds, _ := strconv.Atoi(fmt.Sprint(request.Data.Parameters["LOCK_TIMEOUT"]))
	session.LockWait = time.Duration(seconds) * time.Second
	token := rand.Text()
	s.sessions.Store(token, client{session, r.URL.Query().Get("warehouse")})
	succeed(w, object{"token": token, "masterToken": token, "sessionId": s.logins.Load()})
}

func tokenOf(r *http.Request) string {
	return strings.Trim(strings.TrimPrefix(r.Header.Get("Authorization"), "Snowflake Token="), `"`)
}

func (s *Server) logout(w http.ResponseWriter, r *http.Request) {
	if c, ok := s.sessions.LoadAndDelete(tokenOf(r)); ok {
		c.(client).End()
	}
	succeed(w, nil)
}

func (s *Server) query(w http.ResponseWriter, r *http.Request) {
	var request struct{ SQLText string }
	found, ok := s.sessions.Load(tokenOf(r))
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || !ok {
		fail(w, codes[standin.Ended], "The session no longer exists.")
		return
	}
	c, fault := found.(client), s.engine.Receive(request.SQLText)
	if fault == desttest.Refused {
		fail(w, code{"000603", "XX000"}, "SQL execution internal error.")
		return
	}
	result, err := c.run(request.SQLText)
	switch {
	case fault == desttest.ReplyLost: // the driver would mend a mere break by asking again
		fmt.Fprint(w, "<html>The proxy has lost the connection.</html>")
	case err != nil:
		fail(w, codes[standin.ProblemOf(err)], err.Error())
	default:
		succeed(w, encode(result))
	}
}

func (c client) run(statement string) (standin.Result, error) {
	if statement != "SELECT CURRENT_WAREHOUSE(), CURRENT_ROLE()" {
		return c.Run(statement)
	}
	row := []any{nil, "LOADER"}
	if c.warehouse != "" {
		row[0] = c.warehouse
	}
	return standin.Listing([][]any{row}, "WAREHOUSE", "ROLE"), nil
}
