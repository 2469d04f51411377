package diagram

import (
	"slices"

	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// lines draws the links. A deletion is dashed, ends in a cross and says so.
type lines struct {
	widget.BaseWidget

	drawn   []*drawnLink
	objects []fyne.CanvasObject
}

type drawnLink struct {
	*link
	strokes  []*canvas.Line
	caption  *canvas.Text
	ground   *canvas.Rectangle
	stressed bool
}

var captions = map[linkKind]string{restrictsDelta: "delta", deletes: "deletes"}

func newLines(links []*link) *lines {
	l := &lines{}
	l.ExtendBaseWidget(l)
	ends, kind, mixed := map[*vertex]int{}, map[*vertex]linkKind{}, map[*vertex]bool{}
	for _, each := range links {
		ends[each.to()]++
		if other, seen := kind[each.from()]; seen && other != each.kind {
			mixed[each.from()] = true
		}
		kind[each.from()] = each.kind
	}
	var above []fyne.CanvasObject
	for _, each := range links {
		points := corners(each, ends[each.to()] > 1)
		d := draw(each, points)
		for _, stroke := range d.strokes {
			l.objects = append(l.objects, stroke)
		}
		if text := captions[each.kind]; text != "" {
			twinned := slices.ContainsFunc(links, func(other *link) bool {
				return other.kind != each.kind && other.from() == each.from() && other.to() == each.to()
			})
			d.addCaption(text, points, mixed[each.from()], twinned)
			above = append(above, d.ground, d.caption)
		}
		d.paint()
		l.drawn = append(l.drawn, d)
	}
	l.objects = append(l.objects, above...)
	return l
}

// corners returns the points of a link's line. Where several links end in one
// element, a deletion keeps apart from the others.
func corners(l *link, crowded bool) []fyne.Position {
	const stub, endStub, spread = 6, 12, 11
	points := []fyne.Position{{X: l.from().x + nodeWidth, Y: l.from().middle()}, {X: l.from().x + nodeWidth + stub, Y: l.from().middle()}}
	for _, v := range l.path[1 : len(l.path)-1] {
		points = append(points, fyne.NewPos(v.x-stub, v.middle()), fyne.NewPos(v.x+nodeWidth+stub, v.middle()))
	}
	y := l.to().middle()
	if crowded && l.kind == deletes && points[len(points)-1].Y < y {
		y -= spread
	} else if crowded && l.kind == deletes {
		y += spread
	}
	return append(points, fyne.NewPos(l.to().x-endStub, y), fyne.NewPos(l.to().x-1, y))
}

func draw(l *link, points []fyne.Position) *drawnLink {
	const tip = 4
	d, end := &drawnLink{link: l}, points[len(points)-1]
	if l.kind == deletes {
		for i, to := range points[1 : len(points)-1] {
			d.dash(points[i], to)
		}
		d.stroke(end.AddXY(-2*tip-1, -tip), end.AddXY(-1, tip))
		d.stroke(end.AddXY(-2*tip-1, tip), end.AddXY(-1, -tip))
	} else {
		for i, to := range points[1:] {
			d.stroke(points[i], to)
		}
		d.stroke(end.AddXY(-tip-2, -tip), end)
		d.stroke(end.AddXY(-tip-2, tip), end)
	}
	return d
}

// addCaption writes beside the start of the line, which all links of an element
// share. If they are of mixed kinds, it writes across the line itself, or on its
// far side from a twin that joins the same two elements.
func (d *drawnLink) addCaption(text string, points []fyne.Position, mixed, twinned bool) {
	d.caption, d.ground = &canvas.Text{Text: text, TextSize: theme.CaptionTextSize()}, &canvas.Rectangle{}
	size, start := d.caption.MinSize(), points[0]
	at := start.AddXY(4, -size.Height-1)
	if from, to := points[len(points)-3], points[len(points)-2]; mixed {
		at = fyne.NewPos((from.X+to.X-size.Width)/2, (from.Y+to.Y-size.Height)/2)
		if deletionAbove := from.Y < d.to().middle(); twinned && deletionAbove == (d.kind == deletes) {
			at.Y -= size.Height / 2
		} else if twinned {
			at.Y += size.Height / 2
		}
	} else if points[2].Y < start.Y { // the line climbs, so there is room below it
		at = start.AddXY(4, 1)
	}
	for _, o := range []fyne.CanvasObject{d.caption, d.ground} {
		o.Resize(size)
		o.Move(at)
	}
}

func (d *drawnLink) stroke(from, to fyne.Position) {
	d.strokes = append(d.strokes, &canvas.Line{Position1: from, Position2: to})
}

// dash lengthens the dashes of a very long line, to bound their number.
func (d *drawnLink) dash(from, to fyne.Position) {
	const period, mostDashes, filled = 8, 60, 0.6
	way := to.Subtract(from)
	count := float32(min(mostDashes, math.Ceil(math.Hypot(float64(way.X), float64(way.Y))/period)))
	at := func(share float32) fyne.Position { return from.AddXY(way.X*share/count, way.Y*share/count) }
	for i := float32(0); i < count; i++ {
		d.stroke(at(i), at(i+filled))
	}
}

func (d *drawnLink) paint() {
	ink, width := theme.ColorNamePlaceHolder, float32(1)
	if d.stressed {
		ink, width = theme.ColorNamePrimary, 2
	}
	if d.kind == deletes {
		ink = theme.ColorNameError
	}
	color := theme.Color(ink)
	for _, stroke := range d.strokes {
		stroke.StrokeColor, stroke.StrokeWidth = color, width
	}
	if d.caption != nil {
		d.caption.Color, d.ground.FillColor = color, theme.Color(theme.ColorNameBackground)
	}
}

// stress brings out the links of an element, or lets them be again.
func (l *lines) stress(v *vertex, on bool) {
	for _, d := range l.drawn {
		d.stressed = on && (d.from() == v || d.to() == v)
	}
	l.Refresh()
}

func (l *lines) CreateRenderer() fyne.WidgetRenderer { return linesRenderer{l} }

type linesRenderer struct{ lines *lines }

func (linesRenderer) Destroy()                       {}
func (linesRenderer) Layout(fyne.Size)               {}
func (linesRenderer) MinSize() fyne.Size             { return fyne.Size{} }
func (r linesRenderer) Objects() []fyne.CanvasObject { return r.lines.objects }

func (r linesRenderer) Refresh() {
	for _, d := range r.lines.drawn {
		d.paint()
	}
	canvas.Refresh(r.lines)
}
