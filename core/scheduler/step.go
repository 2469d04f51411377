package scheduler

import (
	"context"
	"errors"
	"slices"

	"spile/core/durable"
	"spile/core/project"
	"spile/core/runner"
)

// Step looks at the clock and the files once, and begins what is due. What keeps
// it from that becomes the scheduler's own [Failure].
func (s *Scheduler) Step(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.step(ctx); err != nil {
		s.troubled(err)
	} else {
		s.trouble = ""
	}
}

func (s *Scheduler) step(ctx context.Context) error {
	p, err := s.files.load()
	if err != nil {
		return err
	}
	now, tasks := s.now(), tasksOf(p, s.state)
	if err := errors.Join(s.follow(tasks, now), s.save()); err != nil {
		return err
	}
	refusals, err := s.standingRefusals(p, now)
	if err != nil {
		return err
	}
	paused, err := durable.Exists(s.access.Dir.Paused())
	if err != nil || s.finishing {
		return err
	}
	for _, t := range tasks {
		next := s.state.Tasks[key(t.name)].next()
		due := !paused && !next.IsZero() && !next.After(now)
		if (due || s.asked[key(t.name)]) && s.jobs[key(t.name)] == nil {
			err = errors.Join(err, s.begin(ctx, s.newJob(p, t), due, refusals))
		}
	}
	if !paused {
		s.expireDaily(ctx, p, tasks, now)
	}
	return err
}

// begin starts a job unless something holds it. A due run then stays due.
func (s *Scheduler) begin(ctx context.Context, j *job, due bool, refusals []Refusal) error {
	name := key(j.task)
	if slices.ContainsFunc(refusals, func(r Refusal) bool { return slices.ContainsFunc(j.endpoints, r.of) }) {
		delete(s.asked, name)
		return nil
	}
	if s.waitsForLogon(j) {
		return nil
	}
	delete(s.asked, name)
	// If the progress cannot be read, the run says so.
	if _, running, _ := s.runner.Current(j.task); running {
		return nil
	}
	if due {
		before := s.state.Tasks[name]
		e, rule := before, before.rule()
		retry := e.Begin(rule, s.now())
		s.state.Tasks[name] = e
		if err := s.save(); err != nil {
			s.state.Tasks[name] = before
			return err
		}
		j.options = runner.Options{Due: e.Open.Due, OnlyFailed: retry, Loop: rule.Loops()}
	}
	s.jobs[name] = j
	s.working.Go(func() { s.carryOut(ctx, j) })
	return nil
}

func (s *Scheduler) newJob(p *project.Project, t task) *job {
	j := &job{task: t.name, endpoints: endpointsOf(p, t)}
	// A destination without a secret has no user to lock.
	j.loggingOn = slices.DeleteFunc(slices.Clone(j.endpoints), func(e endpoint) bool {
		return !e.isSystem() && len(s.access.Secrets(e.Endpoint)) == 0
	})
	return j
}

// waitsForLogon reports whether another job is yet to learn if one of j's
// endpoints takes the secret. So a wrong one costs one logon, not one for each Task.
func (s *Scheduler) waitsForLogon(j *job) bool {
	for _, other := range s.jobs {
		for _, e := range other.loggingOn {
			if slices.ContainsFunc(j.endpoints, e.is) {
				return true
			}
		}
	}
	return false
}
