package editors

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/catalog"
	"spile/core/model"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// systemImport is the dialog that offers the systems of SAP Logon.
type systemImport struct {
	desk                 *desk.Desk
	dialog               *form.Dialog
	file                 *widgets.Path
	search, client, user *widgets.Entry
	list                 *widgets.List
	problem              *widgets.ProblemLine

	offer  catalog.Offer
	shown  []catalog.Candidate
	ticked map[string]bool
}

// ImportSystems adds the systems that the user ticks in SAP Logon's list.
func ImportSystems(d *desk.Desk) {
	i := &systemImport{
		desk: d, dialog: form.NewDialog(form.New(d), "Import systems from SAP Logon"), problem: widgets.NewProblemLine(),
		file:   widgets.NewPath(d.Window, widgets.ExistingFile, "", ".xml"),
		client: widgets.NewEntry("such as 100"), user: widgets.NewEntry(""),
	}
	i.dialog.Width, i.dialog.Height = 760, 520
	i.file.Entry.OnChanged = func(string) {
		if strings.HasSuffix(strings.ToLower(i.file.Path()), ".xml") {
			i.read()
		}
	}
	i.search = widgets.NewSearch("Search", func(string) { i.narrow() })
	i.list = widgets.NewList(func() int { return len(i.shown) }, newCandidateRow, i.fillRow)
	i.list.OnSelected = func(row int) {
		i.list.UnselectAll()
		i.tick(i.shown[row].Name, !i.ticked[i.shown[row].Name])
	}
	i.dialog.Add("Cancel", nil)
	f, button := i.dialog.Form, i.dialog.AddDefault("Import", i.add)
	f.Enabled(func() bool { return len(i.chosen()) > 0 }, button)
	count := f.Note(func() string { return fmt.Sprintf("%d of %d ticked", len(i.chosen()), len(i.offer.Systems)) })
	head := container.NewVBox(form.WideRow("File", i.file, nil), form.Row("Systems", i.search, count, nil))
	foot := container.NewVBox(
		form.Row("Client", i.client, widgets.NewMuted("SAP Logon seldom keeps it").Shrinking(), nil),
		form.Row("User", i.user, widgets.NewMuted("single sign-on needs none").Shrinking(), nil), i.problem)
	i.dialog.Show(form.Below(head, container.NewBorder(nil, foot, nil, nil, widgets.OnPanel(i.list))), i.search)
	i.read()
}

func (i *systemImport) read() {
	path, connectors := i.file.Path(), i.desk.Connectors
	desk.Start(i.dialog.Form.Desk, i.dialog.Busy, "Reading…", func(context.Context) (catalog.Offer, error) {
		return catalog.ReadDirectory(connectors, path)
	}, func(offer catalog.Offer, err error) {
		if i.offer, i.ticked = offer, map[string]bool{}; i.file.Path() == "" {
			i.file.Entry.Load(offer.Path)
		}
		if err == nil && len(offer.Systems) == 0 {
			offer.Warnings = append(offer.Warnings, "this file holds no system")
		}
		if i.problem.SetError(err); err == nil && len(offer.Warnings) > 0 {
			i.problem.Say(widgets.Explain(errors.New(strings.Join(offer.Warnings, "\n"))), true)
		}
		i.narrow()
	})
}

func (i *systemImport) narrow() {
	wanted := strings.ToLower(strings.TrimSpace(i.search.Text))
	i.shown = slices.DeleteFunc(slices.Clone(i.offer.Systems), func(c catalog.Candidate) bool {
		return !strings.Contains(strings.ToLower(c.Name+" "+c.Title+" "+c.Address), wanted)
	})
	i.list.Refresh()
	i.dialog.Form.Load()
}

func newCandidateRow() fyne.CanvasObject {
	return form.Widths{form.Own, 110, 230, form.Rest}.Of(widgets.NewCheck("", nil),
		widgets.NewStrong("").Shrinking(), widgets.NewText("").Shrinking(), widgets.NewMuted("").Shrinking())
}

func (i *systemImport) fillRow(row int, object fyne.CanvasObject) {
	c, cells := i.shown[row], object.(*fyne.Container).Objects
	check := cells[0].(*widgets.Check)
	check.OnChanged = func(on bool) { i.tick(c.Name, on) }
	check.Load(i.ticked[c.Name])
	for n, text := range []string{c.Name, c.Title, c.Address} {
		cells[n+1].(*widgets.Text).SetText(text)
	}
}

func (i *systemImport) tick(name string, on bool) {
	i.ticked[name] = on
	i.list.Refresh()
	i.dialog.Form.Load()
}

func (i *systemImport) chosen() []catalog.Candidate {
	return slices.DeleteFunc(slices.Clone(i.offer.Systems), func(c catalog.Candidate) bool { return !i.ticked[c.Name] })
}

// add goes to the first of the systems, where its password can be entered.
func (i *systemImport) add() {
	var names []string
	err := i.desk.Workspace.Edit("Import systems", func(m *model.Project) error {
		for _, c := range i.chosen() {
			name, _, err := c.AddTo(m.Config, catalog.Logon{Client: i.client.Text, User: i.user.Text})
			if err != nil {
				return err
			}
			names = append(names, name)
		}
		return nil
	})
	if i.problem.SetError(err); err != nil || len(names) == 0 {
		i.dialog.Form.Load()
		return
	}
	i.dialog.Close()
	i.desk.Go(desk.Route{Ref: model.Ref{Kind: model.SystemKind, Name: names[0]}})
}
