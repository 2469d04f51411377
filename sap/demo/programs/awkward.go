package programs

import (
	"time"

	"spile/sap/demo/world"
)

var letter = Program{
	Name: "ZDEMO_LETTER", Title: "Balance Confirmation",
	run: func(*world.World, Selection) (Output, error) {
		return Output{Lines: []string{"Dear Sir or Madam,", "", "please confirm the balance of your account."}}, nil
	},
}

var aborting = Program{
	Name: "ZDEMO_ABORT", Title: "Period-End Closing",
	run: func(*world.World, Selection) (Output, error) {
		return Output{}, Abort("Posting period is not open")
	},
}

var waiting = Program{
	Name: "ZDEMO_WAIT", Title: "Long-Running Job",
	Parameters: []Parameter{{Field: typed("P_SECS", "INT4", 10, "Seconds"), Default: equal("60")}},
	run: func(_ *world.World, s Selection) (Output, error) {
		return Output{Takes: time.Duration(s.number("P_SECS")) * time.Second}, nil
	},
}
