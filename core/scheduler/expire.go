package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"spile/core/model"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
)

// expireDaily clears away the past of Tasks that seldom run. The others see to
// that at the end of each run.
func (s *Scheduler) expireDaily(ctx context.Context, p *project.Project, tasks []task, now time.Time) {
	if len(s.jobs) > 0 || !elapsed(&s.expired, now, 24*time.Hour) {
		return
	}
	s.working.Go(func() {
		for _, t := range tasks {
			if t.err != nil || t.model.Expiry == (model.Expiry{}) {
				continue
			}
			if err := s.expire(ctx, t.name, endpointsOf(p, t)[0]); err != nil && ctx.Err() == nil {
				s.change(func() { s.troubled(err) })
			}
		}
	})
}

// expire leaves a Task that is running, or whose destination is away, to the next time.
func (s *Scheduler) expire(ctx context.Context, task string, destination endpoint) error {
	refusals, err := s.refusals()
	if err != nil || slices.ContainsFunc(refusals, func(r Refusal) bool { return r.of(destination) }) {
		return err
	}
	used, _ := s.digests([]endpoint{destination})
	err = s.runner.Expire(ctx, task)
	switch cause := record.CauseOf(err); {
	case errors.Is(err, runner.ErrRunning), cause == record.Passing:
		return nil
	case cause == record.DestinationRefused:
		s.change(func() { err = errors.Join(err, s.refuse(destination, used[destination.key()], err.Error())) })
	}
	return err
}
