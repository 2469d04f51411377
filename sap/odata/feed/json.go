package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"spile/sap/odata/bounded"
)

type jsonReader struct {
	scanner
	shape *Shape
	entry Entry
	links Links
	place
	// announced is set between More and Read.
	announced bool
}

// place is how far the envelope has been read.
type place struct {
	// depth counts the open objects around the list of rows.
	depth int
	// first is set before the first item of an object or of the list.
	first                 bool
	begun, inList, listed bool
}

func newJSON(body io.Reader, shape *Shape) *jsonReader {
	return &jsonReader{scanner: scanner{in: body}, shape: shape, entry: Entry{Cells: make([]Cell, shape.cells)}}
}

// One reads a V4 reply that is a single entity.
func One(body io.Reader, shape *Shape) (*Entry, error) {
	return newJSON(body, shape).Read()
}

func (r *jsonReader) Links() Links { return r.links }

func (r *jsonReader) More() (bool, error) {
	for !r.announced {
		if r.begun && r.depth == 0 {
			if !r.listed {
				return false, errors.New("SAP's reply holds no list of rows: check that the path names an entity set")
			}
			return false, r.end()
		}
		before := r.place
		if err := r.unit(func() { r.place = before; r.step() }); err != nil {
			return false, err
		}
	}
	return true, nil
}

// step reads one piece of the envelope.
func (r *jsonReader) step() {
	first := r.first
	r.first = false
	switch {
	case !r.begun:
		r.expect('{')
		r.begun, r.depth, r.first = true, 1, true
	case r.inList:
		r.inList = r.next(']', first)
		r.announced = r.inList
	case !r.next('}', first):
		r.depth--
	default:
		r.member(string(r.name()))
	}
}

func (r *jsonReader) member(name string) {
	switch {
	case name == "d" && r.take('{'):
		if r.depth, r.first = r.depth+1, true; r.depth > bounded.MaxDepth {
			r.fail(bounded.ErrTooDeep)
		}
		return
	case (name == "d" || name == "results" || name == "value") && r.take('['):
		r.inList, r.listed, r.first = true, true, true
		return
	}
	switch value := r.cell(); name {
	case "__next", "@odata.nextLink", "@nextLink", "odata.nextLink":
		r.links.Next = string(value.Text)
	case "__delta", "@odata.deltaLink", "@deltaLink":
		r.links.Delta = string(value.Text)
	case "error":
		r.fail(fmt.Errorf("SAP ended its reply with an error: %.500s", value.Text))
	case "__deleted":
		if len(bytes.Trim(value.Text, "[] \t\r\n")) > 0 {
			r.fail(errors.New("SAP lists deleted rows under __deleted, which Spile cannot read: use a full load"))
		}
	}
}

func (r *jsonReader) Read() (*Entry, error) {
	r.announced = false
	return &r.entry, r.unit(r.row)
}

func (r *jsonReader) row() {
	r.entry.reset()
	var plainID []byte
	r.expect('{')
	for first := true; r.next('}', first); first = false {
		name := r.name()
		switch {
		case len(name) > 0 && name[0] == '@':
			r.control(name, r.cell())
		case string(name) == "id" && r.peek() == '"':
			plainID = r.text()
			if n := r.shape.root.children["id"]; n != nil {
				r.entry.set(n, Cell{Simple, plainID})
			}
		default:
			r.property(r.shape.root.children[string(name)])
		}
	}
	if r.entry.Removed && r.entry.ID == nil && bytes.HasSuffix(plainID, []byte(")")) {
		// In 4.0 this is the address, even if the type has a property of that name.
		clear(r.entry.Cells)
		r.entry.ID = plainID
	}
}

func (r *jsonReader) control(name []byte, value Cell) {
	switch string(bytes.TrimPrefix(name[1:], []byte("odata."))) {
	case "id":
		r.entry.ID = value.Text
	case "removed":
		r.entry.Removed = true
	case "context":
		r.entry.Removed = r.entry.Removed || bytes.HasSuffix(value.Text, []byte("$deletedEntity"))
	}
}

// property reads a value into the cells of n, or past it if n is nil.
func (r *jsonReader) property(n *node) {
	switch {
	case n == nil:
		r.cell()
	case n.children == nil:
		r.entry.set(n, r.cell())
	case r.take('{'):
		for first := true; r.next('}', first); first = false {
			r.property(n.children[string(r.name())])
		}
	case r.cell().State == Null:
		r.entry.set(n, Cell{State: Null})
	}
}
