package sdk

import (
	"structs"
	"unsafe"

	"github.com/ebitengine/purego"
)

// This file states the library's C interface. Text is UTF-16 on every platform,
// and its lengths count units.

// handle is the library's pointer to a connection, a description or a container of data.
type handle = uintptr

// code is RFC_RC.
type code int32

const (
	codeOK             code = 0
	codeCommunication  code = 1
	codeLogon          code = 2
	codeRuntime        code = 3
	codeMessage        code = 4
	codeException      code = 5
	codeClosed         code = 6
	codeCanceled       code = 7
	codeInvalidHandle  code = 13
	codeBufferTooSmall code = 23
	codeClassException code = 27
	codeAuthorization  code = 29
)

// abapType is RFCTYPE. The types not named here are read and written as the library spells them.
type abapType int32

const (
	typeChar      abapType = 0
	typeDate      abapType = 1
	typeTime      abapType = 3
	typeByte      abapType = 4
	typeTable     abapType = 5
	typeNum       abapType = 6
	typeFloat     abapType = 7
	typeStructure abapType = 17
	typeString    abapType = 29
	typeXString   abapType = 30
	typeUTCLong   abapType = 32
)

// direction is RFC_DIRECTION. A CHANGING parameter is importing and exporting.
type direction int32

const (
	importing direction = 1
	exporting direction = 2
	tables    direction = 7
)

// errorInfo is RFC_ERROR_INFO.
type errorInfo struct {
	_             structs.HostLayout
	code          code
	_             int32 // group
	key           [128]uint16
	message       [512]uint16
	messageClass  [21]uint16
	_             [2]uint16 // type
	messageNumber [4]uint16
	_             [4][51]uint16 // variables
}

// connectionParameter is RFC_CONNECTION_PARAMETER.
type connectionParameter struct {
	_           structs.HostLayout
	name, value *uint16
}

// parameterDesc is RFC_PARAMETER_DESC.
type parameterDesc struct {
	_         structs.HostLayout
	name      [31]uint16
	typ       abapType
	direction direction
	_         uint32 // nucLength
	ucLength  uint32
	_         uint32 // decimals
	typeDesc  handle
	_         [31 + 80]uint16 // default and text
	optional  uint8
	_         uintptr // extendedDescription
}

// fieldDesc is RFC_FIELD_DESC.
type fieldDesc struct {
	_        structs.HostLayout
	name     [31]uint16
	typ      abapType
	_        [2]uint32 // nucLength and nucOffset
	ucLength uint32
	_        [2]uint32  // ucOffset and decimals
	_        [2]uintptr // typeDescHandle and extendedDescription
}

// attributes is RFC_ATTRIBUTES, whose tail differs between releases, and so has room to spare.
type attributes struct {
	_    structs.HostLayout
	_    [65 + 101 + 101 + 3 + 9 + 4]uint16 // dest, host, partnerHost, sysNumber, sysId and client
	user [13]uint16
	_    [1024]uint16
}

// function is the address of one of the library's functions. Each takes an errorInfo last.
type function uintptr

// library holds the functions that Spile calls.
type library struct {
	setTraceDir, openConnection, closeConnection, getConnectionAttributes, ping, cancel, invoke      function
	getFunctionDesc, getParameterCount, getParameterDescByIndex, getFieldCount, getFieldDescByIndex  function
	createFunction, destroyFunction, setParameterActive, getStructure, getTable, getRowCount, moveTo function
	appendNewRow, setString, getCharsByIndex, getStringByIndex                                       function
}

func (l *library) symbols() map[string]*function {
	return map[string]*function{
		"RfcSetTraceDir":             &l.setTraceDir,             // (path)
		"RfcOpenConnection":          &l.openConnection,          // (parameters, count) connection
		"RfcCloseConnection":         &l.closeConnection,         // (connection)
		"RfcGetConnectionAttributes": &l.getConnectionAttributes, // (connection, *attributes)
		"RfcPing":                    &l.ping,                    // (connection)
		"RfcCancel":                  &l.cancel,                  // (connection)
		"RfcInvoke":                  &l.invoke,                  // (connection, function)
		"RfcGetFunctionDesc":         &l.getFunctionDesc,         // (connection, name) description
		"RfcGetParameterCount":       &l.getParameterCount,       // (description, *count)
		"RfcGetParameterDescByIndex": &l.getParameterDescByIndex, // (description, index, *parameterDesc)
		"RfcGetFieldCount":           &l.getFieldCount,           // (type, *count)
		"RfcGetFieldDescByIndex":     &l.getFieldDescByIndex,     // (type, index, *fieldDesc)
		"RfcCreateFunction":          &l.createFunction,          // (description) function
		"RfcDestroyFunction":         &l.destroyFunction,         // (function)
		"RfcSetParameterActive":      &l.setParameterActive,      // (function, name, active)
		"RfcGetStructure":            &l.getStructure,            // (container, name, *structure)
		"RfcGetTable":                &l.getTable,                // (container, name, *table)
		"RfcGetRowCount":             &l.getRowCount,             // (table, *count)
		"RfcMoveTo":                  &l.moveTo,                  // (table, row)
		"RfcAppendNewRow":            &l.appendNewRow,            // (table) row
		"RfcSetString":               &l.setString,               // (container, name, value, length)
		"RfcGetCharsByIndex":         &l.getCharsByIndex,         // (container, index, buffer, size)
		"RfcGetStringByIndex":        &l.getStringByIndex,        // (container, index, buffer, size, *length)
	}
}

// caller calls the library for one goroutine at a time.
type caller struct {
	*library
	info errorInfo
	args []uintptr
}

// newCaller returns a caller on the heap, where its errorInfo never moves.
//
//go:noinline
func (l *library) newCaller() *caller { return &caller{library: l} }

// call calls a function that returns RFC_RC. Its error is a [*failure].
//
//go:uintptrescapes
func (c *caller) call(f function, args ...uintptr) error {
	if result := code(c.raw(f, args)); result != codeOK {
		c.info.code = result
		return c.info.failure()
	}
	return nil
}

// obtain calls a function that returns a handle.
//
//go:uintptrescapes
func (c *caller) obtain(f function, args ...uintptr) (handle, error) {
	if result := c.raw(f, args); result != 0 {
		return result, nil
	}
	return 0, c.info.failure()
}

func (c *caller) raw(f function, args []uintptr) uintptr {
	c.args = append(append(c.args[:0], args...), uintptr(unsafe.Pointer(&c.info)))
	result, _, _ := purego.SyscallN(uintptr(f), c.args...)
	return result
}
