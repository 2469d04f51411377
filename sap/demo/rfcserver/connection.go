package rfcserver

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"spile/sap/demo/icf"
)

// ConnectionsPath stands for SAP's gateway, whose connections keep an ABAP
// session between calls. SAP has no such HTTP service.
//
//	POST   ConnectionsPath             logs on, and answers with a connection's path
//	POST   CONNECTION/sap/bc/soap/rfc  calls a module in its session
//	GET    CONNECTION?module=NAME      describes a module, as SAP's library needs it
//	DELETE CONNECTION                  ends it
//
// A runtime error ends the connection too. One that has ended answers 410.
const ConnectionsPath = "/demo/connections/"

// session is an ABAP session.
type session struct {
	// busy is held during a call.
	busy    sync.Mutex
	echoes  int
	reports reportSession
}

// Connections returns the handler for ConnectionsPath.
func (s *Server) Connections() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST "+ConnectionsPath+"{$}", s.connect)
	routes.HandleFunc("POST "+ConnectionsPath+"{id}"+Path, s.connected(s.serveCall))
	routes.HandleFunc("GET "+ConnectionsPath+"{id}", s.connected(s.serveInterface))
	routes.HandleFunc("DELETE "+ConnectionsPath+"{id}", func(_ http.ResponseWriter, r *http.Request) { s.sessions.Delete(r.PathValue("id")) })
	return routes
}

// OpenConnections counts the connections that have not ended.
func (s *Server) OpenConnections() (n int) {
	for range s.sessions.Range {
		n++
	}
	return n
}

// EndConnections ends every connection, as SAP does with idle ones.
func (s *Server) EndConnections() { s.sessions.Clear() }

func (s *Server) connect(w http.ResponseWriter, r *http.Request) {
	if _, ok := s.front.LogOn(w, r); ok {
		id := rand.Text()
		s.sessions.Store(id, new(session))
		icf.Send(w, http.StatusOK, "text/plain", []byte(ConnectionsPath+id))
	}
}

// connected finds a request's session for serve, which says whether it goes on.
func (s *Server) connected(serve func(http.ResponseWriter, *http.Request, *session) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found, ok := s.sessions.Load(r.PathValue("id"))
		if !ok {
			icf.SendPage(w, http.StatusGone, "The connection has ended")
			return
		}
		own, goesOn := found.(*session), false
		own.busy.Lock()
		defer func() {
			if own.busy.Unlock(); !goesOn {
				s.sessions.Delete(r.PathValue("id"))
			}
		}()
		goesOn = serve(w, r, own)
	}
}

// serveInterface answers with a line for each parameter, and after it one for each of its fields:
//
//	CLASS TYPE LENGTH DECIMALS MANDATORY NAME
//
// A field's class is F. The caller needs the modules with which SAP's library reads an interface.
func (s *Server) serveInterface(w http.ResponseWriter, r *http.Request, _ *session) bool {
	out, name := newReply(), r.URL.Query().Get("module")
	defer out.release()
	m, found := s.modules[name]
	needed := []string{interfaceModule.name, fieldInfoModule.name}
	if i := slices.IndexFunc(needed, func(name string) bool { return slices.Contains(s.config.Denied, name) }); i >= 0 {
		s.fail(out, name, unauthorized(needed[i]))
	} else if !found {
		s.fail(out, name, moduleNotFound(name))
	} else {
		m.writeInterface(out)
	}
	icf.Send(w, out.status, "text/plain; charset=utf-8", out.body)
	return true
}

func (m module) writeInterface(out *reply) {
	line := func(class string, f field, mandatory bool) {
		out.body = fmt.Appendf(out.body, "%s %s %d %d %t %s\n", class, f.exid, f.length, f.decimals, mandatory, f.name)
	}
	for _, p := range m.parameters {
		if p.class != raising {
			line(p.class, p.field, p.required)
		}
		for _, f := range p.fields {
			line("F", f, false)
		}
	}
}
