package reports

import (
	"maps"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
)

// valueLength is the room for a value in RSPARAMS.
const valueLength = 45

// The kinds of parameter, and the signs of options.
const (
	singleKind, rangeKind = "P", "S"
	include, exclude      = "I", "E"
)

// option is a row of a selection range. A value is selected if it meets an included
// option, or there is none, and meets no excluded one.
type option struct{ sign, operator, low, high string }

// selection holds options by parameter. One that takes a single value has it in low.
type selection map[string][]option

// selectionOf reads rows of RSPARAMS, in which an empty range has one empty row.
func selectionOf(rows rfc.Table) selection {
	s := selection{}
	for i := range rows.Len() {
		field := func(name string) string { return strings.TrimRight(rows.Get(i, name), " ") }
		o := option{field("SIGN"), field("OPTION"), field("LOW"), field("HIGH")}
		if field("KIND") == singleKind {
			o = option{include, "EQ", o.low, ""}
		}
		if o.sign != "" {
			s[field("SELNAME")] = append(s[field("SELNAME")], o)
		}
	}
	return s
}

// table returns rows of RSPARAMS.
func (s selection) table(parameters []connect.ReportParameter) rfc.Table {
	rows := rfc.Table{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		kind := rangeKind
		if slices.ContainsFunc(parameters, func(p connect.ReportParameter) bool { return p.Name == name && !p.Range }) {
			kind = singleKind
		}
		for _, o := range s[name] {
			for field, value := range (rfc.Record{"SELNAME": name, "KIND": kind, "SIGN": o.sign, "OPTION": o.operator, "LOW": o.low, "HIGH": o.high}) {
				rows[field] = append(rows[field], value)
			}
		}
	}
	return rows
}

// isSet reports whether the options would satisfy a mandatory parameter.
func isSet(p connect.ReportParameter, options []option) bool {
	return len(options) > 0 && (p.Range || !p.IsBlank(data.Value(strings.TrimSpace(options[0].low))))
}

var operatorWords = map[string]string{
	"NE": "<> ", "LT": "< ", "LE": "<= ", "GT": "> ", "GE": ">= ", "NB": "outside ", "CP": "like ", "NP": "unlike ",
}

// words spells options for people, as in 1000, 2000 to 2999, not 2500.
func words(p connect.ReportParameter, options []option) string {
	show := func(value string) string {
		if value = strings.TrimSpace(p.Display(data.Value(value))); value == "" {
			return "(empty)"
		}
		return value
	}
	parts := make([]string, len(options))
	for i, o := range options {
		if parts[i] = operatorWords[o.operator] + show(o.low); o.operator == "BT" || o.operator == "NB" {
			parts[i] += " to " + show(o.high)
		}
		if o.sign == exclude {
			parts[i] = "not " + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}
