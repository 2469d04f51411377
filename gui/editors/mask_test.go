package editors_test

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"spile/core/model"
)

func TestFieldsAreMarkedFromSuggestionsAndByHand(t *testing.T) {
	a := inDemo(t, model.TableKind, "EKKO")
	a.Desk.Edit("Select", func(p *model.Project) error {
		p.Package(a.pkg).EditTable("EKKO").Fields = []string{"LIFNR", "ERNAM"}
		return nil
	})
	a.Settle()
	a.Expect("suggested")
	a.Tap("Personal Fields")
	same(t, "the list", a.listed(), []string{"ERNAM", "MANDT", "EBELN", "LIFNR"})
	a.Tap("Mark suggested")
	a.Click("LIFNR")
	same(t, "the marks", slices.Sorted(slices.Values(a.table("EKKO").Personal)), []string{"ERNAM", "LIFNR"})
	a.Click("ERNAM")
	same(t, "the marks", a.table("EKKO").Personal, []string{"LIFNR"})
	a.Tap("Fields")
	a.Expect("marked")
}

func TestMaskingKeyIsMadeShownAndReplacedOnlyWhenConfirmed(t *testing.T) {
	a := inDemo(t, model.TaskKind, "purchasing")
	a.Desk.Edit("Mark", func(p *model.Project) error {
		p.Package(a.pkg).EditTable("EKKO").Personal = []string{"ERNAM", "LIFNR"}
		return nil
	})
	kept := func() string {
		key, err := a.Desk.Catalog.MaskKey(a.task())
		must(t, err)
		return key.Reveal()
	}
	a.Tap("Masking")
	a.tick("Write pseudonyms")
	a.Expect("holds no key of this name", "ERNAM, LIFNR")
	a.Tap("New key")
	a.Expect("Found in the keyring")
	first := kept()
	a.lacks(first)
	a.Tap("Show key…")
	a.Tap("Copy")
	same(t, "the clipboard", a.App.Clipboard().Content(), first)

	a.Tap("Enter key…")
	a.answer("too short")
	a.Expect("this one has 9")
	a.answer(", but no longer")
	a.Expect("holds another masking key")
	a.Press(fyne.KeyEscape)
	same(t, "the key", kept(), first)
	a.Tap("Enter key…")
	a.answer("a colleague's long key")
	a.Tap("Replace")
	same(t, "the key", kept(), "a colleague's long key")

	a.Fill("Key variable", "SPILE_TEST_UNSET")
	a.Expect("SPILE_TEST_UNSET is not set")
}
