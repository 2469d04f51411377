package tables

import (
	"spile/core/connect"
	"spile/core/data"
)

// DebitCredit implements [connect.Ledgers]. The ledgers of the general ledger
// have DRCRK and signed amounts; documents have SHKZG and amounts without a sign.
// Sales documents use that name for returns, under another data element.
func (*Source) DebitCredit(columns data.Schema) connect.Indicator {
	if c, ok := columns.Find("DRCRK"); ok {
		return connect.Indicator{Field: c.Name, Debit: "S", Credit: "H", Signed: true}
	}
	if c, ok := columns.Find("SHKZG"); ok && c.DataElement == "SHKZG" {
		return connect.Indicator{Field: c.Name, Debit: "S", Credit: "H"}
	}
	return connect.Indicator{}
}

var _ connect.Ledgers = (*Source)(nil)
