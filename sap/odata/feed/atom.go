package feed

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"spile/sap/odata/bounded"
)

// atomReader reads what V2 sends when it does not send JSON.
type atomReader struct {
	xml   bounded.XML
	shape *Shape
	entry Entry
	links Links
	// announced is the start of the row that More found.
	announced    *xml.StartElement
	begun, ended bool
}

func newAtom(body io.Reader, shape *Shape) *atomReader {
	return &atomReader{xml: bounded.NewXML(body, maxUnit, errTooLarge), shape: shape, entry: Entry{Cells: make([]Cell, shape.cells)}}
}

func (r *atomReader) Links() Links { return r.links }

// atomError words an error of the decoder.
func atomError(err error) error {
	switch syntax, ok := errors.AsType[*xml.SyntaxError](err); {
	case errors.Is(err, io.EOF), ok && strings.Contains(syntax.Msg, "unexpected EOF"):
		return ErrCutShort
	case ok:
		return fmt.Errorf("SAP's reply is not valid Atom: %w", err)
	}
	return err
}

// child returns the next element inside the open one, or nil at its end.
func (r *atomReader) child() (*xml.StartElement, error) {
	for {
		token, err := r.xml.Token()
		if err != nil {
			return nil, atomError(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			return &token, nil
		case xml.EndElement:
			return nil, nil
		}
	}
}

func attribute(e *xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (r *atomReader) More() (bool, error) {
	for r.announced == nil && !r.ended {
		r.xml.Renew()
		e, err := r.child()
		switch {
		case err != nil:
			return false, err
		case e == nil:
			r.ended = true
		case e.Name.Local == "feed" && !r.begun:
			r.begun = true
		case !r.begun, e.Name.Local == "error":
			return false, fmt.Errorf("SAP's reply holds the XML element %s instead of rows", e.Name.Local)
		case e.Name.Local == "entry", e.Name.Local == "deleted-entry":
			r.announced = e
		default:
			if rel := attribute(e, "rel"); rel == "next" {
				r.links.Next = attribute(e, "href")
			} else if rel == "delta" || strings.HasSuffix(rel, "/delta") {
				r.links.Delta = attribute(e, "href")
			}
			if err := r.xml.Skip(); err != nil {
				return false, atomError(err)
			}
		}
	}
	return !r.ended, nil
}

func (r *atomReader) Read() (*Entry, error) {
	start := r.announced
	r.announced = nil
	if r.entry.reset(); start.Name.Local == "deleted-entry" {
		r.entry.ID, r.entry.Removed = []byte(attribute(start, "ref")), true
		return &r.entry, atomError(r.xml.Skip())
	}
	return &r.entry, r.children(r.findProperties)
}

func (r *atomReader) children(each func(*xml.StartElement) error) error {
	for {
		e, err := r.child()
		if e == nil {
			return err
		}
		if err := each(e); err != nil {
			return err
		}
	}
}

// findProperties looks inside the content, and beside it for an entry with media.
func (r *atomReader) findProperties(e *xml.StartElement) error {
	switch e.Name.Local {
	case "content":
		return r.children(r.findProperties)
	case "properties":
		return r.properties(&r.shape.root)
	}
	return atomError(r.xml.Skip())
}

func (r *atomReader) properties(parent *node) error {
	return r.children(func(e *xml.StartElement) error {
		switch n := parent.children[e.Name.Local]; {
		case n == nil:
		case attribute(e, "null") == "true":
			r.entry.set(n, Cell{State: Null})
		case n.children != nil:
			return r.properties(n)
		default:
			var text []byte
			err := r.xml.DecodeElement(&text, e)
			r.entry.set(n, Cell{Simple, text})
			return atomError(err)
		}
		return atomError(r.xml.Skip())
	})
}
