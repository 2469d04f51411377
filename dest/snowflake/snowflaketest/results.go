package snowflaketest

import (
	"encoding/hex"
	"fmt"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"spile/dest/sqldest/standin"
)

// Types of statement.
const (
	selectStatement = 0x1000
	changeStatement = 0x3000
)

// transfer is the only cell of PUT's result, which tells the driver what to copy where.
type transfer struct{ source, folder string }

var typeNames = map[standin.Base]string{
	standin.Text: "text", standin.Binary: "binary", standin.Decimal: "fixed", standin.Bigint: "fixed",
	standin.Float: "real", standin.Boolean: "boolean", standin.Date: "date", standin.Time: "time",
}

func encode(result standin.Result) object {
	kind := selectStatement
	switch {
	case result.Changed != nil:
		kind, result = changeStatement, standin.Listing([][]any{{*result.Changed}}, "number of rows")
	case len(result.Columns) == 0 && len(result.Rows) > 0:
		t := result.Rows[0][0].(transfer)
		return object{
			"command": "UPLOAD", "src_locations": []string{t.source}, "sourceCompression": "auto_detect",
			"stageInfo": object{"locationType": "LOCAL_FS", "location": t.folder},
		}
	case len(result.Columns) == 0:
		result = standin.Listing([][]any{{"Statement executed successfully."}}, "status")
	}
	types := make([]object, len(result.Columns))
	for i, c := range result.Columns {
		types[i] = object{"name": c.Name, "type": typeNames[c.Type.Base], "scale": c.Type.Scale}
		for _, row := range result.Rows {
			if row[i] != nil {
				row[i] = spell(c.Type, row[i])
			}
		}
	}
	return object{"statementTypeId": kind, "queryResultFormat": "json", "rowtype": types, "rowset": result.Rows, "total": len(result.Rows)}
}

func spell(t standin.Type, cell any) string {
	switch cell := cell.(type) {
	case []byte:
		return hex.EncodeToString(cell)
	case bool:
		return map[bool]string{false: "0", true: "1"}[cell]
	case time.Time:
		return fmt.Sprint(cell.Unix() / (24 * 60 * 60))
	case duckdb.Decimal:
		return fmt.Sprint(cell.Float64()) // at its worst, so that nobody relies on it
	case int64:
		if t.Base == standin.Time {
			return fmt.Sprintf("%d.%09d", cell/1e9, cell%1e9)
		}
	}
	return fmt.Sprint(cell)
}
