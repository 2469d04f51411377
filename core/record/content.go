package record

import (
	"spile/core/data"
	"spile/core/digest"
)

// Content describes the rows that a run handed to the destination for one table.
type Content struct {
	Rows int64      `json:"rows"`
	Hash digest.Sum `json:"hash"`
	// Fields is in the order in which the hash takes them.
	Fields []string `json:"fields"`
	Masked *Masked  `json:"masked,omitempty"`
	// Amounts lacks the fields that are zero in every row.
	Amounts []Amount `json:"amounts,omitempty"`
	// NoTotals says why the amounts could not be added up.
	NoTotals string `json:"no_totals,omitempty"`
}

// Masked is the fields that hold pseudonyms, with the id of their key.
type Masked struct {
	Fields []string `json:"fields"`
	Key    string   `json:"key_id"`
}

// Amount is the totals of one field.
type Amount struct {
	Field       string        `json:"field"`
	Description string        `json:"description"`
	Currency    data.FieldRef `json:"currency_field,omitzero"`
	// Indicator is the field that tells debit from credit.
	Indicator string `json:"debit_credit_field,omitempty"`
	// Note says why some of the totals are only as stored.
	Note   string  `json:"note,omitempty"`
	Totals []Total `json:"totals"`
}

// Total is a field's sum in one currency. Its numbers are exact decimals. They
// have the currency's decimals if Scaled is set, and otherwise are as stored.
type Total struct {
	// Currency is empty for the rows whose currency is not known.
	Currency string `json:"currency"`
	Scaled   bool   `json:"scaled"`
	// Rows counts those in which the amount is not zero.
	Rows int64 `json:"rows"`
	// Stored is what SQL's SUM gives over the result table, scaled or not.
	Stored string `json:"stored"`
	Sum    string `json:"sum"`
	// Balance is Debit less Credit. All three are empty without an indicator.
	Debit   string `json:"debit,omitempty"`
	Credit  string `json:"credit,omitempty"`
	Balance string `json:"balance,omitempty"`
}

// File is a project file as a run found it.
type File struct {
	// Path is relative to the project.
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}
