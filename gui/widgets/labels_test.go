// The destinations' drivers take minutes to compile for the race detector.

//go:build !race

package widgets_test

import (
	"slices"
	"testing"

	"spile/core/connect"
	"spile/dest"
	"spile/gui/widgets"
	"spile/sap"
)

func TestProblemsNameSettingsByTheirLabels(t *testing.T) {
	var settings connect.Settings
	for _, c := range sap.Connectors() {
		settings = append(settings, c.Settings...)
	}
	for _, c := range dest.Connectors() {
		settings = append(settings, c.Settings...)
	}
	for _, s := range settings {
		got := widgets.Sentence(s.Key + " is missing")
		if !slices.ContainsFunc(settings, func(other connect.Setting) bool { return other.Key == s.Key && got == other.Label+" is missing." }) {
			t.Errorf("the setting %s is spoken of as in %q", s.Label, got)
		}
	}
}
