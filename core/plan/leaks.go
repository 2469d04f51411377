package plan

import (
	"slices"
	"strings"

	"spile/core/data"
	"spile/core/model"
)

// warnOfLeaks names the unmarked fields through which personal values can reach the disk.
func (b *builder) warnOfLeaks(t *Table, trail trail) {
	if t.Report != nil || !t.Reads() || t.Model.Strategy == model.Layout {
		return
	}
	var carriers []string
	for _, c := range t.Query.Table.Columns {
		written, origin := t.Result.Index(c.Name) >= 0, trail.origin[place{t, c.Name}]
		filtered := slices.ContainsFunc(t.Model.Filters, func(r model.FilterRelation) bool { return strings.EqualFold(r.Field, c.Name) })
		// The spool holds what feeds a repository, and the record a filter's values.
		stored := written || !c.Hidden && (filtered || trail.tied[place{t, c.Name}])
		if t.Model.IsPersonal(c.Name) || !stored {
			continue
		}
		switch namesake := b.markedNamesake(c); {
		case origin != "":
			b.warn("table %s: %s is not marked as personal, but a repository ties it to %s, which is: "+
				"it shows those values in the clear, and cannot be joined to their pseudonyms", t.Model.Name, c.Name, origin)
		case namesake != "":
			b.warn("table %s: %s is not marked as personal, but it is in %s: here its values stay in the clear", t.Model.Name, c.Name, namesake)
		case written && c.Privacy == data.Carrier:
			carriers = append(carriers, c.Name)
		}
	}
	if len(carriers) > 0 {
		b.warn("table %s: values of other tables can show in the clear in %s: mark as personal what may be about people",
			t.Model.Name, strings.Join(carriers, ", "))
	}
}

// markedNamesake returns a table of the Package that marks a field of the same
// name, type and length, or "".
func (b *builder) markedNamesake(c data.Column) string {
	for _, t := range b.Package.Tables {
		if !t.IsPersonal(c.Name) {
			continue
		}
		if other, ok := b.Tables[t.Source].Table.Columns.Find(c.Name); ok && other.Type == c.Type && other.Length == c.Length {
			return t.Name
		}
	}
	return ""
}
