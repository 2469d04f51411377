package soap

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"spile/sap/rfc"
)

var (
	errNotSOAP  = errors.New("the answer is not SOAP")
	errCutShort = errors.New("SAP's reply was cut short")
)

// XML names cannot hold the slash of a namespace such as /BIC/.
var (
	toXMLName   = strings.NewReplacer("/", "_-")
	fromXMLName = strings.NewReplacer("_-", "/")
)

func encode(request rfc.Request) []byte {
	var out []byte
	leaf := func(name, value string) {
		if name == "" { // a row without a structure
			out = append(out, html.EscapeString(value)...)
			return
		}
		out = fmt.Appendf(out, "<%[1]s>%[2]s</%[1]s>", toXMLName.Replace(name), html.EscapeString(value))
	}
	module := toXMLName.Replace(request.Module)
	out = fmt.Appendf(out, `<?xml version="1.0" encoding="utf-8"?>`+
		`<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body>`+
		`<u:%s xmlns:u="urn:sap-com:document:sap:rfc:functions">`, module)
	for _, name := range slices.Sorted(maps.Keys(request.Params)) {
		leaf(name, request.Params[name])
	}
	for _, name := range slices.Sorted(maps.Keys(request.Structures)) {
		out = fmt.Appendf(out, "<%s>", toXMLName.Replace(name))
		for _, field := range slices.Sorted(maps.Keys(request.Structures[name])) {
			leaf(field, request.Structures[name][field])
		}
		out = fmt.Appendf(out, "</%s>", toXMLName.Replace(name))
	}
	for _, name := range slices.Sorted(maps.Keys(request.Tables)) {
		table := request.Tables[name]
		fields := slices.Sorted(maps.Keys(table))
		out = fmt.Appendf(out, "<%s>", toXMLName.Replace(name))
		for row := range table.Len() {
			out = append(out, "<item>"...)
			for _, field := range fields {
				leaf(field, table.Get(row, field))
			}
			out = append(out, "</item>"...)
		}
		out = fmt.Appendf(out, "</%s>", toXMLName.Replace(name))
	}
	return fmt.Appendf(out, "</u:%s></e:Body></e:Envelope>", module)
}

// The depths in an envelope at which its parts stand.
const (
	resultDepth = 2 // Envelope, Body, then the response or the fault
	paramDepth  = 3
	memberDepth = 4 // a structure's field, or a table's item
	fieldDepth  = 5 // an item's field
)

// envelope collects a reply or a fault from the elements of a document.
type envelope struct {
	reply  rfc.Reply
	result string
	row    int
	// room is how many more values that rows leave out may be filled in. Rows that
	// each name a new field would otherwise take memory by the square of their number.
	room int
	// What a fault says.
	summary string
	details []string
	raised  bool
}

// decode returns the reply, or the [*rfc.Fault] that body holds.
func decode(module, body string) (*rfc.Reply, error) {
	e := envelope{room: len(body), reply: rfc.Reply{
		Params: rfc.Record{}, Structures: map[string]rfc.Record{}, Tables: map[string]rfc.Table{},
	}}
	if err := scan(body, "Envelope", e.element); err != nil {
		return nil, err
	}
	switch {
	case e.room < 0:
		return nil, errors.New("SAP's reply is damaged: the rows of a table do not have the same fields")
	case e.result == "Fault":
		return nil, e.fault(module)
	case fromXMLName.Replace(e.result) != module+".Response":
		return nil, fmt.Errorf("SAP answered a call of %s with %q", module, e.result)
	case !utf8.ValidString(body):
		return nil, errors.New("SAP's reply is not valid UTF-8, so its text cannot be read exactly")
	}
	return &e.reply, nil
}

// element is called at the end of each element, with its text if it has no children.
func (e *envelope) element(path []string, text string, leaf bool) {
	depth := len(path) - 1
	switch {
	case depth < resultDepth || path[1] != "Body":
	case depth == resultDepth:
		e.result = path[resultDepth]
	case path[resultDepth] == "Fault":
		e.faultElement(path, strings.TrimSpace(text))
	case depth == paramDepth:
		if e.row = 0; leaf {
			e.reply.Params[path[paramDepth]] = text
		}
	case depth == memberDepth && path[memberDepth] == "item":
		if leaf { // a row whose fields are all left out still counts
			e.addField(path[paramDepth], "", text)
		}
		e.row++
	case depth == memberDepth && leaf:
		if e.reply.Structures[path[paramDepth]] == nil {
			e.reply.Structures[path[paramDepth]] = rfc.Record{}
		}
		e.reply.Structures[path[paramDepth]][path[memberDepth]] = text
	case depth == fieldDepth && leaf && path[memberDepth] == "item":
		e.addField(path[paramDepth], path[fieldDepth], text)
	}
}

func (e *envelope) addField(param, field, text string) {
	table := e.reply.Tables[param]
	if table == nil {
		table = rfc.Table{}
		e.reply.Tables[param] = table
	}
	values := table[field]
	if e.room -= max(0, e.row-len(values)); e.room < 0 {
		return
	}
	for len(values) < e.row {
		values = append(values, "")
	}
	table[field] = append(values[:e.row], text)
}

func (e *envelope) faultElement(path []string, text string) {
	name := path[len(path)-1]
	switch {
	case strings.HasSuffix(name, ".Exception"):
		e.raised = true
	case name == "faultstring":
		e.summary = text
	case path[paramDepth] == "detail" && text != "" && name != "Name":
		e.details = append(e.details, text)
	}
}

func (e *envelope) fault(module string) *rfc.Fault {
	fault := &rfc.Fault{Module: module, Detail: strings.Join(e.details, " ")}
	switch {
	case strings.Contains(e.summary, "Authority"), strings.HasPrefix(e.summary, "No RFC authorization"):
		fault.Kind = rfc.Unauthorized
	case e.raised || (e.summary != "" && e.summary == strings.ToUpper(e.summary)):
		fault.Kind, fault.Name = rfc.Exception, e.summary
	default:
		fault.Kind = rfc.Dump
		if fault.Detail == "" {
			fault.Detail = e.summary
		}
	}
	return fault
}
