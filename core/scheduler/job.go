package scheduler

import (
	"context"
	"errors"
	"slices"
	"strings"

	"spile/core/model"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/schedule"
)

// job is a run that the scheduler has begun.
type job struct {
	task string
	// options has no due time if the run was asked for.
	options   runner.Options
	endpoints []endpoint
	// loggingOn holds those that have neither taken nor refused the logon yet,
	// and refused those that have refused it.
	loggingOn, refused []endpoint
}

func (s *Scheduler) carryOut(ctx context.Context, j *job) {
	if !j.options.Loop {
		s.log.Info("running", "task", j.task, "retry", j.options.OnlyFailed)
	}
	// Secrets are noted first, so that one which is changed during the run counts as new.
	used, unready := s.digests(j.endpoints)
	j.options.Progress = func(run record.Run) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.observe(j, run, used)
	}
	run, outcome := s.run(ctx, j)
	outcome.Passing = outcome.Passing || outcome.Lasting && unready // a keyring may open later
	s.change(func() {
		s.observe(j, run, used)
		delete(s.jobs, key(j.task))
		if err := errors.Join(s.settle(run, outcome), s.save()); err != nil {
			s.troubled(err)
		}
	})
}

// run returns a record without an id for a run that is only put off.
func (s *Scheduler) run(ctx context.Context, j *job) (record.Run, schedule.Outcome) {
	run, err := s.runner.Run(ctx, j.task, j.options)
	if run.ID == "" {
		s.files.forget() // they may not be as the scheduler last saw them
	}
	switch {
	case run.ID == "" && (ctx.Err() != nil || errors.Is(err, runner.ErrRunning) || errors.Is(err, project.ErrUnknown)):
		return record.Run{Task: j.task, Due: j.options.Due}, schedule.Outcome{Postponed: true}
	case run.ID == "":
		_, invalid := errors.AsType[*project.InvalidError](err)
		if run, err = s.runner.RecordNotStarted(ctx, j.task, j.options.Due, err); err != nil {
			run.Error += "\n" + err.Error()
		}
		return run, schedule.Outcome{Lasting: true, Passing: !invalid, Postponed: invalid}
	case run.Status == record.Cancelled && ctx.Err() != nil:
		return run, schedule.Outcome{Postponed: true, Lasting: len(abandoned(run)) > 0}
	}
	outcome := outcomeOf(run)
	if err != nil {
		run.Error, outcome.Lasting = strings.TrimSpace(run.Error+"\n"+err.Error()), true
	}
	return run, outcome
}

// observe learns from a run's record how its logons went.
func (s *Scheduler) observe(j *job, run record.Run, used map[string]digest) {
	for _, system := range run.Systems {
		for _, e := range j.endpoints {
			if e.isSystem() && !strings.EqualFold(e.Name, system.Name) {
				continue
			}
			if message := refusalIn(system, e.kind); message != "" && !slices.ContainsFunc(j.refused, e.is) {
				j.refused = append(j.refused, e)
				if err := s.refuse(e, used[e.key()], message); err != nil {
					s.troubled(err)
				}
			}
			// The destination is asked before the system.
			if system.Identity.User != "" || system.Error != "" && e.isSystem() ||
				slices.ContainsFunc(system.Groups, func(g *record.Group) bool { return g.ReadBy == "" }) {
				j.loggingOn = slices.DeleteFunc(j.loggingOn, e.is)
			}
		}
	}
}

// refusalIn returns the error with which a kind of endpoint refused the logon, or "".
func refusalIn(system *record.System, kind model.Kind) string {
	cause := record.SystemRefused
	if kind == model.DestinationKind {
		cause = record.DestinationRefused
	}
	for _, g := range system.Groups {
		if g.Cause == cause {
			return g.Error
		}
	}
	if system.Cause == cause {
		return system.Error
	}
	return ""
}

// settle notes the end of a run in the state and the log, and tells of its failure.
func (s *Scheduler) settle(run record.Run, outcome schedule.Outcome) error {
	e, scheduled := s.state.Tasks[key(run.Task)]
	tell, news := outcome.Passing || outcome.Lasting, true
	if scheduled && !run.Due.IsZero() {
		tell, news = e.End(e.rule(), outcome, s.now()), !e.Told
		e.Told = tell || e.Told && e.Failures > 0
		s.state.Tasks[key(run.Task)] = e
	}
	message := messageOf(run)
	if run.ID != "" && (!run.Loop || run.Status != record.Done || run.Written() > 0) {
		s.log.Info("ended", "task", run.Task, "run", run.ID, "status", run.Status, "written", run.Written(), "error", message)
	}
	if !tell {
		return nil
	}
	return s.fail(run.Task, run.ID, message, news)
}
