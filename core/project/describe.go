package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spile/core/model"
	"spile/core/project/tomldoc"
)

// Summary says in words, one line each, what a Package reads from SAP and what
// it asks of a Task.
func Summary(p *model.Package) []string {
	var lines []string
	for _, r := range p.Reports {
		lines = append(lines, summarizeReport(r))
	}
	for _, r := range p.RealTime {
		ranges := "every internal interval"
		if r.Ranges != nil {
			ranges = "the intervals " + enumerate(r.Ranges)
		}
		lines = append(lines, fmt.Sprintf("follows %s of number range object %s", ranges, r.Object))
	}
	for _, t := range p.Tables {
		lines = append(lines, summarizeTable(t))
	}
	for _, f := range p.Filters {
		if f.Type != model.Fixed && f.Required && len(f.Default) == 0 {
			lines = append(lines, "needs values for filter "+f.Name)
		}
	}
	return lines
}

func summarizeReport(r model.Report) string {
	line := "runs the report " + r.Source
	if r.Name != r.Source {
		line += " into " + r.Name
	}
	var given []string
	if r.SAPVariant != "" {
		given = append(given, "its variant "+r.SAPVariant)
	}
	for _, f := range r.Filters {
		given = append(given, fmt.Sprintf("filter %s on %s", f.Filter, f.Field))
	}
	return line + ", with " + cmp.Or(enumerate(given), "its own defaults") + summarizeMarks(r.Personal) +
		"; a report can change data in SAP, and runs only where you allow it"
}

func summarizeMarks(personal []string) string {
	if len(personal) == 0 {
		return ""
	}
	return "; marks " + enumerate(personal) + " as personal"
}

func summarizeTable(t model.Table) string {
	var line string
	switch {
	case t.Virtual:
		line = fmt.Sprintf("reads %s without keeping its rows", t.Source)
	case t.Strategy == model.Layout:
		return fmt.Sprintf("makes an empty table %s like %s", t.Name, t.Source)
	case t.Fields != nil:
		line = fmt.Sprintf("reads %s of %s", enumerate(append([]string{"the key"}, t.Fields...)), t.Source)
	case len(t.Exclude) > 0:
		line = fmt.Sprintf("reads all fields of %s but %s", t.Source, enumerate(t.Exclude))
	default:
		line = "reads all fields of " + t.Source
	}
	if !t.Virtual && t.Name != t.Source {
		line += " into " + t.Name
	}
	var limits []string
	for _, r := range t.Filters {
		limits = append(limits, fmt.Sprintf("filter %s on %s", r.Filter, r.Field))
	}
	for _, d := range t.DependsOn {
		if d.DeltaOnly {
			limits = append(limits, "in delta runs repository "+d.Repository)
		} else {
			limits = append(limits, "repository "+d.Repository)
		}
	}
	if len(limits) == 0 {
		line += ", every row"
	} else {
		line += ", limited by " + enumerate(limits)
	}
	line += summarizeMarks(t.Personal)
	if t.DeltaLoad {
		line += "; subscribes to its changes in SAP"
	}
	if t.Deletion != nil {
		line += "; deletes the result rows that repository " + t.Deletion.Repository + " names"
	}
	return line
}

// enumerate joins words as in "A, B and C", and cuts a long list short.
func enumerate(words []string) string {
	const most = 12
	if len(words) > most {
		words = append(slices.Clone(words[:most-1]), fmt.Sprintf("%d more", len(words)-most+1))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// Differences says in words, one line each, what would change if a Package
// were replaced by another. Names of the Packages, comments and order do not count.
func Differences(from, to *model.Package) []string {
	var lines []string
	eachPair(encodePackage(from), encodePackage(to), func(key string, a, b *node) {
		if !a.Section {
			lines = append(lines, difference(key, a, b))
			return
		}
		eachPair(a, b, func(name string, a, b *node) {
			ref, _ := model.RefAt([]string{key, name})
			switch {
			case a == nil:
				lines = append(lines, fmt.Sprintf("%s is added", ref))
			case b == nil:
				lines = append(lines, fmt.Sprintf("%s is removed", ref))
			default:
				eachPair(a, b, func(key string, a, b *node) {
					if key == "source" && ref.Kind == model.ReportKind {
						key = "transaction or program"
					}
					lines = append(lines, fmt.Sprintf("%s: %s", ref, difference(key, a, b)))
				})
			}
		})
	})
	return lines
}

// eachPair visits the children that differ between two tables. One of the two
// is nil where its table lacks the key.
func eachPair(from, to *node, visit func(key string, a, b *node)) {
	for _, b := range to.Children {
		if a := from.Child(b.Key); !tomldoc.Equal(a, b) {
			visit(b.Key, a, b)
		}
	}
	for _, a := range from.Children {
		if to.Child(a.Key) == nil {
			visit(a.Key, a, nil)
		}
	}
}

// keyWords names a key as the window does.
func keyWords(key string) string {
	return cmp.Or(map[string]string{
		"depends_on": "dependencies", "deletion": "deletion dependency", "feeds": "target repositories",
		"exclude": "fields left out", "load": "load type", "default_delta": "default for Delta", "source": "SAP table",
		"sap_variant": "variant in SAP", "personal": "personal fields",
	}[key], strings.ReplaceAll(key, "_", " "))
}

func difference(key string, a, b *node) string {
	if a != nil && b != nil && a.Kind == tomldoc.List {
		before, after := allInWords(a.Leaves()), allInWords(b.Leaves())
		var parts []string
		if gained := lacking(before, after); len(gained) > 0 {
			parts = append(parts, "adds "+enumerate(gained))
		}
		if lost := lacking(after, before); len(lost) > 0 {
			parts = append(parts, "removes "+enumerate(lost))
		}
		return fmt.Sprintf("%s: %s", keyWords(key), cmp.Or(strings.Join(parts, "; "), "changes the order"))
	}
	absent := cmp.Or(map[string]string{"fields": "all", "ranges": "all"}[key], "none")
	words := func(n *node) string {
		if n == nil || (n.Scalar() && n.Text == "") {
			return absent
		}
		return inWords(n)
	}
	return fmt.Sprintf("%s changes from %s to %s", keyWords(key), words(a), words(b))
}

// inWords spells a value without TOML's punctuation.
func inWords(n *node) string {
	if n.Scalar() {
		return cmp.Or(n.Text, "blank")
	}
	if n.Kind == tomldoc.List {
		return cmp.Or(enumerate(allInWords(n.Leaves())), "an empty list")
	}
	var parts []string
	for _, c := range n.Stated() {
		parts = append(parts, c.Key+" "+inWords(c))
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func allInWords(nodes []*node) []string {
	words := make([]string, len(nodes))
	for i, n := range nodes {
		words[i] = inWords(n)
	}
	return words
}

// lacking returns the words that a list lacks.
func lacking(list, words []string) []string {
	has := map[string]bool{}
	for _, word := range list {
		has[word] = true
	}
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return has[word] })
}
