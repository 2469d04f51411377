package rfcserver

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
)

const (
	envelopeStart = `<?xml version="1.0" encoding="UTF-8"?><SOAP-ENV:Envelope xmlns:SOAP-ENV="` + envelopeSpace + `"><SOAP-ENV:Body>`
	envelopeEnd   = `</SOAP-ENV:Body></SOAP-ENV:Envelope>`
)

// reply is an answer being written. It is sent only once it is whole,
// because a module can still fail at its last row.
type reply struct {
	status int
	body   []byte
	rows   int
	// aborted says that the call ended in a way that also ends its session.
	aborted bool
}

var replies = sync.Pool{New: func() any { return new(reply) }}

func newReply() *reply {
	r := replies.Get().(*reply)
	*r = reply{status: http.StatusOK, body: r.body[:0]}
	return r
}

func (r *reply) release() { replies.Put(r) }

func xmlName(name string) string { return strings.ReplaceAll(name, "/", "_-") }

func (r *reply) begin(module string) {
	r.raw(envelopeStart + "<urn:" + xmlName(module) + `.Response xmlns:urn="` + functionSpace + `">`)
}

func (r *reply) end(module string) { r.raw("</urn:" + xmlName(module) + ".Response>" + envelopeEnd) }

func (r *reply) raw(markup string) { r.body = append(r.body, markup...) }

func (r *reply) open(name string)  { r.body = append(append(append(r.body, '<'), name...), '>') }
func (r *reply) close(name string) { r.body = append(append(append(r.body, "</"...), name...), '>') }

// values writes an element for each pair of name and value.
func (r *reply) values(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		r.open(pairs[i])
		r.body = appendEscaped(r.body, pairs[i+1])
		r.close(pairs[i])
	}
}

func (r *reply) structure(name string, pairs ...string) {
	r.open(name)
	r.values(pairs...)
	r.close(name)
}

// table writes a TABLES parameter, which stays empty unless the request names it.
func (r *reply) table(in request, name string, writeRows func()) {
	r.open(name)
	if in.has(name) {
		writeRows()
	}
	r.close(name)
}

// escapes holds the bytes that are written as character references. NUL and CR go out as
// they are, and other control characters as references that XML 1.0 forbids: a conforming
// parser refuses or alters them all.
var escapes = func() (table [256]bool) {
	for c := 1; c < ' '; c++ {
		table[c] = c != '\t' && c != '\n' && c != '\r'
	}
	table['&'], table['<'], table['>'] = true, true, true
	return table
}()

func appendEscaped(dst []byte, text string) []byte {
	done := 0
	for i := range len(text) {
		if escapes[text[i]] {
			dst = append(append(dst, text[done:i]...), "&#"...)
			dst = append(strconv.AppendInt(dst, int64(text[i]), 10), ';')
			done = i + 1
		}
	}
	return append(dst, text[done:]...)
}

// numeric writes a NUMC value.
func numeric(n, width int) string {
	text := strconv.Itoa(n)
	return strings.Repeat("0", max(width-len(text), 0)) + text
}

func mark(set bool) string {
	if set {
		return "X"
	}
	return ""
}
