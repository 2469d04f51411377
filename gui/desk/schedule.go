package desk

import (
	"context"
	"errors"
	"reflect"
	"time"

	"spile/core/access"
	"spile/core/scheduler"
	"spile/core/startup"
	"spile/gui/jobs"
)

// schedulerPoll is how often the scheduler's files are looked at.
const schedulerPoll = time.Second

// Scheduling is what the window knows of the scheduler and of runs in the background.
type Scheduling struct {
	scheduler.Signals
	// Known is false until the first look.
	Known bool
	// Going holds the Tasks that are running, in whichever process.
	Going   []string
	AtLogin bool
	// Unread says why some of the rest is missing, or is "".
	Unread string
}

// scheduleState follows the project's scheduler.
type scheduleState struct {
	// Program is what the tray is started as.
	Program startup.Program

	board       *scheduler.Board
	scheduling  Scheduling
	schedulings topic[Scheduling]
	// startingTray is set while the tray is awaited.
	startingTray bool
}

func (d *Desk) followScheduler(a access.Access) (err error) {
	if d.Program, err = startup.This(a.Dir); err != nil {
		return err
	}
	d.board = scheduler.NewBoard(a)
	program := d.Program
	d.steer("", func() error { return nil })
	d.project.Follow(func(ctx context.Context) {
		for ticks := time.Tick(schedulerPoll); ; {
			select {
			case <-ticks:
				now := d.readScheduling(program)
				d.project.Post(func() { d.setScheduling(now) })
			case <-ctx.Done():
				return
			}
		}
	})
	return nil
}

func (d *Desk) readScheduling(program startup.Program) Scheduling {
	s := Scheduling{Known: true}
	var errs [2]error
	s.Signals, errs[0] = d.board.Signals()
	s.AtLogin, errs[1] = program.AtLogin()
	s.Going, _ = d.Runner.Going() // the Run tab says why a Task's progress cannot be read
	if err := errors.Join(errs[:]...); err != nil {
		s.Unread = err.Error()
	}
	return s
}

func (d *Desk) setScheduling(now Scheduling) {
	if !reflect.DeepEqual(now, d.scheduling) {
		d.scheduling = now
		d.schedulings.publish(now)
	}
}

// Scheduling returns what was last seen of the scheduler.
func (d *Desk) Scheduling() Scheduling { return d.scheduling }

// OnScheduling has listener called whenever Scheduling or StartingTray changes.
func (d *Desk) OnScheduling(listener func(Scheduling)) { d.schedulings.subscribe(d.Scope, listener) }

// steer does work in the background, and shows its effect or else its error under a title.
func (d *Desk) steer(what string, work func() error) {
	program := d.Program
	jobs.Start(d.project, func(context.Context) (Scheduling, error) {
		err := work()
		return d.readScheduling(program), err
	}, func(now Scheduling, err error) {
		d.scheduling = now
		d.schedulings.publish(now) // even unchanged, so that a control that was changed in vain goes back
		d.succeeded(what, err)
	})
}

// StartingTray reports whether the tray was started here and has not yet come up.
func (d *Desk) StartingTray() bool { return d.startingTray }

// StartTray saves the project, since the scheduler reads its files, and starts the tray.
func (d *Desk) StartTray() {
	d.Save(func() {
		program := d.Program
		d.startingTray = true
		d.schedulings.publish(d.scheduling)
		jobs.Start(d.project, func(ctx context.Context) (Scheduling, error) {
			err := program.StartTray(ctx, d.board.Running)
			return d.readScheduling(program), err
		}, func(now Scheduling, err error) {
			d.startingTray, d.scheduling = false, now
			d.schedulings.publish(now)
			d.succeeded("Could not start the tray", err)
		})
	})
}

// SetAtLogin switches the tray's start at login on or off.
func (d *Desk) SetAtLogin(on bool) {
	program := d.Program
	d.steer("Could not change the start at login", func() error { return program.SetAtLogin(on) })
}

// PauseSchedules holds or releases all schedules.
func (d *Desk) PauseSchedules(paused bool) {
	d.steer("Could not pause or resume the schedules", func() error { return d.board.Pause(paused) })
}

// LogOnAgain lets the scheduler try a refused logon once more.
func (d *Desk) LogOnAgain(r scheduler.Refusal) {
	d.steer("Could not log on again", func() error { return d.board.Lift(r) })
}

// MarkSeen takes a Task's failure off the tray's icon and the window.
func (d *Desk) MarkSeen(task string) {
	d.steer("Could not mark the failure as seen", func() error { return d.board.Seen(task) })
}
