package editors

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/connect"
	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// endpointEditor is the page of a system or destination.
type endpointEditor struct {
	*page
	subject form.Subject[model.Endpoint]
	// typed holds the fields of secrets, by key. Their texts reach no model.
	typed   map[string]*widgets.Entry
	outcome *outcome
	// diagnosis is that of the outcome, if diagnosed is set.
	diagnosis connect.Diagnosis
	diagnosed bool
}

func endpointsOf(c *model.Config, kind model.Kind) []model.Endpoint {
	if kind == model.SystemKind {
		return c.Systems
	}
	return c.Destinations
}

func (p *page) endpointPage() fyne.CanvasObject {
	e := &endpointEditor{page: p, typed: map[string]*widgets.Entry{}, outcome: newOutcome(p.form)}
	e.subject = func(m *model.Project) *model.Endpoint {
		if e.isSystem() {
			return m.Config.EditSystem(p.name())
		}
		return m.Config.EditDestination(p.name())
	}
	body := p.form.Dynamic(func() string { return e.endpoint().Type }, func(f *form.Form) fyne.CanvasObject {
		return f.Tabs(e.withAllowedReports(form.Tab{Title: "Connection", Build: e.connectionTab}, form.Tab{Title: "Advanced", Build: e.advancedTab})...)
	})
	return p.frame(func() string { return joined(titled(p.route.Ref.Kind), e.connector(e.endpoint().Type).label) }, body)
}

func (e *endpointEditor) isSystem() bool { return e.route.Ref.Kind == model.SystemKind }

func (e *endpointEditor) endpoint() model.Endpoint { return e.subject.In(e.form.Models()) }

type connector struct {
	label    string
	settings connect.Settings
}

func (e *endpointEditor) connector(typ string) connector {
	if e.isSystem() {
		c, _ := connect.Find(e.desk.Connectors.Sources, typ)
		return connector{c.Label, c.Settings}
	}
	c, _ := connect.Find(e.desk.Connectors.Destinations, typ)
	return connector{c.Label, c.Settings}
}

func (e *endpointEditor) settings() connect.Settings { return e.connector(e.endpoint().Type).settings }

// split parts the settings that a connection needs, with those that stand
// among them, from the rarely used ones after them.
func (e *endpointEditor) split() (usual, rare connect.Settings) {
	all := e.settings()
	count := min(1, len(all))
	for i, s := range all {
		if s.Required || s.Secret {
			count = i + 1
		}
	}
	return all[:count], all[count:]
}

func (e *endpointEditor) connectionTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	types := model.Types(e.desk.Connectors.Destinations)
	if e.isSystem() {
		types = model.Types(e.desk.Connectors.Sources)
	}
	typ := form.Select(f, form.Always(types), func(typ string) string { return e.connector(typ).label },
		form.Derived(e.subject, "Change type", func(e model.Endpoint) string { return e.Type },
			func(e *model.Endpoint, typ string) { e.Type, e.Values = typ, connect.Values{} }))
	rows := []fyne.CanvasObject{settingRow("Type", typ, "", f.At(e.path("type"), typ))}
	usual, _ := e.split()
	for _, s := range usual {
		if s.Secret {
			rows = append(rows, e.secretRow(f, s))
		} else {
			rows = append(rows, e.row(f, s))
		}
	}
	about := description(f, e.subject, func(e *model.Endpoint) *string { return &e.Description })
	return form.Scrolled(append(rows, settingRow("Description", about, "", nil), widgets.Pad(0, 6, e.testRow(f)))...)
}

func (e *endpointEditor) advancedTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	usual, rare := e.split()
	var rows []fyne.CanvasObject
	for _, s := range rare {
		rows = append(rows, e.row(f, s))
	}
	for _, s := range usual {
		if s.Secret {
			rows = append(rows, e.row(f, connect.Setting{Key: s.EnvKey(), Label: s.Label + " variable", When: s.When,
				Help: "an environment variable to read it from, in place of the keyring"}))
		}
	}
	if len(rows) == 0 {
		return widgets.NewEmpty("This type has no further settings.", "", nil)
	}
	return form.Scrolled(rows...)
}

const settingLabelWidth = 170

func settingRow(label string, control fyne.CanvasObject, help string, place *form.Place) fyne.CanvasObject {
	const controlWidth = 290
	right := container.NewVBox(form.Widths{controlWidth, form.Rest}.Of(control, widgets.NewMuted(help).Shrinking()))
	if place != nil {
		right.Add(place.Line)
	}
	return form.Widths{settingLabelWidth, form.Rest}.Of(form.Label(label), right)
}

// shows reports whether a setting applies, or has a value that is to be cleared.
func (e *endpointEditor) shows(s connect.Setting) bool {
	table, values := e.settings(), e.endpoint().Values
	return table.Applies(s, values) || values[s.Key] != "" && !e.keyApplies(s.Key, values)
}

func (e *endpointEditor) keyApplies(key string, values connect.Values) bool {
	table := e.settings()
	return slices.ContainsFunc(table, func(s connect.Setting) bool {
		return (s.Key == key || s.Secret && s.EnvKey() == key) && table.Applies(s, values)
	})
}

func (e *endpointEditor) row(f *form.Form, s connect.Setting) fyne.CanvasObject {
	text := form.Derived(e.subject, "Change "+s.Label, func(e model.Endpoint) string { return e.Values[s.Key] },
		func(e *model.Endpoint, text string) { e.Values[s.Key] = text })
	// A choice takes along the settings that it makes meaningless.
	choice := form.Derived(e.subject, text.Step, func(now model.Endpoint) string { return e.settings().Resolve(now.Values)[s.Key] },
		func(changed *model.Endpoint, choice string) {
			changed.Values[s.Key] = when(choice != s.Default, choice)
			now := maps.Clone(changed.Values)
			maps.DeleteFunc(changed.Values, func(key, value string) bool { return value == "" || !e.keyApplies(key, now) })
		})
	var control interface {
		fyne.CanvasObject
		fyne.Focusable
	}
	switch s.Kind {
	case connect.ChoiceSetting:
		control = form.Select(f, form.Always(s.Choices), func(c string) string { return c }, choice)
	case connect.BoolSetting:
		control = f.Check("", form.Value[bool]{
			Step: choice.Step,
			Get:  func(m *model.Project) bool { return choice.Get(m) == "true" },
			Set:  func(m *model.Project, on bool) error { return choice.Set(m, strconv.FormatBool(on)) },
		})
	default:
		control = f.Entry(s.Default+when(s.Required && s.Default == "", "Required"), text)
	}
	place := f.At(func() []string { return e.path(when(e.shows(s), s.Key))() }, control)
	return f.When(func() bool { return e.shows(s) }, settingRow(s.Label, control, s.Help, place))
}

// account says to what a test applies, so that its outcome goes when that changes.
func (e *endpointEditor) account() string { return fmt.Sprint(e.endpoint().Type, e.endpoint().Values) }
