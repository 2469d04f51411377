package evidence

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"spile/core/durable"
	"spile/core/record"
)

var writers = map[string]func(path string, e Evidence) error{
	".html": writePage,
	".htm":  writePage,
	".json": durable.Save[Evidence],
}

// CheckPath refuses a path whose extension names no format.
func CheckPath(path string) error {
	if writers[strings.ToLower(filepath.Ext(path))] == nil {
		return fmt.Errorf("cannot tell the format of %s: end its name in .html or .json", path)
	}
	return nil
}

// Write writes the evidence in the format that path's extension names. After an
// error, a file that was at path is as it was.
func (e Evidence) Write(path string) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	if err := writers[strings.ToLower(filepath.Ext(path))](path, e); err != nil {
		return fmt.Errorf("write the evidence to %s: %w", path, err)
	}
	return nil
}

//go:embed page.html page.css
var pageFiles embed.FS

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"moment": moment, "n": grouped, "amount": groupedText, "counted": counted, "join": strings.Join,
	}).ParseFS(pageFiles, "page.*"))
})

func writePage(path string, e Evidence) error {
	return durable.Write(path, func(out io.Writer) error { return pageTemplate().Execute(out, page{e}) })
}

// page is the evidence with what the template asks about it.
type page struct{ Evidence }

// Label names a table or real-time object, with its system if there are several.
func (p page) Label(system, name string) string {
	if len(p.Systems) > 1 || slices.ContainsFunc(p.Findings, func(f record.Finding) bool { return f.System != system }) {
		return system + " · " + name
	}
	return name
}

// Title is a table's label, which tells an earlier run's rows from this one's.
func (p page) Title(t Table) string {
	if t.ReadBy != "" {
		return p.Label(t.System, t.Name) + " (kept rows)"
	}
	return p.Label(t.System, t.Name)
}

// Delivered returns the tables that have a hash.
func (p page) Delivered() []Table {
	return slices.DeleteFunc(slices.Clone(p.Tables), func(t Table) bool { return t.Content == nil })
}

// WithAmounts returns the tables that have totals.
func (p page) WithAmounts() []Table {
	return slices.DeleteFunc(p.Delivered(), func(t Table) bool { return len(t.Content.Amounts) == 0 })
}

// Notes returns each note on a table's amounts once.
func (page) Notes(t Table) (notes []string) {
	for _, amount := range t.Content.Amounts {
		if amount.Note != "" && !slices.Contains(notes, amount.Note) {
			notes = append(notes, amount.Note)
		}
	}
	return notes
}

// Worst returns the worst result of a table's checks, or "" if none applies.
func (page) Worst(t Table) Result {
	results := slices.Collect(maps.Values(t.Results))
	for _, result := range []Result{Differs, Unavailable, Agrees} {
		if slices.Contains(results, result) {
			return result
		}
	}
	return ""
}

// Gaps returns all that a real-time object gave up.
func (page) Gaps(n Numbers) []record.Gap { return slices.Concat(n.Gaps, n.Lacking) }
