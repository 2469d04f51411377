// Package launch opens the real window and the real tray. It alone imports Fyne's
// app package, and so OpenGL, which the build tag console leaves out.
package launch
