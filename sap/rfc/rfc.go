// Package rfc calls SAP function modules over any transport, gently: one logon
// before all other calls, no more calls than slots, and retries of passing
// faults only.
package rfc

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"spile/sap/gate"
)

// Transport carries calls to one system. It is safe for concurrent use and
// never repeats a call itself.
//
// Its errors are a [*Fault] where SAP ran or refused the module, wrap
// connect.ErrLogonRefused where it refused the user, and wrap [ErrPassing]
// where the same call may succeed later, and [gate.ErrOverload] where a smaller one may.
type Transport interface {
	Call(ctx context.Context, request Request) (*Reply, error)
	Close() error
}

// Holder is a transport whose connections keep an ABAP session between calls.
type Holder interface {
	// Hold returns one connection, for one caller at a time. Once that is lost
	// every call fails, since a new one would have another session. Close ends
	// the session.
	Hold(ctx context.Context) (Transport, error)
}

// ErrStateless means that the transport is no [Holder].
var ErrStateless = errors.New("this transport starts a new session for each call")

// ErrNoParameter means that a module's interface lacks a parameter of the request,
// which was not sent. SAP's SOAP service passes over such a parameter instead.
var ErrNoParameter = errors.New("it has no parameter")

// ErrPassing marks a fault that may be gone at the next try.
var ErrPassing = gate.ErrPassing

// Passing marks err as a passing fault, and keeps its message.
func Passing(err error) error { return gate.Passing(err, 0) }

// Record is the fields of a structure, or the simple parameters of a call.
//
// Every transport spells values as SOAP does: fixed text without trailing blanks,
// 2026-01-31 (0000-00-00 if initial), 23:59:59, -1234.50, and bytes in base64.
type Record map[string]string

// Table holds the rows of a table parameter field by field.
type Table map[string][]string

// Len returns the number of rows.
func (t Table) Len() int {
	n := 0
	for _, values := range t {
		n = max(n, len(values))
	}
	return n
}

// Get returns a field of a row, which is empty if SAP left it out.
func (t Table) Get(row int, field string) string {
	if values := t[field]; row < len(values) {
		return values[row]
	}
	return ""
}

// Request is a call of a function module.
type Request struct {
	Module string
	Params Record
	// Structures holds the importing parameters that have fields.
	Structures map[string]Record
	// Tables must name every TABLES parameter whose result is wanted.
	Tables map[string]Table
}

// Reply is a module's results. An empty table or structure may be in Params.
type Reply struct {
	Params     Record
	Structures map[string]Record
	Tables     map[string]Table
}

// Has reports whether the reply holds the parameter at all.
func (r *Reply) Has(name string) bool {
	_, simple := r.Params[name]
	_, table := r.Tables[name]
	return simple || table
}

// Fault is SAP's own refusal of a call.
type Fault struct {
	Module string
	Kind   FaultKind
	// Name is an exception's name.
	Name   string
	Detail string
}

// FaultKind tells the ways in which SAP refuses a call.
type FaultKind int

// The kinds of fault.
const (
	Exception    FaultKind = iota // raised by the module
	Dump                          // a runtime error or error message ended it
	Unauthorized                  // the user may not call the module
)

func (f *Fault) Error() string {
	switch f.Kind {
	case Unauthorized:
		return fmt.Sprintf("the SAP user is not authorized to call %s: ask for authorization S_RFC for it", f.Module)
	case Dump:
		return fmt.Sprintf("%s failed in SAP: %s", f.Module, f.Detail)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s raised %s: %s", f.Module, f.Name, f.Detail), ": ")
}

// Is makes a dump for want of time or memory a [gate.ErrOverload].
func (f *Fault) Is(target error) bool {
	return target == gate.ErrOverload && gate.SaysOverload(f.Name+" "+f.Detail)
}

// Mentions reports whether the fault's name or text holds one of the words,
// which are in upper case.
func (f *Fault) Mentions(words ...string) bool {
	text := strings.ToUpper(f.Name + " " + f.Detail)
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// Raised reports whether err is the exception of the given name.
func Raised(err error, name string) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.Name == name
}

// IsFault reports whether SAP itself refused the call, as it does where a
// module is missing or forbidden.
func IsFault(err error) bool {
	_, ok := errors.AsType[*Fault](err)
	return ok
}
