package runs

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/record"
	"spile/gui/look"
	"spile/gui/widgets"
)

// statusIcon returns a mark that differs in shape as well as in colour. The
// status "" is that of a plan.
func statusIcon(status record.Status) fyne.Resource {
	switch status {
	case record.Done:
		return look.Tinted(theme.ConfirmIcon(), theme.ColorNameSuccess)
	case record.Running, record.Reading, record.Read, record.Publishing, record.Comparing:
		return look.Tinted(theme.MediaPlayIcon(), theme.ColorNamePrimary)
	case record.Waiting:
		return look.Tinted(look.Hourglass, look.Muted)
	case record.Failed:
		return widgets.ProblemIcon(false)
	case record.Partial, record.Kept, record.Interrupted:
		return widgets.ProblemIcon(true)
	case record.Cancelled:
		return look.Tinted(theme.MediaStopIcon(), look.Muted)
	case record.Skipped:
		return look.Tinted(theme.ContentRemoveIcon(), look.Muted)
	}
	return theme.ListIcon()
}

// title spells a status, a variant or a strategy with a capital.
func title[S ~string](word S) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(string(word[:1])) + string(word[1:])
}

// joined puts dots between the parts that are not empty.
func joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "  ·  ")
}

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05") }

func lasting(d time.Duration) string {
	switch d = max(0, d); {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%d m %02d s", d/time.Minute, d/time.Second%60)
	}
	return fmt.Sprintf("%d h %02d m", d/time.Hour, d/time.Minute%60)
}

// elapsed returns how long something took or has taken, and whether that is known.
func elapsed(started, ended, now time.Time, going bool) (time.Duration, bool) {
	if ended.IsZero() && going {
		ended = now
	}
	return ended.Sub(started), !started.IsZero() && !ended.IsZero()
}

// variantOf words the variant of a group's n-th table. The first, 0, has the reason.
func variantOf(variant model.Variant, reason string, n int) string {
	switch {
	case variant == "" || reason == "" && n == 0:
		return title(variant)
	case n > 0:
		return title(variant) + ", in the same group"
	}
	return title(variant) + ": " + reason
}

func systemLine(name string, id connect.Identity, at connect.Location) line {
	text := name
	if id.Client != "" {
		text += " (" + strings.TrimSpace(id.SystemID+" client "+id.Client) + ")"
	}
	if at != (connect.Location{}) {
		text += " into " + at.Database + "." + at.Schema
	}
	return line{tone: systemTone, icon: look.Icon(model.SystemKind), cells: []string{text}, opens: true}
}

func note(kind model.Kind, text string) line {
	l := line{tone: noteTone, cells: []string{text}}
	if kind != "" {
		l.icon = look.Tinted(look.Icon(kind), look.Muted)
	}
	return l
}

// troubles returns the lines of an error, which may be "", and of warnings.
func troubles(err string, warnings []string) []line {
	var lines []line
	if err != "" {
		lines = append(lines, line{tone: errorTone, icon: widgets.ProblemIcon(false), cells: []string{widgets.Sentence(err)}})
	}
	for _, warning := range warnings {
		lines = append(lines, line{tone: warningTone, icon: widgets.ProblemIcon(true), cells: []string{widgets.Sentence(warning)}})
	}
	return lines
}

func numbersNote(name, object, fresh, pending string, external []string) line {
	text := fmt.Sprintf("%s (%s): %s new, %s pending", name, object, widgets.Grouped(fresh), widgets.Grouped(pending))
	if len(external) > 0 {
		text += "; left out as external: " + some(external)
	}
	return note(model.RealTimeKind, text)
}

// some lists the first few of many.
func some(items []string) string {
	const most = 8
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:most], ", ") + " and " + widgets.Number(len(items)-most) + " more"
}
