//go:build linux

package sdk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"spile/sap/demo"
	"spile/sap/rfc"
	"spile/sap/rfc/sdk/sdktest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func install(t *testing.T, fault func(demo.Call) demo.Fault) (*sdktest.StandIn, *library) {
	server, err := demo.Start(demo.Options{Size: 20, PerDay: -1, Fault: fault})
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	standIn := sdktest.Install(t, server)
	l, err := load(standIn.Folder)
	must(t, err)
	return standIn, l
}

func TestStructsAreLaidOutAsInC(t *testing.T) {
	standIn, _ := install(t, nil)
	var (
		e errorInfo
		c connectionParameter
		p parameterDesc
		f fieldDesc
		a attributes
	)
	for name, got := range map[string]uintptr{
		"RFC_ERROR_INFO": unsafe.Sizeof(e), "RFC_ERROR_INFO.code": unsafe.Offsetof(e.code), "RFC_ERROR_INFO.key": unsafe.Offsetof(e.key),
		"RFC_ERROR_INFO.message": unsafe.Offsetof(e.message), "RFC_ERROR_INFO.abapMsgClass": unsafe.Offsetof(e.messageClass),
		"RFC_ERROR_INFO.abapMsgNumber": unsafe.Offsetof(e.messageNumber),
		"RFC_CONNECTION_PARAMETER":     unsafe.Sizeof(c), "RFC_CONNECTION_PARAMETER.value": unsafe.Offsetof(c.value),
		"RFC_PARAMETER_DESC": unsafe.Sizeof(p), "RFC_PARAMETER_DESC.type": unsafe.Offsetof(p.typ),
		"RFC_PARAMETER_DESC.direction": unsafe.Offsetof(p.direction), "RFC_PARAMETER_DESC.ucLength": unsafe.Offsetof(p.ucLength),
		"RFC_PARAMETER_DESC.typeDescHandle": unsafe.Offsetof(p.typeDesc), "RFC_PARAMETER_DESC.optional": unsafe.Offsetof(p.optional),
		"RFC_FIELD_DESC": unsafe.Sizeof(f), "RFC_FIELD_DESC.type": unsafe.Offsetof(f.typ), "RFC_FIELD_DESC.ucLength": unsafe.Offsetof(f.ucLength),
		"RFC_ATTRIBUTES.user": unsafe.Offsetof(a.user),
		"RFC_ABAP_MESSAGE":    uintptr(codeMessage), "RFC_CLOSED": uintptr(codeClosed), "RFC_CANCELED": uintptr(codeCanceled),
		"RFC_INVALID_HANDLE": uintptr(codeInvalidHandle), "RFC_BUFFER_TOO_SMALL": uintptr(codeBufferTooSmall),
		"RFC_ABAP_CLASS_EXCEPTION": uintptr(codeClassException), "RFC_AUTHORIZATION_FAILURE": uintptr(codeAuthorization),
		"RFCTYPE_UTCLONG": uintptr(typeUTCLong),
	} {
		if want := standIn.Layout(name); int32(got) != want {
			t.Errorf("%s is %d in Go and %d in C", name, got, want)
		}
	}
	if want := standIn.Layout("RFC_ATTRIBUTES"); int32(unsafe.Sizeof(a)) < want || want <= 0 {
		t.Errorf("RFC_ATTRIBUTES needs %d bytes", want)
	}
}

func TestTheStandInSeesEachMisuse(t *testing.T) {
	entered, proceed := make(chan bool), make(chan bool)
	standIn, l := install(t, func(demo.Call) demo.Fault {
		entered <- true
		<-proceed
		return demo.NoFault
	})
	reports := func(want string, errs ...error) {
		t.Helper()
		if got := standIn.Report(); !strings.Contains(got, want) || len(errs) > 0 && errs[0] == nil {
			t.Errorf("after %v the report is %q, want %q", errs, got, want)
		}
	}
	c, err := l.connect(map[string]string{"ashost": "localhost", "sysnr": "00", "client": demo.Client, "user": demo.User, "passwd": demo.Password})
	must(t, err)
	reports("leaked connections: 1")
	m, err := c.describe("RFC_READ_TABLE")
	must(t, err)
	call, err := c.obtain(c.createFunction, m.description)
	must(t, err)
	reports("leaked functions: 1")

	name, value, buffer := terminated("QUERY_TABLE"), terminated("T001"), make([]uint16, 60)
	reports("wrong length: 8 units", c.call(c.setString, call, uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&value[0])), 8))
	reports("wrong length: a buffer of 60", c.call(c.getCharsByIndex, call, 0, uintptr(unsafe.Pointer(&buffer[0])), 60))

	pinged := make(chan error)
	go func() { pinged <- l.newCaller().call(l.ping, c.handle) }()
	<-entered
	reports("two threads at once", c.call(c.invoke, c.handle, call))
	close(proceed)
	must(t, <-pinged)

	must(t, errors.Join(c.call(c.destroyFunction, call), c.close()))
	reports("destroyed twice", c.call(c.destroyFunction, call))
	reports("after it was closed", c.call(c.closeConnection, c.handle))
}

func TestLoadingSaysWhatIsWrong(t *testing.T) {
	spoil := func(file string, change func(content []byte) []byte) string {
		folder := sdktest.Unpack(t)
		path := filepath.Join(folder, "lib", file)
		content, err := os.ReadFile(path)
		must(t, errors.Join(err, os.Remove(path)))
		if change != nil {
			must(t, os.WriteFile(path, change(content), 0o777))
		}
		return folder
	}
	t.Setenv(homeVariable, "")
	for want, folder := range map[string]string{
		"support.sap.com":                 "",
		"there is no libsapnwrfc.so in /": spoil(sdktest.Library, nil),
		"ICU libraries":                   spoil(sdktest.ICU, nil),
		"another kind of processor":       spoil(sdktest.Library, func(elf []byte) []byte { elf[18] = 21; return elf }),
		"lacks RfcCancel": spoil(sdktest.Library, func(elf []byte) []byte {
			return []byte(strings.ReplaceAll(string(elf), "RfcCancel", "RfcCancex"))
		}),
	} {
		_, err := New(Options{Folder: folder}).Call(t.Context(), rfc.Request{Module: "RFC_PING"})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, rfc.ErrPassing) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	t.Setenv(homeVariable, `"`+sdktest.Unpack(t)+`"`)
	_, err := load("")
	must(t, err)
}

func TestWhatTheStandInNeverSends(t *testing.T) {
	if got, _ := toSOAP(typeUTCLong, "2026-01-31T23:59:59,1234567"); got != "2026-01-31T23:59:59.1234567Z" {
		t.Errorf("a time stamp is %q", got)
	}
	for _, half := range [][]uint16{{0xd83c}, {0xd83c, 'a'}, {0xdf41, 0xd83c}} {
		if _, err := appendUTF8(nil, half); !errors.Is(err, errHalfCharacter) {
			t.Errorf("%x gives %v", half, err)
		}
	}
}
