package widgets

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spile/gui/look"
)

// Text is one line in a colour of the theme, without padding above and below.
// It is far cheaper than a Label, and so suits the rows of lists. After a
// change of its fields it needs a Refresh.
type Text struct {
	widget.BaseWidget
	Text      string
	Colour    fyne.ThemeColorName
	SizeName  fyne.ThemeSizeName
	Style     fyne.TextStyle
	Alignment fyne.TextAlign
	// Shrinks lets it be narrower than its text, which then ends in an ellipsis.
	Shrinks bool
}

// NewText returns a line in the normal colour.
func NewText(text string) *Text {
	t := &Text{Text: text, Colour: theme.ColorNameForeground, SizeName: theme.SizeNameText}
	t.ExtendBaseWidget(t)
	return t
}

// NewMuted returns a line of second rank.
func NewMuted(text string) *Text {
	t := NewText(text)
	t.Colour = look.Muted
	return t
}

// NewStrong returns a bold line.
func NewStrong(text string) *Text {
	t := NewText(text)
	t.Style.Bold = true
	return t
}

// Shrinking sets Shrinks, and returns t.
func (t *Text) Shrinking() *Text {
	t.Shrinks = true
	return t
}

// SetText changes the text.
func (t *Text) SetText(text string) {
	if text != t.Text {
		t.Text = text
		t.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	r := &textRenderer{t, &canvas.Text{}}
	r.Refresh()
	return r
}

type textRenderer struct {
	text  *Text
	drawn *canvas.Text
}

func (r *textRenderer) Destroy()                     {}
func (r *textRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.drawn} }

func (r *textRenderer) MinSize() fyne.Size {
	text := r.text.Text
	if r.text.Shrinks {
		text = "…"
	}
	return fyne.MeasureText(text, theme.Size(r.text.SizeName), r.text.Style).AddWidthHeight(2*theme.InnerPadding(), 0)
}

func (r *textRenderer) Layout(size fyne.Size) {
	size.Width -= 2 * theme.InnerPadding()
	r.drawn.Text = r.text.Text
	if r.text.Shrinks {
		r.drawn.Text = Shorten(r.text.Text, size.Width, r.drawn.TextSize, r.text.Style)
	}
	r.drawn.Move(fyne.NewPos(theme.InnerPadding(), 0))
	r.drawn.Resize(size)
}

func (r *textRenderer) Refresh() {
	t := r.text
	r.drawn.Color, r.drawn.TextSize = theme.Color(t.Colour), theme.Size(t.SizeName)
	r.drawn.TextStyle, r.drawn.Alignment = t.Style, t.Alignment
	r.Layout(t.Size())
	r.drawn.Refresh()
}

// Shorten cuts text to a width, with an ellipsis if anything is missing.
func Shorten(text string, width, size float32, style fyne.TextStyle) string {
	if width <= 0 {
		return ""
	}
	runes := []rune(text)
	for len(runes) > 0 {
		needed := fyne.MeasureText(text, size, style).Width
		if needed <= width+0.5 {
			break
		}
		runes = runes[:min(len(runes)-1, int(float32(len(runes))*width/needed))]
		text = string(runes) + "…"
	}
	return text
}

// NewParagraph returns text that wraps.
func NewParagraph(text string) *widget.Label {
	label := widget.NewLabel(text)
	label.Wrapping = fyne.TextWrapWord
	return label
}

// NewBullets lists messages as sentences, each wrapped beside its bullet.
func NewBullets(messages []string) *fyne.Container {
	list := container.New(layout.NewCustomPaddedVBoxLayout(-theme.InnerPadding()))
	for _, message := range messages {
		list.Add(container.NewBorder(nil, nil, widget.NewLabel("•"), nil, NewParagraph(Sentence(message))))
	}
	return list
}

// Number spells a count with groups of thousands.
func Number[N int | int64](n N) string { return Grouped(strconv.FormatInt(int64(n), 10)) }

// Count spells a count with its noun, as in "1 row" and "1,200 rows".
func Count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// Grouped puts commas between the thousands of a number spelt as -1234.50.
func Grouped(number string) string {
	digits := strings.TrimPrefix(number, "-")
	sign := len(number) - len(digits)
	whole := len(digits) - len(strings.TrimLeft(digits, "0123456789"))
	for at := sign + whole - 3; at > sign; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

// Sentence turns a message in the style of an error into a sentence in the window's words.
func Sentence(message string) string {
	runes := []rune(plain(strings.TrimSpace(message)))
	if len(runes) == 0 {
		return ""
	}
	message = string(runes)
	// A path or a name such as spile.toml keeps its spelling.
	if first, _, _ := strings.Cut(message, " "); !strings.ContainsAny(first, `./\_`) {
		message = strings.ToUpper(string(runes[0])) + string(runes[1:])
	}
	if strings.ContainsRune(".?!…", runes[len(runes)-1]) {
		return message
	}
	return message + "."
}
