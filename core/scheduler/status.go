package scheduler

import (
	"slices"
	"time"

	"spile/core/project"
	"spile/core/record"
)

// Status is the scheduler and all of a project's Tasks.
type Status struct {
	Signals
	Tasks []TaskStatus `json:"tasks"`
}

// TaskStatus is where a Task stands.
type TaskStatus struct {
	Name string `json:"task"`
	// Schedule is in words, and "" if there is none.
	Schedule string    `json:"schedule,omitempty"`
	State    TaskState `json:"state"`
	// Next lies in the past if a run is waiting to be made up.
	Next time.Time `json:"next,omitzero"`
	// Problem says why the Task is broken or refused.
	Problem string  `json:"problem,omitempty"`
	Last    LastRun `json:"last,omitzero"`
}

// LastRun is a Task's latest run that has ended, whoever began it.
type LastRun struct {
	ID      string        `json:"id"`
	Status  record.Status `json:"status"`
	Started time.Time     `json:"started"`
}

// TaskState says what a Task is doing or waiting for.
type TaskState string

// The states of a Task.
const (
	Unscheduled TaskState = "unscheduled"
	Waiting     TaskState = "waiting"
	Running     TaskState = "running"
	Retrying    TaskState = "retrying" // waiting to go on with a run
	Paused      TaskState = "paused"
	Refused     TaskState = "refused"  // held by a refused logon
	Broken      TaskState = "broken"   // its files or its history have errors
	Finished    TaskState = "finished" // its only time has passed
)

// Status returns the Tasks in the order of their names.
func (b *Board) Status() (Status, error) {
	p, err := b.files.load()
	if err != nil {
		return Status{}, err
	}
	known, err := loadState(b.access.Dir)
	if err != nil {
		return Status{}, err
	}
	status := Status{Tasks: []TaskStatus{}}
	if status.Signals, err = b.Signals(); err != nil {
		return Status{}, err
	}
	for _, t := range tasksOf(p, known) {
		ts := TaskStatus{Name: t.name, State: Unscheduled}
		if t.scheduled {
			ts.describe(known.Tasks[key(t.name)].following(t, b.now()), status.Signals)
		}
		ts.noteObstacles(p, t, status.Refusals)
		ts.noteRuns(b.runner.History(t.name, 2))
		status.Tasks = append(status.Tasks, ts)
	}
	return status, nil
}

func (ts *TaskStatus) describe(e entry, s Signals) {
	ts.Schedule, ts.Next = e.Rule, e.next()
	switch {
	case e.Running() && s.Running:
		ts.State = Running
	case e.Running():
		ts.State = Retrying
	case ts.Next.IsZero():
		ts.State = Finished
	case s.Paused:
		ts.State = Paused
	case ts.Next.Equal(e.Open.Again):
		ts.State = Retrying
	default:
		ts.State = Waiting
	}
}

func (ts *TaskStatus) noteObstacles(p *project.Project, t task, refusals []Refusal) {
	if t.err != nil {
		ts.State, ts.Problem, ts.Next = Broken, t.err.Error(), time.Time{}
	}
	for _, r := range refusals {
		if slices.ContainsFunc(endpointsOf(p, t), r.of) {
			ts.State, ts.Problem, ts.Next = Refused, r.Message, time.Time{}
		}
	}
}

func (ts *TaskStatus) noteRuns(latest []record.Run, err error) {
	if err != nil {
		ts.State, ts.Problem = Broken, err.Error()
	}
	if len(latest) > 0 && latest[0].Status == record.Running {
		ts.State, latest = Running, latest[1:]
	}
	if len(latest) > 0 {
		ts.Last = LastRun{latest[0].ID, latest[0].Status, latest[0].Started}
	}
}
