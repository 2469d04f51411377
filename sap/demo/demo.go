// Package demo is a small, strict imitation of an SAP system, for newcomers and for tests.
// It listens on loopback and speaks SAP's protocols, so that a client runs the same code
// against it as against a real system.
package demo

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"spile/sap/demo/icf"
	"spile/sap/demo/odataserver"
	"spile/sap/demo/rfcserver"
	"spile/sap/demo/world"
)

// The only logon that the system accepts.
const (
	User     = "DEMO"
	Password = "demo"
	Client   = world.Client
)

// The only OAuth 2 client, and where it gets its tokens.
const (
	OAuthClient = "DEMO_CLIENT"
	OAuthSecret = "demo-secret"
	OAuthPath   = icf.TokenPath
)

// ConnectionsPath is where connections are opened that keep an ABAP session.
const ConnectionsPath = rfcserver.ConnectionsPath

// The paths at which OData serves a table of Options.Tables, with its name added.
const (
	TestV2  = odataserver.TestV2
	TestODP = odataserver.TestODP
	TestV4  = odataserver.TestV4
)

type (
	// ODataOptions vary what real OData services vary in.
	ODataOptions = odataserver.Options
	// ReportOptions vary how reports are run.
	ReportOptions = rfcserver.ReportOptions
	// Call describes a call to Options.Fault.
	Call = icf.Call
	// Fault is a way in which a call is made to fail.
	Fault = icf.Fault
	// Stats counts what the system was asked to do.
	Stats = icf.Stats
)

// The faults that can be injected; package icf describes them.
const (
	NoFault         = icf.NoFault
	HTMLPage        = icf.HTMLPage
	CutShort        = icf.CutShort
	Unavailable     = icf.Unavailable
	DropConnection  = icf.DropConnection
	Dump            = icf.Dump
	TimeOut         = icf.TimeOut
	Unauthorized    = icf.Unauthorized
	TooManyRequests = icf.TooManyRequests
	RepeatLink      = icf.RepeatLink
)

// Options describes a system. The zero value is a small ECC system on the real clock.
type Options struct {
	// Address is a loopback host and a port; the default is a free port on 127.0.0.1.
	Address string

	Seed uint64
	// Size is the number of accounting documents that exist at Start; the default is 2000.
	// The other tables scale from it.
	Size int
	// Start ends the base data and begins the history; the default is 2026-01-01 UTC.
	Start time.Time
	// Now is the clock; the default is time.Now.
	Now func() time.Time
	// PerDay is the number of accounting documents entered each day after Start, payments aside,
	// and of purchasing transactions. The default is 20, and if it is negative nothing happens.
	PerDay int
	// Buffering overrides how RF_BELEG (unbuffered), EINKBELEG (main memory)
	// or AENDBELEG (parallel) is buffered.
	Buffering map[string]world.Buffering

	// Generation is that of RFC_READ_TABLE: 1, 2 or, by default, 3.
	Generation int
	// BlockList makes generation 2 refuse a suspect condition, which it otherwise only logs.
	BlockList bool
	// SystemID defaults to DEM.
	SystemID string
	// S4 makes it an S/4HANA system, which has ACDOCA and no cluster tables.
	S4 bool
	// A call takes at least Latency, plus the time for its rows at RowsPerSecond.
	Latency       time.Duration
	RowsPerSecond int
	// MaxLiterals is the most that one condition may have; the default is 2000.
	MaxLiterals int
	OData       ODataOptions
	Reports     ReportOptions

	// Missing names the tables, function modules and OData services that the system lacks.
	Missing []string
	// Denied names the tables, function modules and authorization objects that the user may not use.
	Denied []string
	// Tables are added, and replace built-in tables of the same name.
	Tables []world.Table
	// Fault, if set, is asked before each authenticated call, on that call's goroutine.
	// It may block, move the clock or change the rows of Tables.
	Fault func(Call) Fault
}

// Server is a running demo system.
type Server struct {
	url   string
	world *world.World
	front *icf.Front
	rfc   *rfcserver.Server
	http  *http.Server
	// stopped waits until serving has ended, and returns why.
	stopped func() error
}

// Start starts a system, which serves until it is closed.
func Start(o Options) (*Server, error) {
	o.SystemID = cmp.Or(o.SystemID, "DEM")
	if o.Now == nil {
		o.Now = time.Now
	}
	w, err := world.New(world.Config{
		Seed: o.Seed, Size: o.Size, Start: o.Start, Now: o.Now, PerDay: o.PerDay,
		S4: o.S4, Buffering: o.Buffering, Missing: o.Missing, Tables: o.Tables,
	})
	if err != nil {
		return nil, err
	}
	front := icf.New(icf.Config{
		SystemID: o.SystemID, User: User, Password: Password, OAuthClient: OAuthClient, OAuthSecret: OAuthSecret,
		Now: o.Now, Latency: o.Latency, RowsPerSecond: o.RowsPerSecond, Fault: o.Fault,
	})
	rfc, err := rfcserver.New(w, front, rfcserver.Config{
		SystemID: o.SystemID, S4: o.S4, Generation: o.Generation, BlockList: o.BlockList,
		MaxLiterals: o.MaxLiterals, Missing: o.Missing, Denied: o.Denied, Reports: o.Reports, Now: o.Now,
	})
	if err != nil {
		return nil, err
	}
	listener, err := listen(cmp.Or(o.Address, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	result := make(chan error, 1)
	s := &Server{
		url: "http://" + listener.Addr().String(), world: w, front: front, rfc: rfc,
		http:    &http.Server{Handler: o.services(w, front, rfc), ReadHeaderTimeout: time.Minute},
		stopped: sync.OnceValue(func() error { return <-result }),
	}
	go func() { result <- s.http.Serve(listener) }()
	return s, nil
}

func (o Options) services(w *world.World, front *icf.Front, rfc *rfcserver.Server) http.Handler {
	odata := odataserver.Config{Options: o.OData, Now: o.Now, Missing: o.Missing, Denied: o.Denied}
	for _, t := range o.Tables {
		odata.Tables = append(odata.Tables, t.Name)
	}
	services := http.NewServeMux()
	services.Handle(rfcserver.Path, rfc)
	services.Handle(rfcserver.ConnectionsPath, rfc.Connections())
	services.Handle(odataserver.Path, odataserver.New(w, front, odata))
	services.HandleFunc(icf.TokenPath, front.ServeToken)
	return services
}

// listen refuses all but loopback, since the password is public. It looks up no names.
func listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		return nil, fmt.Errorf("the demo system listens only on loopback, not on %q; use 127.0.0.1:%s", address, port)
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// URL returns the system's scheme, host and port.
func (s *Server) URL() string { return s.url }

// World returns the system's data.
func (s *Server) World() *world.World { return s.world }

// Handler returns all that the system serves, so that it can be put behind TLS or a proxy.
func (s *Server) Handler() http.Handler { return s.http.Handler }

// Stats returns the counts since the start or the last reset.
func (s *Server) Stats() Stats { return s.front.Stats() }

// ResetStats sets the counts to zero. Sessions stay open, and a locked user stays locked.
func (s *Server) ResetStats() { s.front.Count(func(stats *Stats) { *stats = Stats{} }) }

// OpenConnections counts the RFC connections that have not ended.
func (s *Server) OpenConnections() int { return s.rfc.OpenConnections() }

// EndConnections ends every RFC connection, as SAP does with idle ones.
func (s *Server) EndConnections() { s.rfc.EndConnections() }

// Close stops listening and drops every connection. It may be called more than once.
func (s *Server) Close() error {
	err := s.http.Close()
	if stopped := s.stopped(); !errors.Is(stopped, http.ErrServerClosed) {
		return errors.Join(err, stopped)
	}
	return err
}
