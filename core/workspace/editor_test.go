package workspace_test

import (
	"slices"

	"pgregory.net/rapid"

	"spile/core/model"
)

// editor makes random edits, most of which leave a model with problems.
type editor struct {
	t *rapid.T
	p *model.Project
}

func pick[T any](e editor, choices ...T) T { return rapid.SampledFrom(choices).Draw(e.t, "choice") }

// some calls change on one of the elements, if there is any.
func some[T any](e editor, elements []T, change func(*T)) {
	if len(elements) > 0 {
		change(&elements[rapid.IntRange(0, len(elements)-1).Draw(e.t, "index")])
	}
}

// vary inserts, removes, changes or moves an entry, or drops the list.
func vary[S ~[]T, T any](e editor, list *S, change func(*T)) {
	i := rapid.IntRange(0, len(*list)).Draw(e.t, "position")
	e.oneOf(
		func() {
			var entry T
			*list = slices.Insert(*list, i, entry)
			change(&(*list)[i])
		},
		func() { some(e, *list, change) },
		func() { *list = slices.Delete(*list, i, min(i+1, len(*list))) },
		func() { slices.Reverse(*list) },
		func() { *list = pick(e, nil, S{}) },
	)
}

func (e editor) oneOf(edits ...func()) { edits[rapid.IntRange(0, len(edits)-1).Draw(e.t, "edit")]() }

func (e editor) name() string {
	return pick(e, "A", "a", "Keys", "EBELN", "BELNR", "Company Code", "PRD", "Year", "v1.2", "Größe", "it's", "true", "1")
}

func (e editor) text() string {
	if rapid.Bool().Draw(e.t, "arbitrary") {
		return rapid.StringN(0, 8, -1).Draw(e.t, "text")
	}
	return pick(e, e.name(), "", " x ", "a\r\nb", `C:\new`, `"'#]},`, "0001", "today-1d")
}

func (e editor) texts(list *[]string) { vary(e, list, func(s *string) { *s = e.text() }) }

func (e editor) values(list *model.Values) { e.texts((*[]string)(list)) }

func (e editor) inPackage(change func(*model.Package)) {
	some(e, e.p.Packages, func(p **model.Package) { change(*p) })
}

func (e editor) element(change func(pkg string, ref model.Ref)) {
	e.inPackage(func(p *model.Package) {
		kind := pick(e, model.TableKind, model.FilterKind, model.RepositoryKind, model.RealTimeKind, model.ReportKind)
		some(e, p.Names(kind), func(name *string) { change(p.Name, model.Ref{Kind: kind, Name: *name}) })
	})
}

func (e editor) thing(change func(model.Ref)) {
	var refs []model.Ref
	for _, s := range e.p.Config.Systems {
		refs = append(refs, model.Ref{Kind: model.SystemKind, Name: s.Name})
	}
	for _, d := range e.p.Config.Destinations {
		refs = append(refs, model.Ref{Kind: model.DestinationKind, Name: d.Name})
	}
	for _, p := range e.p.Packages {
		refs = append(refs, model.Ref{Kind: model.PackageKind, Name: p.Name})
	}
	for _, t := range e.p.Tasks {
		refs = append(refs, model.Ref{Kind: model.TaskKind, Name: t.Name})
	}
	some(e, refs, func(r *model.Ref) { change(*r) })
}

func (e editor) any() {
	e.oneOf(e.table, e.relation, e.filter, e.task, e.repository, e.realTime, e.report, e.allowance, e.setting, e.toggle, e.add, e.rename,
		e.renameElement, func() { e.element(e.p.DeleteElement) }, func() { e.thing(e.p.Delete) })
}

// refused allows a name that is taken.
func (e editor) refused(err error) {
	if err != nil {
		wantError(e.t, err, "is taken")
	}
}

func (e editor) rename() { e.thing(func(r model.Ref) { e.refused(e.p.Rename(r, e.name())) }) }

func (e editor) renameElement() {
	e.element(func(pkg string, r model.Ref) { e.refused(e.p.RenameElement(pkg, r, e.name())) })
}

func (e editor) add() {
	e.inPackage(func(p *model.Package) {
		e.oneOf(
			func() { p.AddTable(e.name(), pick(e, false, true)) },
			func() { p.AddFilter(e.name()) },
			func() { p.AddRepository(e.name()) },
			func() { p.AddRealTime(e.name()) },
			func() { p.AddReport(e.name()) },
			func() { e.p.AddPackage(e.name()) },
			func() { e.p.AddTask(e.name(), p.Name) },
			func() { e.p.Config.AddSystem(e.name(), pick(e, "rfc", "odata", "", "other")) },
			func() { e.p.Config.AddDestination(e.name(), "duckdb") },
		)
	})
}

func (e editor) toggle() {
	e.inPackage(func(p *model.Package) {
		some(e, p.Tables, func(t *model.Table) { t.Optional, t.Strategy = !t.Optional, pick(e, model.Strategies...) })
		some(e, p.Filters, func(f *model.Filter) { f.Required, f.Type = !f.Required, pick(e, model.FilterTypes...) })
	})
	some(e, e.p.Tasks, func(t **model.Task) { (*t).DataStrategy = pick(e, model.DataStrategies...) })
}

func (e editor) table() {
	e.inPackage(func(p *model.Package) {
		some(e, p.Tables, func(t *model.Table) {
			e.oneOf(
				func() { e.texts(&t.Fields) },
				func() { e.texts(&t.Exclude) },
				func() { t.Source = e.text() },
				func() { t.Description, p.Description = e.text(), e.text() },
				func() { t.Virtual = !t.Virtual },
			)
		})
	})
}

func (e editor) filterRelation(r *model.FilterRelation) {
	e.oneOf(func() { r.Filter = e.text() }, func() { r.Field = e.text() })
}

func varyMap[M ~map[string]V, V any](e editor, m *M, value V) {
	if *m == nil {
		*m = M{}
	}
	key := pick(e, "A", "a", "EBELN", "EBELP", "BELNR", "GJAHR", "")
	e.oneOf(func() { (*m)[key] = value }, func() { delete(*m, key) }, func() { clear(*m) })
}

func (e editor) relation() {
	dependency := func(d *model.Dependency) {
		e.oneOf(
			func() { d.Repository = e.text() },
			func() { d.Type, d.DeltaOnly = pick(e, model.DependencyTypes...), !d.DeltaOnly },
			func() { varyMap(e, &d.Mapping, e.text()) },
		)
	}
	feed := func(f *model.Feed) {
		fields := pick(e, nil, []string{""}, []string{"x"}, []string{"X", "Y"})
		expression := model.Expression{Fields: fields, Offset: pick(e, 0, 3, -1), Length: pick(e, 0, 2)}
		e.oneOf(func() { f.Repository = e.text() }, func() { varyMap(e, &f.Mapping, expression) })
	}
	e.inPackage(func(p *model.Package) {
		some(e, p.Tables, func(t *model.Table) {
			e.oneOf(
				func() { vary(e, &t.Filters, e.filterRelation) },
				func() { vary(e, &t.DependsOn, dependency) },
				func() { vary(e, &t.Feeds, feed) },
				func() { t.Deletion = nil },
				func() {
					t.Deletion = &model.Deletion{Repository: e.text(), Confirm: pick(e, false, true)}
					varyMap(e, &t.Deletion.Mapping, e.text())
				},
			)
		})
	})
}

func (e editor) filter() {
	e.inPackage(func(p *model.Package) {
		some(e, p.Filters, func(f *model.Filter) {
			e.oneOf(
				func() { e.values(pick(e, &f.Default, &f.Values, &f.DefaultDelta)) },
				func() { f.Condition = pick(e, "", model.Between, model.NotLike) },
				func() { f.DataType, f.Scope = pick(e, model.DataTypes...), pick(e, model.Scopes...) },
			)
		})
	})
}

func (e editor) repository() {
	e.inPackage(func(p *model.Package) {
		some(e, p.Repositories, func(r *model.Repository) {
			some(e, r.Fields, func(field *string) {
				e.oneOf(
					func() { e.refused(e.p.RenameField(p.Name, r.Name, *field, e.name(), nil)) },
					func() { p.DeleteField(r.Name, *field) },
				)
			})
			e.texts(&r.Fields)
		})
	})
}

func (e editor) realTime() {
	feed := func(f *model.NumberFeed) {
		*pick(e, &f.Repository, &f.Numbers, &f.Subobject, &f.FiscalYear) = e.text()
	}
	e.inPackage(func(p *model.Package) {
		some(e, p.RealTime, func(r *model.RealTime) {
			e.oneOf(
				func() { r.Object, r.RetryDays = e.text(), pick(e, 0, -1, model.DefaultRetryDays) },
				func() { e.texts(&r.Ranges) },
				func() { vary(e, &r.Filters, e.filterRelation) },
				func() { vary(e, &r.Feeds, feed) },
			)
		})
	})
}

func (e editor) report() {
	e.inPackage(func(p *model.Package) {
		if len(p.Reports) == 0 {
			p.AddReport(e.name())
		}
		some(e, p.Reports, func(r *model.Report) {
			e.oneOf(
				func() { *pick(e, &r.Source, &r.SAPVariant, &r.Description) = e.text() },
				func() { r.Strategy = pick(e, model.ReportStrategies...) },
				func() { vary(e, &r.Filters, e.filterRelation) },
			)
		})
	})
}

func (e editor) allowance() {
	some(e, e.p.Config.Systems, func(s *model.Endpoint) {
		e.oneOf(
			func() { s.Allow(model.Allowance{Program: e.name(), Transaction: pick(e, "", e.name())}) },
			func() { s.Revoke(e.name()) },
			func() {
				vary(e, &s.AllowedReports, func(a *model.Allowance) { *pick(e, &a.Program, &a.Transaction) = e.text() })
			},
		)
	})
}

func (e editor) task() {
	some(e, e.p.Tasks, func(task **model.Task) {
		t, system := *task, pick(e, "PRD", "qas", "A")
		filter := pick(e, "Plant", "span", "Year", "Company Code", "Changed On", "A")
		values := pick(e, nil, model.Values{}, model.Values{e.text()}, model.Values{"1", "2", "3", e.text()})
		e.oneOf(
			func() { pick(e, &t.Values, &t.InitialValues, &t.DeltaValues).Set(filter, values) },
			func() { t.SetSystemValues(system, filter, values) },
			func() { *pick(e, &t.Description, &t.Package, &t.Destination, &t.Database, &t.Schema) = e.text() },
			func() { e.texts(&t.Systems) },
			func() { t.RemoveSystem(system) },
			func() { varyMap(e, &t.FiscalYearVariants, e.text()) },
		)
	})
}

func (e editor) setting() {
	some(e, pick(e, e.p.Config.Systems, e.p.Config.Destinations), func(s *model.Endpoint) {
		key := pick(e, "url", "client", "user", "slots", "transport", "folder", "password", "password_env", "range_objects")
		e.oneOf(func() { s.Values[key] = e.text() }, func() { s.Type = pick(e, "rfc", "odata", "") })
	})
}
