package rfcserver

import (
	"errors"
	"net/http"

	"spile/sap/demo/icf"
)

// exception is an exception that a function module declares, and the message it comes with.
type exception struct {
	name                string
	class, number, text string
}

func (e *exception) Error() string { return e.name }

const systemError = "Internal Server Error"

// failure is any other end of a call: a runtime error, or a refusal before the module runs.
type failure struct {
	text, kind, message string
	dumped              bool
}

func (f *failure) Error() string { return f.message }

func dump(id, message string) error {
	return &failure{text: systemError, kind: id, message: message, dumped: true}
}

func malformed(message string) error {
	return &failure{text: "Deserialisation failed", kind: "DESERIALISATION_FAILED", message: message}
}

func unauthorized(module string) error {
	return &failure{text: "RFC Authority Error", kind: "RFC_NO_AUTHORITY", message: "No RFC authorization for function module " + module + "."}
}

// fail replaces the reply with a SOAP fault.
func (s *Server) fail(out *reply, module string, err error) {
	out.status, out.rows, out.body = http.StatusInternalServerError, 0, out.body[:0]
	out.raw(envelopeStart + "<SOAP-ENV:Fault>")
	var raised *exception
	if errors.As(err, &raised) {
		raised.write(out, module)
	} else {
		f := &failure{text: systemError, kind: "SYSTEM_FAILURE", message: err.Error()}
		if errors.As(err, &f) && f.dumped {
			s.front.Count(func(c *icf.Stats) { c.Dumps++ })
		}
		out.aborted = true
		f.write(out)
	}
	out.raw("</SOAP-ENV:Fault>" + envelopeEnd)
}

func (e *exception) write(out *reply, module string) {
	element := "rfc:" + xmlName(module) + ".Exception"
	out.values("faultcode", "SOAP-ENV:Client", "faultstring", e.name)
	out.raw("<detail><" + element + ` xmlns:rfc="` + functionSpace + `">`)
	out.values("Name", e.name, "Text", e.text)
	out.structure("Message", "ID", e.class, "Number", e.number)
	out.raw("</" + element + "></detail>")
}

func (f *failure) write(out *reply) {
	out.values("faultcode", "SOAP-ENV:Client", "faultstring", f.text)
	out.raw(`<detail><rfc:Error xmlns:rfc="urn:sap-com:document:sap:soap:functions">`)
	out.values("type", f.kind, "message", f.message)
	out.raw("</rfc:Error></detail>")
}
