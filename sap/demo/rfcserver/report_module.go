package rfcserver

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"spile/sap/demo/programs"
	"spile/sap/demo/world"
)

// spileModule does what the source in resources/abap says.
var spileModule = module{
	name: "Z_SPILE_REPORT",
	parameters: []parameter{
		valueIn(intField("CALLER_VERSION")).mandatory(), textIn("REPORT", "PROGRAMM", 40), textIn("TCODE", "TCODE", 20),
		textIn("VARIANT", "RALDB_VARI", 14), textIn("RUN", "XFELD", 1),
		valueOut(intField("VERSION")), valueOut(intField("ROW_COUNT")), valueOut(stringField("CELLS")),
		table("SELECTIONS", "RSPARAMS", selectionFields...),
		table("SCREEN_FIELDS", "SCR_INFO", charField("NAME", 132), charField("DBFIELD", 132), charField("OBLIGATORY", 1)),
		table("FIELDS", "DFIES", charField("FIELDNAME", 30), charField("DATATYPE", 4), numcField("LENG", 6), numcField("DECIMALS", 6),
			charField("CONVEXIT", 5), charField("LOWERCASE", 1), charField("FIELDTEXT", 60), charField("REFFIELD", 30)),
		raises("NO_REPORT"), raises("NOT_AUTHORIZED"), raises("NO_VARIANT"), raises("NOT_TABULAR"), raises("TOO_LARGE"),
	},
	run: (*Server).spileReport,
}

func (s *Server) spileReport(in request, out *reply) error {
	out.values("VERSION", strconv.Itoa(s.config.Reports.ModuleVersion))
	if version := in.integer("CALLER_VERSION"); version != s.config.Reports.ModuleVersion {
		return nil
	}
	p, ok := programs.Find(in.text("REPORT"))
	switch {
	case !ok:
		return &exception{name: "NO_REPORT"}
	case !s.mayStart(p, in.text("TCODE")):
		return &exception{name: "NOT_AUTHORIZED"}
	case in.flag("RUN"):
		return s.runForALV(p, in, out)
	}
	out.table(in, "SELECTIONS", func() { out.selection(p, p.Defaults(), nil) })
	out.table(in, "SCREEN_FIELDS", func() {
		for _, parameter := range p.Parameters {
			suffixes := []string{""}
			if parameter.Range {
				suffixes = []string{"-LOW", "-HIGH"}
			}
			for i, suffix := range suffixes {
				out.structure("item", "NAME", parameter.Name+suffix, "DBFIELD", parameter.Like, "OBLIGATORY", mark(parameter.Mandatory && i == 0))
			}
		}
	})
	out.table(in, "FIELDS", func() {
		for _, parameter := range p.Parameters {
			out.reportField(parameter.Field)
		}
	})
	return nil
}

// mayStart asks for a transaction that starts the program, or else for SA38.
func (s *Server) mayStart(p programs.Program, transaction string) bool {
	starts := transaction == "" || transaction == p.Transaction ||
		slices.ContainsFunc(p.Variants, func(v programs.Variant) bool { return v.Transaction == transaction })
	return starts && !slices.Contains(s.config.Denied, cmp.Or(transaction, "SA38")) && !slices.Contains(s.config.Denied, p.Name)
}

func (s *Server) runForALV(p programs.Program, in request, out *reply) error {
	values := p.Defaults()
	if in.flag("VARIANT") {
		var ok bool
		if values, ok = p.Variant(in.text("VARIANT"), s.config.Now()); !ok {
			return &exception{name: "NO_VARIANT"}
		}
	}
	maps.Copy(values, in.selection("SELECTIONS"))
	output, err := p.Run(s.world, values)
	switch abort, aborted := errors.AsType[programs.Abort](err); {
	case aborted:
		return &failure{text: systemError, kind: "ERROR_MESSAGE_STATE", message: string(abort)}
	case err != nil:
		return err
	case len(output.Lines) > 0:
		return &exception{name: "NOT_TABULAR"}
	}
	table := cmp.Or(output.Table, &programs.Table{})
	out.rows = len(table.Rows)
	out.values("ROW_COUNT", strconv.Itoa(len(table.Rows)), "CELLS", cells(table.Rows))
	out.table(in, "FIELDS", func() {
		for _, c := range table.Columns {
			out.reportField(c.Field)
		}
	})
	return nil
}

func cells(rows []world.Row) string {
	var text strings.Builder
	for _, row := range rows {
		for _, value := range row {
			for _, c := range []byte(value) {
				if c < ' ' || c == '%' || c == '|' {
					fmt.Fprintf(&text, "%%%02X", c)
				} else {
					text.WriteByte(c)
				}
			}
			text.WriteByte('|')
		}
	}
	return text.String()
}

func (r *reply) reportField(f world.Field) {
	r.structure("item", "FIELDNAME", f.Name, "DATATYPE", f.Type, "LENG", numeric(f.Length, 6), "DECIMALS", numeric(f.Decimals, 6),
		"CONVEXIT", f.ConvExit, "LOWERCASE", mark(f.Lowercase), "FIELDTEXT", f.Text, "REFFIELD", f.RefField)
}
