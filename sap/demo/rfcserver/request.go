package rfcserver

import (
	"cmp"
	"encoding/xml"
	"io"
	"net/http"
	"strconv"
	"strings"

	"spile/sap/demo/opensql"
	"spile/sap/demo/world"

	"spile/sap/demo/icf"
)

const (
	envelopeSpace = "http://schemas.xmlsoap.org/soap/envelope/"
	functionSpace = "urn:sap-com:document:sap:rfc:functions"

	maxRequestBytes = 16 << 20
)

// element is a parameter, a row of a table, or a field.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (e element) child(name string) (element, bool) {
	for _, c := range e.Children {
		if c.XMLName.Local == name {
			return c, true
		}
	}
	return element{}, false
}

// text returns a child's value as ABAP holds it, without trailing blanks.
func (e element) text(name string) string {
	c, _ := e.child(name)
	return strings.TrimRight(c.Text, " ")
}

type request struct {
	module string
	element
	session *session
}

func parseRequest(r *http.Request, own *session) (request, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes))
	if err != nil {
		return request{}, err
	}
	if len(r.Header.Values("SOAPAction")) == 0 {
		return request{}, malformed("The header SOAPAction is missing.")
	}
	var envelope element
	if err := xml.Unmarshal(body, &envelope); err != nil {
		return request{}, malformed(err.Error())
	}
	content, _ := envelope.child("Body")
	if envelope.XMLName != (xml.Name{Space: envelopeSpace, Local: "Envelope"}) || content.XMLName.Space != envelopeSpace {
		return request{}, malformed("The request is no SOAP 1.1 envelope.")
	}
	if len(content.Children) != 1 || content.Children[0].XMLName.Space != functionSpace {
		return request{}, malformed("The body must hold one element of the namespace " + functionSpace + ".")
	}
	call := content.Children[0]
	return request{strings.ReplaceAll(call.XMLName.Local, "_-", "/"), call, own}, nil
}

func (r request) has(name string) bool {
	_, ok := r.child(name)
	return ok
}

func (r request) flag(name string) bool { return r.text(name) != "" }

// integer returns an INT4 parameter, or zero if it is left out.
func (r request) integer(name string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(r.text(name))) // a call with a malformed one is refused for its types
	return n
}

// column returns one field of each row of a table parameter.
func (r request) column(table, field string) []string {
	rows, _ := r.child(table)
	var values []string
	for _, row := range rows.Children {
		values = append(values, row.text(field))
	}
	return values
}

func (r request) call() icf.Call {
	var where strings.Builder
	for _, line := range r.column("OPTIONS", "TEXT") {
		where.WriteString(line)
		if world.Width(line) < opensql.LineWidth {
			where.WriteByte(' ')
		}
	}
	c := icf.Call{
		Module: r.module, Table: cmp.Or(r.text("QUERY_TABLE"), r.text("TABNAME")), Where: strings.TrimSpace(where.String()),
		Fields: r.column("FIELDS", "FIELDNAME"), Sorted: r.flag("GET_SORTED"),
	}
	c.RowCount = r.integer("ROWCOUNT")
	c.RowSkips = r.integer("ROWSKIPS")
	return c
}
