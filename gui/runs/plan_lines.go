package runs

import (
	"slices"
	"strings"

	"spile/core/model"
	"spile/core/runner"
	"spile/gui/look"
	"spile/gui/widgets"
)

var planColumns = []column{{"Table", 190, false}, {"SAP table", 110, false}, {"Strategy", 120, false}, {"Fields", 56, true}, {"Variant", 0, false}}

func planHeading(plan runner.Plan) heading {
	return heading{title: "Plan", facts: joined("what a run of "+plan.Task+" would do now", "no business data was read")}
}

func planLines(plan runner.Plan) []line {
	var lines []line
	for _, system := range plan.Systems {
		lines = append(lines, systemLine(system.Name, system.Identity, system.At))
		lines = append(lines, troubles(system.Error, system.Warnings)...)
		for _, group := range system.Groups {
			lines = append(lines, groupPlanLines(group)...)
		}
	}
	return lines
}

func groupPlanLines(g runner.GroupPlan) []line {
	var lines []line
	for i, t := range g.Tables {
		kind, strategy := model.TableKind, title(t.Strategy)
		if t.Virtual {
			kind, strategy = model.VirtualTableKind, "Virtual"
		}
		fields, related := widgets.Number(t.Fields), model.RepositoryKind
		if t.Report {
			kind, related, fields = model.ReportKind, model.ReportKind, ""
		}
		if t.Missing {
			strategy = "Not in this system"
		}
		variant := variantOf(g.Variant, g.Reason, i)
		lines = append(lines, line{icon: look.Icon(kind), opens: i == 0, cells: []string{t.Name, t.Source, strategy, fields, variant}})
		if len(t.Masked) > 0 {
			lines = append(lines, note(kind, "Masks "+strings.Join(t.Masked, ", ")+"."))
		}
		if len(t.Filters) > 0 {
			lines = append(lines, note(model.FilterKind, joined(t.Filters...)))
		}
		if len(t.Relations) > 0 {
			lines = append(lines, note(related, sentences(t.Relations)))
		}
		if how := slices.Concat(t.Widened, t.Notes); len(how) > 0 {
			lines = append(lines, note(model.SystemKind, sentences(how)))
		}
	}
	for _, r := range g.RealTime {
		lines = append(lines, numbersNote(r.Name, r.Object, r.New, r.Pending, r.External))
	}
	for _, r := range g.Repositories {
		text := r.Name + " (" + strings.Join(r.Fields, ", ") + ")"
		if r.LastTuples != nil {
			text += ": " + widgets.Count(*r.LastTuples, "entry", "entries") + " in the last run"
		}
		lines = append(lines, note(model.RepositoryKind, text))
	}
	return append(lines, troubles(g.Error, g.Warnings)...)
}

func sentences(messages []string) string {
	var text []string
	for _, message := range messages {
		text = append(text, widgets.Sentence(message))
	}
	return strings.Join(text, " ")
}
