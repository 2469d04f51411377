package tomldoc_test

import (
	"fmt"
	"strings"
	"testing"

	"spile/core/project/tomldoc"
)

func TestEachLimitHoldsExactly(t *testing.T) {
	for _, c := range []struct {
		limit  int
		advice string
		text   func(n int) string
	}{
		{tomldoc.MaxBytes, "larger than 4 MiB", func(n int) string { return strings.Repeat("#", n) }},
		{tomldoc.MaxDepth, "more than 16 deep", func(n int) string { return "a = " + strings.Repeat("[", n) + strings.Repeat("]", n) }},
		{tomldoc.MaxKeys, "more than 1000 keys", func(n int) (text string) {
			for i := range n {
				text += fmt.Sprintf("[tables.T%d]\n", i)
			}
			return text + "values = [" + strings.Repeat("1,", 2*n) + "]" // a list may be longer
		}},
	} {
		if _, faults := tomldoc.Parse([]byte(c.text(c.limit))); len(faults) > 0 {
			t.Errorf("at the limit of %d: %v", c.limit, faults)
		}
		if doc, faults := tomldoc.Parse([]byte(c.text(c.limit + 1))); doc != nil || !strings.Contains(faults[0].Advice, c.advice) {
			t.Errorf("past the limit of %d: %v", c.limit, faults)
		}
	}
}
