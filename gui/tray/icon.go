package tray

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"sync"

	"fyne.io/fyne/v2"

	"spile/core/scheduler"
)

// shape says whether it holds a point, whose coordinates run from -1 to 1 with y downwards.
type shape func(x, y float64) bool

// The icons differ in outline, since a tray may show them tiny or in grey.
var (
	idleIcon = icon("idle", color.NRGBA{0x2f, 0x7d, 0xd1, 0xff}, // a clock
		func(x, y float64) bool { return math.Hypot(x, y) < 0.92 }, box(-0.1, -0.62, 0.1, 0.1), box(-0.1, -0.1, 0.5, 0.1))
	runningIcon = icon("running", color.NRGBA{0x2a, 0xa1, 0x4e, 0xff}, // an arrowhead
		func(x, y float64) bool { return x > -0.7 && math.Abs(y) < (0.92-x)*0.57 })
	failedIcon = icon("failed", color.NRGBA{0xd9, 0x34, 0x2b, 0xff}, // a diamond with an exclamation mark
		func(x, y float64) bool { return math.Abs(x)+math.Abs(y) < 1 }, box(-0.11, -0.55, 0.11, 0.15), box(-0.11, 0.3, 0.11, 0.54))
	pausedIcon = icon("paused", color.NRGBA{0x8a, 0x8f, 0x98, 0xff}, // two bars
		func(x, y float64) bool { return box(0.15, -0.8, 0.65, 0.8)(math.Abs(x), y) })
)

func iconOf(v view) fyne.Resource {
	stuck := func(t scheduler.TaskStatus) bool { return t.State == scheduler.Broken && t.Schedule != "" }
	switch {
	case v.err != nil, len(v.Failures) > 0, len(v.Refusals) > 0, slices.ContainsFunc(v.Tasks, stuck):
		return failedIcon()
	case len(running(v)) > 0:
		return runningIcon()
	case v.Paused:
		return pausedIcon()
	}
	return idleIcon()
}

func box(left, top, right, bottom float64) shape {
	return func(x, y float64) bool { return x > left && x < right && y > top && y < bottom }
}

// icon draws an outline with white marks on it, when it is first needed. A tray takes no SVG.
func icon(name string, colour color.NRGBA, outline shape, marks ...shape) func() fyne.Resource {
	return sync.OnceValue(func() fyne.Resource {
		const size, samples = 64, 4
		picture := image.NewNRGBA(image.Rect(0, 0, size, size))
		at := func(pixel, sample int) float64 { return (float64(pixel)+(float64(sample)+0.5)/samples)*2/size - 1 }
		for i := range size * size {
			x, y, covered, c := i%size, i/size, 0, colour
			for s := range samples * samples {
				if outline(at(x, s%samples), at(y, s/samples)) {
					covered++
				}
			}
			if slices.ContainsFunc(marks, func(mark shape) bool { return mark(at(x, samples/2), at(y, samples/2)) }) {
				c = color.NRGBA{0xff, 0xff, 0xff, 0xff}
			}
			c.A = uint8(covered * 0xff / (samples * samples))
			picture.SetNRGBA(x, y, c)
		}
		var file bytes.Buffer
		if err := png.Encode(&file, picture); err != nil {
			panic(err) // a buffer takes everything
		}
		return fyne.NewStaticResource("spile-"+name+".png", file.Bytes())
	})
}
