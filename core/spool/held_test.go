package spool_test

import (
	"strings"
	"testing"

	"spile/core/data"
	"spile/core/spool"
)

func TestHeldRowsCountOnceTowardsTheLimit(t *testing.T) {
	held := spool.NewHeld(notes, 2)
	must(t, held.Write(data.BatchOf(notes, table{{"1", "Ann"}, {"2", "Bo"}, {"1", "Ann"}})))
	must(t, held.Write(data.BatchOf(notes, table{{"2", "Bo"}})))
	err := held.Write(data.BatchOf(notes, table{{"2", "Cy"}}))
	if err == nil || !strings.Contains(err.Error(), "more than 2 tuples") {
		t.Errorf("a third row gives %v", err)
	}
}
