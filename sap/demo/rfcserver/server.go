// Package rfcserver serves a world through SOAP RFC, with the limits, the refusals and
// the lossy formatting that SAP's function modules have.
package rfcserver

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"spile/sap/demo/icf"
	"spile/sap/demo/world"
)

// Path is where the SOAP RFC service listens.
const Path = "/sap/bc/soap/rfc"

// Config describes how a server behaves.
type Config struct {
	SystemID string
	// S4 makes the system report an S/4HANA release.
	S4 bool
	// Generation is that of RFC_READ_TABLE: 1, 2 or, by default, 3.
	Generation int
	// BlockList makes generation 2 refuse a suspect condition, which it otherwise only logs.
	BlockList bool
	// MaxLiterals is the most that one condition may have; the default is 2000.
	MaxLiterals int
	// Missing names function modules that the system lacks.
	Missing []string
	// Denied names the tables, function modules and authorization objects that the user may not use.
	Denied  []string
	Reports ReportOptions
	// Now is the clock.
	Now func() time.Time
}

// Server is the handler for Path.
type Server struct {
	config  Config
	world   *world.World
	modules map[string]module
	front   *icf.Front
	// shuffles counts the unsorted reads, so that each has another order.
	shuffles atomic.Uint64
	// sessions holds the session of each connection.
	sessions sync.Map
	reports  reportState
}

// New returns a server for w.
func New(w *world.World, front *icf.Front, c Config) (*Server, error) {
	c.Generation, c.MaxLiterals = cmp.Or(c.Generation, 3), cmp.Or(c.MaxLiterals, 2000)
	if c.Generation < 1 || c.Generation > 3 {
		return nil, fmt.Errorf("RFC_READ_TABLE has the generations 1, 2 and 3, not %d", c.Generation)
	}
	s := &Server{config: c, world: w, modules: map[string]module{}, front: front}
	basic := []module{
		pingModule, echoModule, systemInfoModule, interfaceModule, fieldInfoModule, authorityModule(),
		readTableModule(c.Generation), dataServicesModule(),
	}
	for _, m := range append(basic, s.reportModules()...) {
		if !slices.Contains(c.Missing, m.name) {
			s.modules[m.name] = m
		}
	}
	return s, nil
}

// ServeHTTP implements http.Handler. Each call has an ABAP session of its own.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	mediaType, _, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if r.Method != http.MethodPost || err != nil || mediaType != "text/xml" {
		icf.SendPage(w, http.StatusUnsupportedMediaType, "Unsupported Media Type")
		return
	}
	if _, ok := s.front.LogOn(w, r); ok {
		s.serveCall(w, r, new(session))
	}
}

// serveCall reports whether the session goes on after the call.
func (s *Server) serveCall(w http.ResponseWriter, r *http.Request, own *session) bool {
	out := newReply()
	defer out.release()
	fault, err := s.work(r, own, out)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	s.front.Answer(w, fault, out.status, "text/xml; charset=utf-8", out.body)
	return !out.aborted
}

// work fills the reply and fails only if the caller has gone.
func (s *Server) work(r *http.Request, own *session, out *reply) (icf.Fault, error) {
	began := time.Now()
	defer s.front.Enter()()
	in, err := parseRequest(r, own)
	fault := icf.NoFault
	if err == nil {
		fault = s.front.Admit(in.call(), in.module == readTableName || in.module == dataServicesName)
		if id, message := fault.RuntimeError(); id != "" {
			err = dump(id, message)
		} else if fault.Executes() {
			err = s.execute(in, out)
		}
	}
	if err != nil {
		s.fail(out, in.module, err)
	}
	return fault, s.front.Pace(r.Context(), began, out.rows)
}

func (s *Server) execute(in request, out *reply) error {
	m, ok := s.modules[in.module]
	if !ok {
		return &failure{text: systemError, kind: "CALL_FUNCTION_NOT_FOUND", message: fmt.Sprintf("Function module %q not found.", in.module)}
	}
	if slices.Contains(s.config.Denied, m.name) {
		return unauthorized(m.name)
	}
	if err := m.check(in); err != nil {
		return err
	}
	out.begin(m.name)
	if err := m.run(s, in, out); err != nil {
		return err
	}
	out.end(m.name)
	return nil
}
