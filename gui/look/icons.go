package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spile/core/model"
)

// Key marks a field of the primary key.
var Key = icon("key", "M7 7a5 5 0 1 0 4.6 7H15v3h3v-3h1v2h3v-6H11.6A5 5 0 0 0 7 7zM7 14a2 2 0 1 1 2-2 2 2 0 0 1-2 2z")

// Hourglass marks work that is going on or waiting.
var Hourglass = icon("hourglass", "M5 2h14v2h-1.5v3.5L13.5 12l4 4.5V20H19v2H5v-2h1.5v-3.5l4-4.5-4-4.5V4H5z")

// Folded and Unfolded mark a branch of a tree.
var (
	Folded   = icon("folded", "M10 6L8.6 7.4 13.2 12l-4.6 4.6L10 18l6-6z")
	Unfolded = icon("unfolded", "M16.6 8.6L12 13.2 7.4 8.6 6 10l6 6 6-6z")
)

var kinds = map[model.Kind]fyne.Resource{
	model.PackageKind: icon("package", "M12 2l8.5 4.3L12 10.6 3.5 6.3zM3 8l8.2 4.1V22L3 17.8zM21 8v9.8L12.8 22v-9.9z"),
	model.TableKind:   icon("table", "M3 4h18v16H3zM5 9v3.5h6V9zM13 9v3.5h6V9zM5 14.5V18h6v-3.5zM13 14.5V18h6v-3.5z"),
	model.VirtualTableKind: icon("virtual", "M3 4h18v5H3zM3 11h2v3H3zM19 11h2v3h-2zM11 11h2v3h-2z"+
		"M3 16h2v2h3v2H3zM19 16h2v4h-5v-2h3zM10 18h4v2h-4z"),
	model.FilterKind:     icon("filter", "M3 4h18l-7 9v6l-4 2v-8z"),
	model.RepositoryKind: icon("repository", "M12 3l10 5-10 5L2 8zM4.2 11L12 15l7.8-4 2.2 1.1-10 5.1-10-5.1zM4.2 15.2L12 19.2l7.8-4 2.2 1.1-10 5.1-10-5.1z"),
	model.RealTimeKind:   icon("realtime", "M14 2L5 13.5h6L10 22l9-11.5h-6z"),
	model.ReportKind:     icon("report", "M5 2h9.5L20 7.5V22H5zM8 10v2h9v-2zM8 13.5v2h9v-2zM8 17v2h6v-2z"),
	model.TaskKind:       icon("task", "M12 2a10 10 0 1 0 10 10A10 10 0 0 0 12 2zM9.5 7.5L17 12l-7.5 4.5z"),
	model.SystemKind:     icon("system", "M3 4h18v7H3zM6 6.5v2h2v-2zM3 13h18v7H3zM6 15.5v2h2v-2z"),
	model.DestinationKind: icon("destination", "M4 6c0-4 16-4 16 0s-16 4-16 0zM4 8.5c3 3 13 3 16 0V12c0 4-16 4-16 0z"+
		"M4 14.5c3 3 13 3 16 0V18c0 4-16 4-16 0z"),
}

// Icon returns the icon of a kind of element, system, destination, Package or Task.
func Icon(kind model.Kind) fyne.Resource { return kinds[kind] }

func icon(name, path string) fyne.Resource {
	svg := `<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24"><path d="` + path + `"/></svg>`
	return theme.NewThemedResource(fyne.NewStaticResource("spile-"+name+".svg", []byte(svg)))
}

// Tinted returns an icon in a colour of the theme.
func Tinted(icon fyne.Resource, colour fyne.ThemeColorName) fyne.Resource {
	return theme.NewColoredResource(icon, colour)
}
