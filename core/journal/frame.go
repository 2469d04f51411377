package journal

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"

	"spile/core/connect"
	"spile/core/data"
)

// A frame starts with three numbers of four bytes: the checksum of all that
// follows it, and the sizes of its head, which is JSON, and of its body.
const prefixSize = 12

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errTorn    = errors.New("a page is cut short or damaged")
)

func newFrame[H Basis | head](h H, body []byte) ([]byte, error) {
	text, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	frame := slices.Concat(make([]byte, prefixSize), text, body)
	binary.LittleEndian.PutUint32(frame[4:], uint32(len(text)))
	binary.LittleEndian.PutUint32(frame[8:], uint32(len(body)))
	binary.LittleEndian.PutUint32(frame, crc32.Checksum(frame[4:], castagnoli))
	return frame, nil
}

// readFrame reads the frame at the start of r, and returns its whole size too.
func readFrame[H Basis | head](r *io.SectionReader, h *H) (body []byte, size int64, err error) {
	var prefix [prefixSize]byte
	if r.Size() < prefixSize {
		return nil, 0, errTorn
	} else if _, err := r.ReadAt(prefix[:], 0); err != nil {
		return nil, 0, err
	}
	bodyAt := prefixSize + int64(binary.LittleEndian.Uint32(prefix[4:]))
	if size = bodyAt + int64(binary.LittleEndian.Uint32(prefix[8:])); size > r.Size() {
		return nil, 0, errTorn
	}
	frame := make([]byte, size)
	if _, err := r.ReadAt(frame, 0); err != nil {
		return nil, 0, err
	}
	if crc32.Checksum(frame[4:], castagnoli) != binary.LittleEndian.Uint32(frame) || json.Unmarshal(frame[prefixSize:bodyAt], h) != nil {
		return nil, 0, errTorn
	}
	return frame[bodyAt:], size, nil
}

// head is a page without its rows.
type head struct {
	Place
	At       time.Time        `json:"at"`
	Rest     []connect.Cursor `json:"rest,omitempty"`
	Fleeting bool             `json:"fleeting,omitempty"`
	Token    string           `json:"token,omitempty"`
	Warnings []string         `json:"warnings,omitempty"`
}

func pageFrame(place Place, page connect.Page, at time.Time) ([]byte, error) {
	var body []byte
	for _, batch := range []data.Batch{page.Rows, page.Deleted} {
		schema, err := json.Marshal(batch.Schema)
		if err != nil {
			return nil, err
		}
		body = slices.Grow(body, len(schema)+4*batch.Len()*len(batch.Schema))
		body = binary.AppendUvarint(appendText(body, data.Value(schema)), uint64(batch.Len()))
		for _, vector := range batch.Vectors {
			body = appendVector(body, vector)
		}
	}
	return newFrame(head{
		Place: place, At: at, Rest: page.Rest, Fleeting: page.Fleeting, Token: page.Token, Warnings: page.Warnings,
	}, s2.Encode(nil, body))
}

// appendVector writes a zero for a value that repeats the one before it.
func appendVector(body []byte, vector []data.Value) []byte {
	var previous data.Value
	for _, v := range vector {
		if v == previous {
			body = append(body, 0)
		} else {
			body, previous = appendText(body, v), v
		}
	}
	return body
}

func appendText(body []byte, v data.Value) []byte {
	return append(binary.AppendUvarint(body, uint64(len(v)+1)), v...)
}

// page trusts the body, which has passed its checksum.
func (h head) page(body []byte) (connect.Page, error) {
	body, err := s2.Decode(nil, body)
	if err != nil {
		return connect.Page{}, err
	}
	page := connect.Page{Rest: h.Rest, Fleeting: h.Fleeting, Token: h.Token, Warnings: h.Warnings}
	d := decoder{bytes: body, text: data.Value(body)}
	for _, batch := range []*data.Batch{&page.Rows, &page.Deleted} {
		var schema data.Schema
		if err := json.Unmarshal([]byte(d.value("")), &schema); err != nil {
			return connect.Page{}, err
		}
		*batch = data.NewBatch(schema, d.number())
		for _, vector := range batch.Vectors {
			var previous data.Value
			for i := range vector {
				previous = d.value(previous)
				vector[i] = previous
			}
		}
	}
	return page, nil
}

// decoder has a body as text too, so that all values can share that one copy.
type decoder struct {
	bytes []byte
	text  data.Value
	at    int
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.bytes[d.at:])
	d.at += size
	return int(n)
}

func (d *decoder) value(previous data.Value) data.Value {
	size := d.number() - 1
	if size < 0 {
		return previous
	}
	d.at += size
	return d.text[d.at-size : d.at]
}
