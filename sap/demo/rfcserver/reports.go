package rfcserver

import (
	"cmp"
	"slices"
	"sync"

	"spile/sap/demo/programs"
	"spile/sap/demo/world"
)

// reportUser is the only user who can log on, and so owns every job.
const reportUser = "DEMO"

// ReportOptions vary how a system runs reports.
type ReportOptions struct {
	// DateFormat is the user's DATFM, from 1, the default, to 6. DecimalFormat
	// is the user's DCPFM: empty, X or Y.
	DateFormat, DecimalFormat string
	// ModuleVersion is that of Z_SPILE_REPORT's interface; the default is 1.
	ModuleVersion int
	// EditList, if set, changes a job's list before it goes to the spool.
	EditList func(lines []string) []string
}

// reportState is what a server remembers of reports.
type reportState struct {
	mu     sync.Mutex
	jobs   map[string]*job
	opened int
}

// reportSession is what an ABAP session remembers. Calls reach it one at a time.
type reportSession struct{ inXBP bool }

// reportModules returns the modules that describe and run reports. It is called
// once, before the server serves.
func (s *Server) reportModules() []module {
	options := &s.config.Reports
	options.DateFormat, options.ModuleVersion = cmp.Or(options.DateFormat, "1"), cmp.Or(options.ModuleVersion, 1)
	s.reports.jobs = map[string]*job{}
	programs.Register(s.world)
	s.world.Extend("TBTCO", s.jobRows)
	s.world.Extend("USR01", func() []world.Row {
		return []world.Row{{world.Client, reportUser, "", options.DateFormat, options.DecimalFormat}}
	})
	return slices.Concat([]module{variantModule, spileModule}, sessionModules, jobModules)
}

var selectionFields = []field{
	charField("SELNAME", 8), charField("KIND", 1), charField("SIGN", 1), charField("OPTION", 2), charField("LOW", 45), charField("HIGH", 45),
}

func (r request) selection(table string) programs.Selection {
	rows, _ := r.child(table)
	s := programs.Selection{}
	for _, row := range rows.Children {
		name := row.text("SELNAME")
		s[name] = append(s[name], programs.Option{Sign: row.text("SIGN"), Option: row.text("OPTION"), Low: row.text("LOW"), High: row.text("HIGH")})
	}
	return s
}

// selection writes at least one row for each parameter, with the pairs that more adds.
func (r *reply) selection(p programs.Program, s programs.Selection, more func(programs.Parameter) []string) {
	for _, parameter := range p.Parameters {
		options := s[parameter.Name]
		if len(options) == 0 {
			options = []programs.Option{{}}
		}
		for _, o := range options {
			pairs := []string{"SELNAME", parameter.Name, "KIND", kindOf(parameter), "SIGN", o.Sign, "OPTION", o.Option, "LOW", o.Low, "HIGH", o.High}
			if more != nil {
				pairs = append(pairs, more(parameter)...)
			}
			r.structure("item", pairs...)
		}
	}
}

func kindOf(p programs.Parameter) string {
	if p.Range {
		return "S"
	}
	return "P"
}

var variantModule = module{
	name: "RS_VARIANT_CONTENTS_RFC",
	parameters: []parameter{
		textIn("REPORT", "RALDB_REPO", 40).mandatory(), textIn("VARIANT", "RALDB_VARI", 14).mandatory(), textIn("MOVE_OR_WRITE", "CHAR1", 1),
		table("VALUTAB", "RSPARAMS", selectionFields...), raises("VARIANT_NON_EXISTENT"),
	},
	run: (*Server).variantContents,
}

// variantContents writes values as people see them, unless it is asked to move them.
func (s *Server) variantContents(in request, out *reply) error {
	p, _ := programs.Find(in.text("REPORT"))
	values, ok := p.Variant(in.text("VARIANT"), s.config.Now())
	if !ok {
		return &exception{"VARIANT_NON_EXISTENT", "DB", "612", "Variant " + in.text("VARIANT") + " does not exist"}
	}
	if in.text("MOVE_OR_WRITE") != "M" {
		values = p.Displayed(values, programs.Format{Date: s.config.Reports.DateFormat, Decimal: s.config.Reports.DecimalFormat})
	}
	out.table(in, "VALUTAB", func() { out.selection(p, values, nil) })
	return nil
}
