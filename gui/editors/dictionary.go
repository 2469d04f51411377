package editors

import (
	"context"
	"errors"
	"slices"
	"time"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/plan"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

var (
	errNoSystem  = errors.New("the project has no system to ask: add one under Systems")
	errCancelled = errors.New("you cancelled the request")
)

// dictionary fetches the tables and reports that a page needs, one after the other.
type dictionary struct {
	page *page
	busy *widgets.Busy
	// answers has an entry without table and error for each question that is in
	// the queue, whose first is being fetched.
	answers map[question]*answer
	queue   []question
	// dialogs are loaded, like the page, when an answer comes.
	dialogs []*form.Form
}

// question asks for a table or a report by SAP's name.
type question struct {
	source string
	report bool
}

type answer struct {
	// table has a report's parameters as its columns, which are nil only while unknown.
	table  data.Table
	report connect.Report
	err    error
	fresh  catalog.Freshness
}

func newDictionary(p *page) *dictionary {
	d := &dictionary{page: p, busy: widgets.NewBusy(), answers: map[question]*answer{}}
	d.busy.OnCancelled = func() {
		for _, q := range d.queue {
			d.answers[q].err = errCancelled
		}
		d.queue = nil
		d.load()
	}
	return d
}

// known returns what is known of a table, without asking.
func (d *dictionary) known(source string) answer { return d.answer(question{source: source}) }

// want is known, but asks SAP for a table that was never asked for.
func (d *dictionary) want(source string) answer { return d.seek(question{source: source}) }

func (d *dictionary) answer(q question) answer {
	if a := d.answers[q]; a != nil {
		return *a
	}
	return answer{}
}

func (d *dictionary) seek(q question) answer {
	if d.answers[q] == nil && q.source != "" {
		d.ask(q, catalog.Cached)
	}
	return d.answer(q)
}

// ask keeps the columns that are known until there are new ones.
func (d *dictionary) ask(q question, fresh catalog.Freshness) {
	if slices.Contains(d.queue, q) {
		return
	}
	known := d.answer(q)
	d.answers[q] = &answer{table: known.table, report: known.report, fresh: fresh}
	if d.queue = append(d.queue, q); len(d.queue) == 1 {
		d.next()
	}
}

func (d *dictionary) next() {
	q := d.queue[0]
	a := d.answers[q]
	fresh, sap := a.fresh, d.page.desk.Catalog
	system, ok := d.page.desk.System(d.page.route.Package)
	text := "Reading the " + map[bool]string{false: "fields", true: "parameters"}[q.report] + " of " + q.source + "…"
	desk.Start(d.page.desk, d.busy, text, func(ctx context.Context) (got answer, err error) {
		switch {
		case !ok:
			err = errNoSystem
		case q.report:
			got.report, err = sap.Report(ctx, system, q.source, fresh)
			got.table = data.Table{Name: got.report.Program, Description: got.report.Description, Columns: plan.Parameters(got.report)}
		default:
			got.table, err = sap.Describe(ctx, system, q.source, fresh)
		}
		return got, err
	}, func(got answer, err error) {
		if a.err = err; err == nil {
			a.table, a.report = got.table, got.report
		}
		if d.queue = d.queue[1:]; len(d.queue) > 0 {
			d.next()
		}
		d.load()
	})
}

func (d *dictionary) load() {
	d.page.form.Load()
	for _, f := range d.dialogs {
		f.Load()
	}
}

// offer lists columns of a table. While they are not known, a name can be typed.
func (a answer) offer(columns data.Schema, nothing string) form.Offer {
	switch {
	case a.table.Columns != nil:
	case a.err != nil:
		return form.Offer{Open: true, Nothing: "SAP's fields are not at hand. Type the field's name."}
	default:
		return form.Offer{Open: true, Nothing: "Reading the fields…"}
	}
	offer := form.Offer{Nothing: nothing}
	for _, c := range columns {
		offer.Items = append(offer.Items, form.Named(c.Name, c.Description))
	}
	return offer
}

// dialog returns a dialog over the page, which sees its problems and its dictionary.
func (p *page) dialog(title string) *form.Dialog {
	d := form.NewDialog(p.form, title)
	d.Form.Problems = p.problems
	p.dictionary.dialogs = append(p.dictionary.dialogs, d.Form)
	return d
}

// afterTyping waits a moment, in which the next keystroke cancels the job
// before it has reached SAP.
func afterTyping(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(300 * time.Millisecond):
		return nil
	}
}
