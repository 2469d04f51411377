package feed_test

import (
	"io"
	"strings"
	"testing"
)

type endless byte

func (b endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(b)
	}
	return len(p), nil
}

func TestAReplyPastALimitIsRefused(t *testing.T) {
	const deep, large = "nested more than 64 deep", "larger than 64 MB"
	for _, c := range []struct {
		contentType, start string
		rest               endless
		want               string
	}{
		{"json", `{"value":[{"A":`, '[', deep},
		{"json", strings.Repeat(`{"d":`, 100), ' ', deep},
		{"json", `{"value":[{"A":"`, 'a', large},
		{"xml", "<feed><entry>" + strings.Repeat("<content>", 100), ' ', deep},
		{"xml", "<feed><entry><properties><A>", 'a', large},
	} {
		if _, err := read(io.MultiReader(strings.NewReader(c.start), c.rest), c.contentType); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30s gives %v, want %q", c.start, err, c.want)
		}
	}
}
