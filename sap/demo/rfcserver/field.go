package rfcserver

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"spile/sap/demo/world"
)

// field is a value with an elementary ABAP type: a simple parameter, or a part
// of a structure or row. The one field of a row without a structure has no name.
type field struct {
	name string
	// exid is the ABAP type. length counts characters, digits or, for X, bytes.
	exid             string
	length, decimals int
	unsigned         bool
}

func charField(name string, length int) field { return field{name: name, exid: "C", length: length} }
func numcField(name string, length int) field { return field{name: name, exid: "N", length: length} }
func intField(name string) field              { return field{name: name, exid: "I"} }
func stringField(name string) field           { return field{name: name, exid: "g"} }
func dateField(name string) field             { return field{name: name, exid: "D", length: 8} }
func timeField(name string) field             { return field{name: name, exid: "T", length: 6} }
func rawField(name string, bytes int) field   { return field{name: name, exid: "X", length: bytes} }
func xstringField(name string) field          { return field{name: name, exid: "y"} }
func floatField(name string) field            { return field{name: name, exid: "F"} }

func packedField(name string, digits, decimals int) field {
	return field{name: name, exid: "P", length: digits, decimals: decimals}
}

// spellings holds how SOAP writes the types that have a pattern. A date need not exist.
var spellings = map[string]*regexp.Regexp{
	"N": regexp.MustCompile(`^\d*$`),
	"D": regexp.MustCompile(`^\d{4}-\d\d-\d\d$`),
	"T": regexp.MustCompile(`^\d\d:\d\d:\d\d$`),
	"P": regexp.MustCompile(`^-?\d+(\.\d+)?$`),
	"F": regexp.MustCompile(`^-?\d+(\.\d+)?([Ee][-+]?\d+)?$`),
}

// check refuses a value that the field cannot hold. An empty one is initial.
func (f field) check(path, value string) error {
	value = strings.TrimRight(value, " ")
	switch {
	case value == "":
	case !f.spells(value):
		return malformed(fmt.Sprintf("%s cannot be %q.", path, value))
	case (f.exid == "C" || f.exid == "N") && world.Width(value) > f.length:
		return malformed(fmt.Sprintf("%q is longer than the %d characters of %s.", value, f.length, path))
	}
	return nil
}

func (f field) spells(value string) bool {
	switch f.exid {
	case "I":
		n, err := strconv.ParseInt(strings.TrimSpace(value), 10, 32)
		return err == nil && (n >= 0 || !f.unsigned)
	case "X", "y":
		bytes, err := base64.StdEncoding.DecodeString(value)
		return err == nil && (f.exid == "y" || len(bytes) <= f.length)
	}
	return spellings[f.exid] == nil || spellings[f.exid].MatchString(value)
}
