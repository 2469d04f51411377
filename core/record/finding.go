package record

// Finding is what the verification before a repair found in one table.
type Finding struct {
	System string `json:"system"`
	Table  string `json:"table"`
	// Unverified says why the table was not compared. It then has no counts.
	Unverified string `json:"unverified,omitempty"`
	InSAP      int64  `json:"in_sap"`
	Missing    int64  `json:"missing"`
	Surplus    int64  `json:"surplus"`
	Different  int64  `json:"different"`
	// Left counts the differences that the repair was not to end, and Reason says why.
	Left   int64  `json:"left"`
	Reason string `json:"reason,omitempty"`
}

// Unrepaired returns the number of differences that a repair was not to end.
func (r Run) Unrepaired() (rows int64) {
	for _, f := range r.Findings {
		rows += f.Left
	}
	return rows
}
