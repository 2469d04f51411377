package mask_test

import (
	"fmt"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/mask"
)

var (
	user  = data.Column{Name: "USNAM", Kind: data.Text, Key: true, Hidden: true}
	query = connect.Query{
		Table:        data.Table{Columns: data.Schema{user}},
		Conditions:   []data.Condition{data.OneOf(user, "O'NEIL", "0000004711")},
		Dependencies: []data.Dependency{{Columns: data.Schema{user}, Tuples: [][]data.Value{{"MEIER"}}}},
	}
)

func TestMessagesLoseTheirValuesAndKeepTheirSense(t *testing.T) {
	censor := mask.NewTable(mask.NewKey(), nil).Censor(query)
	row := data.BatchOf(data.Schema{user, {Name: "GJAHR", Key: true}}, [][]data.Value{{"Smith, J: x", "2026"}})
	for message, want := range map[string]string{
		"the row with " + row.KeyOf(0) + " moved":            "the row with USNAM=#, GJAHR=2026 moved",
		`SAP's reply is not valid JSON at "{\"a\":\"Ann\""`:  "SAP's reply is not valid JSON at #",
		"read the changed row (ID='O''Hara',N=7): it's gone": "read the changed row (#): it's gone",
		"field USNAM: 123.45 has more than 1 decimals":       "field USNAM: # has more than 1 decimals",
		"users MEIER MEIER and 4711 are locked, MEIERS not":  "users # # and # are locked, MEIERS not",
		"the SAP user's role lacks S_TABU_NAM":               "the SAP user's role lacks S_TABU_NAM",
	} {
		if got := censor.Text(message); got != strings.ReplaceAll(want, "#", data.Withheld) {
			t.Errorf("%s\nbecame %s", message, got)
		}
	}
}

func TestConditionsLoseTheirLiterals(t *testing.T) {
	censor := mask.NewTable(mask.NewKey(), nil).Censor(query)
	for where, want := range map[string]string{
		"USNAM IN ('O''NEIL','X') AND NAME1 >= 'A'":                          "USNAM IN (#,#) AND NAME1 >= #",
		"(Id eq 42 or Born eq 1980-01-31) and At eq datetime'2026-01-01T00'": "(Id eq # or Born eq #) and At eq datetime#",
		"Guid eq abcdef12-0000-4000-8000-00000000000a":                       "Guid eq #",
	} {
		if got := censor.Explanation(connect.Explanation{Where: where}).Where; got != strings.ReplaceAll(want, "#", data.Withheld) {
			t.Errorf("%s\nbecame %s", where, got)
		}
	}
}

func TestKeyIsTakenAsPastedAndNeverPrinted(t *testing.T) {
	key := mask.NewKey()
	if pasted, err := mask.ParseKey("\ufeff " + key.Reveal() + "\r\n"); err != nil || pasted != key {
		t.Errorf("the pasted key is %v, want %v: %v", pasted, key, err)
	}
	if text := fmt.Sprintf("%v %+v %s", key, struct{ Key mask.Key }{key}, key); strings.Contains(text, key.Reveal()) {
		t.Errorf("the key shows in %s", text)
	}
}
