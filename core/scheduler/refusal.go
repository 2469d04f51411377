package scheduler

import (
	"bytes"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"spile/core/durable"
	"spile/core/model"
	"spile/core/project"
)

const (
	// recheckInterval is how often the secret of a refused logon is looked at.
	recheckInterval = 10 * time.Second
	// A mark is so short that thousands of likely passwords share it, and it
	// confirms no guess. One change in 65,536 goes unnoticed for that.
	markBytes, markRounds = 2, 50_000
)

// Refusal is a refused logon, which holds the Tasks of its system or destination.
type Refusal struct {
	Kind    model.Kind `json:"kind"`
	Name    string     `json:"name"`
	At      time.Time  `json:"at"`
	Message string     `json:"message"`
}

// storedRefusal has a mark by which another secret can be told from the refused one.
type storedRefusal struct {
	Format int `json:"format"`
	Refusal
	Salt string `json:"salt"`
	Mark []byte `json:"mark"`
}

func (r Refusal) of(e endpoint) bool { return r.Kind == e.kind && key(r.Name) == key(e.Name) }

func mark(d digest, salt string) ([]byte, error) {
	long, err := pbkdf2.Key(sha256.New, string(d[:]), []byte(salt), markRounds, sha256.Size)
	return long[:min(len(long), markBytes)], err
}

// refuse holds an endpoint's Tasks. If that cannot be stored, no run begins any more.
func (s *Scheduler) refuse(e endpoint, used digest, message string) (err error) {
	s.log.Warn("logon refused", "at", e.key())
	r := storedRefusal{Format: format, Refusal: Refusal{e.kind, e.Name, s.now(), message}, Salt: rand.Text()}
	if r.Mark, err = mark(used, r.Salt); err == nil {
		err = durable.Save(s.access.Dir.Refusal(string(e.kind), e.Name), r)
	}
	if err != nil {
		s.finishing, s.fatal = true, fmt.Errorf("the scheduler stops, since it cannot note that %s refused the logon: %w", e.Name, err)
		return s.fatal
	}
	return nil
}

// standingRefusals lifts those whose secret or settings have changed, and returns the others.
func (s *Scheduler) standingRefusals(p *project.Project, now time.Time) ([]Refusal, error) {
	stored, err := loadAll[storedRefusal](s.access.Dir.Refusals())
	recheck := len(stored) > 0 && elapsed(&s.rechecked, now, recheckInterval)
	var standing []Refusal
	for _, r := range stored {
		if !recheck || !s.outdated(p, r) {
			standing = append(standing, r.Refusal)
			continue
		}
		s.log.Info("the logon has changed", "at", r.Name)
		err = errors.Join(err, s.Lift(r.Refusal))
	}
	return standing, err
}

// outdated is false while the endpoint's settings or secret cannot be had.
func (s *Scheduler) outdated(p *project.Project, r storedRefusal) bool {
	find := p.System
	if r.Kind == model.DestinationKind {
		find = p.Destination
	}
	e, err := find(r.Name)
	if err != nil {
		return errors.Is(err, project.ErrUnknown)
	}
	d, err := s.digest(endpoint{e, r.Kind})
	if err != nil {
		return false
	}
	now, err := mark(d, r.Salt)
	return err == nil && !bytes.Equal(now, r.Mark)
}
