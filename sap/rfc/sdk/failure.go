package sdk

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"spile/core/connect"
	"spile/sap/rfc"
)

// failure is an error as the library tells it.
type failure struct {
	code         code
	key, message string
	// origin is the class and number of an ABAP message.
	origin string
}

func (e *errorInfo) failure() *failure {
	// A network error comes as a page of lines.
	f := &failure{code: e.code, key: untilNUL(e.key[:]), message: strings.Join(strings.Fields(untilNUL(e.message[:])), " ")}
	if class := strings.TrimSpace(untilNUL(e.messageClass[:])); class != "" {
		f.origin = class + " " + untilNUL(e.messageNumber[:])
	}
	return f
}

func (f *failure) Error() string {
	return fmt.Sprintf("SAP's library reports %s: %s", cmp.Or(f.key, fmt.Sprint("error ", f.code)), f.message)
}

func codeOf(err error) code {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.code
	}
	return codeOK
}

// closes reports whether the library has closed the connection by itself. It may
// then give the same handle to another, so this one must not be closed again.
func (c code) closes() bool {
	switch c {
	case codeCommunication, codeLogon, codeRuntime, codeMessage, codeClosed, codeCanceled, codeInvalidHandle:
		return true
	}
	return false
}

// forbidden finds the module in SAP's refusal, which may be one that the library itself needs.
var forbidden = regexp.MustCompile(`(?i)(?:function module|Funktionsbaustein) ([A-Z0-9_/]+)`)

// explain turns the library's failure into the error that an [rfc.Transport] owes.
func explain(err error, module, target string) error {
	f, ok := errors.AsType[*failure](err)
	switch {
	case !ok:
		return err
	case f.code == codeAuthorization, f.key == "RFC_NO_AUTHORITY", strings.HasPrefix(f.message, "No RFC authorization"):
		if named := forbidden.FindStringSubmatch(f.message); named != nil {
			module = named[1]
		}
		return &rfc.Fault{Module: module, Kind: rfc.Unauthorized, Detail: f.message}
	}
	switch f.code {
	case codeLogon:
		return fmt.Errorf("%w by %s: %s", connect.ErrLogonRefused, target, f.message)
	case codeException, codeClassException:
		return &rfc.Fault{Module: module, Kind: rfc.Exception, Name: f.key, Detail: strings.TrimSpace(f.message + " " + f.origin)}
	case codeRuntime, codeMessage:
		return &rfc.Fault{Module: module, Kind: rfc.Dump, Detail: strings.TrimSpace(f.key + " " + f.message)}
	case codeCommunication, codeClosed, codeInvalidHandle:
		return rfc.Passing(fmt.Errorf("%w at %s: %s", connect.ErrUnreachable, target, f.message))
	}
	return err
}
