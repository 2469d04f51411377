package rfcserver

import (
	"errors"
	"fmt"
	"slices"

	"spile/sap/demo/icf"
	"spile/sap/demo/opensql"
	"spile/sap/demo/world"
)

const (
	readTableName    = "RFC_READ_TABLE"
	dataServicesName = "/SAPDS/RFC_READ_TABLE2"

	// maxReplyBytes stands for the memory of a work process.
	maxReplyBytes = 512 << 20
)

// reader is one of the modules that read tables.
type reader struct {
	// generation decides how fields are chosen and what is refused.
	generation int
	// outputs are the tables for the rows, narrowest first.
	outputs []output
	// packedRoom returns the slot of a packed field, and the LENGTH that FIELDS reports.
	packedRoom func(world.Field) (room, reported int)
}

type output struct {
	name  string
	width int
}

func readTableModule(generation int) module {
	r := reader{generation, []output{{"DATA", 512}}, packedRooms[generation]}
	parameters := r.parameters()
	if generation > 1 {
		parameters = append(parameters,
			textIn("GET_SORTED", "BOOLE_D", 1), textIn("USE_ET_DATA_4_RETURN", "BOOLE_D", 1), tableOut("ET_DATA", "SDTI_RESULT_TAB", stringField("LINE")))
	}
	return module{readTableName, parameters, r.read}
}

func dataServicesModule() module {
	r := reader{generation: 1, packedRoom: func(f world.Field) (int, int) { return f.Length + 2, f.Length + 2 }}
	for _, width := range []int{128, 512, 2048, 8192, 30000} {
		r.outputs = append(r.outputs, output{fmt.Sprint("TBLOUT", width), width})
	}
	return module{dataServicesName, append(r.parameters(), textOut("OUT_TABLE", "TABNAME", 30)), r.read}
}

func (r reader) parameters() []parameter {
	parameters := []parameter{
		textIn("QUERY_TABLE", "TABNAME", 30).mandatory(), textIn("DELIMITER", "SONV", 1), textIn("NO_DATA", "SONV", 1),
		countIn("ROWSKIPS"), countIn("ROWCOUNT"),
		table("OPTIONS", "RFC_DB_OPT", charField("TEXT", opensql.LineWidth)),
		table("FIELDS", "RFC_DB_FLD",
			charField("FIELDNAME", 30), numcField("OFFSET", 6), numcField("LENGTH", 6), charField("TYPE", 1), charField("FIELDTEXT", 60)),
		raises("TABLE_NOT_AVAILABLE"), raises("TABLE_WITHOUT_DATA"), raises("OPTION_NOT_VALID"),
		raises("FIELD_NOT_VALID"), raises("NOT_AUTHORIZED"), raises("DATA_BUFFER_EXCEEDED"),
	}
	for _, o := range r.outputs {
		parameters = append(parameters, table(o.name, fmt.Sprint("TAB", o.width), charField("WA", o.width)))
	}
	return parameters
}

func withoutData(table string) error {
	return &exception{"TABLE_WITHOUT_DATA", "AD", "718", "Table " + table + " does not contain data"}
}

func invalidOption(reason string) error { return &exception{"OPTION_NOT_VALID", "SAIS", "000", reason} }

func bufferExceeded(table string) error {
	return &exception{"DATA_BUFFER_EXCEEDED", "AD", "559", "The selected fields of " + table + " do not fit into the work area"}
}

func (r reader) read(s *Server, in request, out *reply) error {
	t, err := s.readable(in.text("QUERY_TABLE"))
	if err != nil {
		return err
	}
	line, err := r.layOut(t, in)
	if err != nil {
		return err
	}
	fitting := slices.IndexFunc(r.outputs, func(o output) bool { return o.width >= line.width })
	target := r.outputs[max(fitting, 0)].name
	if len(r.outputs) > 1 {
		out.values("OUT_TABLE", target)
	}
	if line.unpadded {
		target = "ET_DATA"
	}
	out.open(target)
	if !in.flag("NO_DATA") {
		if err := r.writeRows(s, in, out, selection{t, line, line.unpadded || fitting >= 0, line.unpadded || in.has(target)}); err != nil {
			return err
		}
	}
	out.close(target)
	for _, o := range r.outputs {
		if o.name != target {
			out.values(o.name, "")
		}
	}
	out.table(in, "FIELDS", func() { line.writeFields(out) })
	out.table(in, "OPTIONS", func() {
		for _, text := range in.column("OPTIONS", "TEXT") {
			out.structure("item", "TEXT", text)
		}
	})
	return nil
}

func (s *Server) readable(name string) (world.Table, error) {
	t, err := s.world.Describe(name)
	switch {
	case err != nil:
		return t, &exception{"TABLE_NOT_AVAILABLE", "DA", "131", "Table " + name + " is not active in the Dictionary"}
	case slices.Contains(s.config.Denied, name):
		return t, &exception{"NOT_AUTHORIZED", "SV", "051", "No authorization to display " + name}
	case t.Class == "INTTAB":
		return t, withoutData(name)
	}
	return t, nil
}

// selection is what a call reads, and what becomes of the rows.
type selection struct {
	table world.Table
	line  *lineLayout
	// fits says that the output is wide enough, and wanted that the request names it.
	fits, wanted bool
}

func (r reader) writeRows(s *Server, in request, out *reply, sel selection) error {
	call := in.call()
	if !sel.fits && r.generation < 3 {
		return bufferExceeded(call.Table)
	}
	if err := r.checkRead(call, sel); err != nil {
		return err
	}
	query := world.Query{Table: call.Table}
	var err error
	if query.Filter, err = r.filter(s, sel.table, in.column("OPTIONS", "TEXT")); err != nil {
		return err
	}
	if !call.Sorted {
		query.Shuffle = s.shuffles.Add(1)
	}
	var stopped error
	seen := 0
	err = s.world.Scan(query, func(row world.Record) bool {
		switch seen++; {
		case seen <= call.RowSkips:
			return true
		case !sel.fits:
			stopped = bufferExceeded(call.Table)
		case len(out.body) > maxReplyBytes:
			stopped = dump(icf.Dump.RuntimeError())
		case sel.wanted:
			out.body = sel.line.appendRow(out.body, row)
			out.rows++
		}
		return stopped == nil && seen-call.RowSkips != call.RowCount
	})
	return errors.Join(err, stopped)
}

// checkRead refuses the reads that a generation cannot do.
func (r reader) checkRead(call icf.Call, sel selection) error {
	fields := sel.table.Fields
	if r.generation == 1 {
		if slices.ContainsFunc(fields, isDeep) {
			return dump("ASSIGN_CASTING_ILLEGAL_CAST", "Error with ASSIGN ... CASTING in program SAPLSDTX.")
		}
		return nil
	}
	switch {
	case call.RowSkips > 0 && !call.Sorted:
		return invalidOption("ROWSKIPS requires GET_SORTED")
	case call.RowSkips > 0 && (call.RowCount == 0 || call.RowSkips%call.RowCount != 0):
		return invalidOption("ROWSKIPS must be a multiple of ROWCOUNT")
	case call.Sorted && sel.table.Class == "VIEW" && !slices.ContainsFunc(fields, func(f world.Field) bool { return !f.Key }):
		return invalidOption("ORDER BY PRIMARY KEY is not possible for a view that has only key fields")
	}
	for _, c := range sel.line.columns {
		long := c.field.Type == "LCHR" || c.field.Type == "LRAW"
		if long && c.index > 0 && !slices.ContainsFunc(sel.line.columns, func(o column) bool { return o.index == c.index-1 }) {
			return invalidOption(c.field.Name + " can only be read together with its length field")
		}
	}
	return nil
}

func (r reader) filter(s *Server, t world.Table, lines []string) (world.Filter, error) {
	if suspect(r.generation, lines) {
		s.front.Count(func(c *icf.Stats) { c.GuardHits++ })
		if r.generation == 3 || s.config.BlockList {
			return nil, invalidOption("Suspicious WHERE condition")
		}
	}
	filter, err := opensql.Parse(lines, t, s.config.MaxLiterals)
	var refused *opensql.Error
	switch {
	case !errors.As(err, &refused):
		return filter, err
	case refused.Reason == opensql.DataLoss:
		return nil, dump("SAPSQL_DATA_LOSS", "Data was lost while copying a value. "+refused.Message)
	case refused.Reason == opensql.NotANumber:
		return nil, dump("CONVT_NO_NUMBER", refused.Message)
	case refused.Reason == opensql.TooLarge:
		return nil, dump("DBSQL_STMNT_TOO_LARGE", "The SQL statement is too large. "+refused.Message)
	case r.generation == 1:
		return nil, dump("SAPSQL_PARSE_ERROR", "An error occurred while parsing a dynamic entry. "+refused.Message)
	default:
		return nil, invalidOption(refused.Message)
	}
}
