package odataserver

import (
	"fmt"
	"net/http"
	"slices"

	"spile/sap/demo/world"
)

// object is a JSON object that keeps its order.
type object []member

// member holds a string, a bare, an object or a []any of them.
type member struct {
	name  string
	value any
}

// bare is JSON text that is sent as it is.
type bare string

func appendJSON(dst []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return appendString(dst, value)
	case bare:
		return append(dst, value...)
	case object:
		dst = append(dst, '{')
		for i, m := range value {
			dst = appendJSON(append(appendString(appendComma(dst, i), m.name), ':'), m.value)
		}
		return append(dst, '}')
	case []any:
		dst = append(dst, '[')
		for i, item := range value {
			dst = appendJSON(appendComma(dst, i), item)
		}
		return append(dst, ']')
	default:
		return appendString(dst, fmt.Sprint(value))
	}
}

func appendComma(dst []byte, index int) []byte {
	if index > 0 {
		return append(dst, ',')
	}
	return dst
}

// appendString also escapes the slash, as Gateway does in its dates.
func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '/':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, c)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// with adds a member, unless its text is empty.
func (o object) with(name, text string) object {
	if text == "" {
		return o
	}
	return append(o, member{name, text})
}

func (r *request) jsonReply(body object) reply {
	out := reply{status: http.StatusOK, contentType: "application/json; charset=utf-8"}
	if r.v4 {
		out.contentType = fmt.Sprintf("application/json;odata.metadata=minimal;IEEE754Compatible=%t", r.quoteNumbers)
	} else {
		body = object{{"d", body}}
	}
	out.body = appendJSON(nil, body)
	return out
}

// control returns the name of a piece of V4 control information.
func (r *request) control(name string) string {
	if r.v401 {
		return "@" + name
	}
	return "@odata." + name
}

func (r *request) feed(q query, p page) reply {
	if !r.json {
		return r.atomFeed(q, p)
	}
	var rows []any
	for _, e := range p.entries {
		rows = append(rows, r.entryObject(q, e))
	}
	if !r.v4 {
		return r.jsonReply(append(object{}.with("__count", p.count), member{"results", rows}).with("__next", p.next).with("__delta", p.delta))
	}
	context := r.address(r.service.path+"$metadata") + "#" + q.set.name
	if r.deltaToken != "" {
		context += "/$delta"
	}
	body := object{{r.control("context"), context}}
	if r.quoteNumbers {
		body = body.with(r.control("count"), p.count)
	} else if p.count != "" {
		body = append(body, member{r.control("count"), bare(p.count)})
	}
	return r.jsonReply(append(body, member{"value", rows}).with(r.control("nextLink"), p.next).with(r.control("deltaLink"), p.delta))
}

func (r *request) entity(q query, row world.Row) reply {
	switch {
	case !r.json:
		var m markup
		m.atomEntry(r, q, row)
		return m.reply("application/atom+xml;type=entry")
	case r.v4:
		return r.jsonReply(append(object{{r.control("context"), "$metadata#" + q.set.name + "/$entity"}}, r.rowObject(q, row)...))
	default:
		return r.jsonReply(r.rowObject(q, row))
	}
}

func (r *request) entryObject(q query, e entry) object {
	switch {
	case e.removed != "" && r.v401:
		return object{{"@removed", object{{"reason", e.removed}}}, {"@id", q.set.id(e.row)}}
	case e.removed != "":
		return object{{"@odata.context", "#" + q.set.name + "/$deletedEntity"}, {"id", q.set.id(e.row)}, {"reason", e.removed}}
	case e.before != nil && q.set.partialRows:
		changed := slices.DeleteFunc(slices.Clone(q.selected), func(p *property) bool { return e.row[p.index] == e.before[p.index] })
		return r.withValues(object{{r.control("id"), q.set.id(e.row)}}, changed, e.row)
	default:
		return r.rowObject(q, e.row)
	}
}

func (r *request) rowObject(q query, row world.Row) object {
	var o object
	if !r.v4 {
		uri := r.address(r.service.path + q.set.id(row))
		o = object{{"__metadata", object{{"id", uri}, {"uri", uri}, {"type", r.service.namespace() + "." + q.set.typeName()}}}}
	} else if q.set.action != "" {
		o = object{{"#" + r.service.namespace() + "." + q.set.action, object{}}}
	}
	o = r.withValues(o, q.selected, row)
	if q.set.expand != nil {
		o = append(o, q.set.expand(r, row)...)
	}
	return o
}

// withValues adds a row's values. The members of a complex property are neighbours.
func (r *request) withValues(o object, properties []*property, row world.Row) object {
	var group object
	for i, p := range properties {
		m := member{p.name, p.jsonValue(row[p.index], r.quoteNumbers)}
		if p.group == "" {
			o = append(o, m)
			continue
		}
		if group == nil && !r.v4 {
			group = object{{"__metadata", object{{"type", r.service.namespace() + "." + p.group}}}}
		}
		if group = append(group, m); i+1 == len(properties) || properties[i+1].group != p.group {
			o, group = append(o, member{p.group, group}), nil
		}
	}
	return o
}

// deferred returns a V2 navigation property that is not expanded.
func (r *request) deferred(set *entitySet, row world.Row, name string) object {
	return object{{"__deferred", object{{"uri", r.address(r.service.path + set.id(row) + "/" + name)}}}}
}

// flagReply returns the result of an ODP function.
func (r *request) flagReply(function, flag string, value bool) reply {
	if r.json {
		return r.jsonReply(object{{function, object{{flag, bare(fmt.Sprint(value))}}}})
	}
	var m markup
	m.printf(`<d:%[1]s xmlns:d="%[2]s"><d:%[3]s>%[4]t</d:%[3]s></d:%[1]s>`, function, v2DataSpace, flag, value)
	return m.reply("application/xml")
}
