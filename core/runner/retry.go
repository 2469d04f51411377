package runner

import (
	"slices"

	"spile/core/engine"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/state"
)

// sinceFull returns a Task's last full run and the retries after it, the latest first.
func (r *Runner) sinceFull(task string) ([]record.Run, error) {
	var runs []record.Run
	for run, err := range record.Stored(r.access.Dir, task) {
		if err != nil {
			return nil, err
		} else if run.Cause == record.NotStarted || run.Repair {
			continue
		}
		if runs = append(runs, run); !run.OnlyFailed {
			break
		}
	}
	return runs, nil
}

// narrowToFailed makes a job the second try of the last full run, and reports
// whether it has. A due run never repeats a report. It is made in full if no full
// run has begun for it or since, and where it can be, if a second try would part
// the result between two databases.
func (r *Runner) narrowToFailed(job *engine.Job, options Options) (bool, error) {
	runs, err := r.sinceFull(job.Task.Name)
	if err != nil {
		return false, err
	}
	var spent map[[2]string]bool
	if due := options.Due; !due.IsZero() {
		spent = reportsBegun(runs)
		begun := slices.ContainsFunc(runs, func(run record.Run) bool { return run.Due.Equal(due) || !run.OnlyFailed && !run.Started.Before(due) })
		if !begun || job.Task.DataStrategy.Fresh() && len(spent) == 0 {
			return false, nil
		}
	}
	job.Reload = job.Reload || slices.ContainsFunc(runs, func(run record.Run) bool { return run.Initial })
	task := job.Task.Name
	job.Skip = func(system string, g *plan.Group) bool {
		return spent[[2]string{state.Key(system), state.Key(g.Tables[0].Model.Name)}] || recorded(runs, system, g) || r.stated(task, runs, system, g)
	}
	return true, nil
}

// reportsBegun returns those of the runs by the keys of system and report.
func reportsBegun(runs []record.Run) map[[2]string]bool {
	begun := map[[2]string]bool{}
	for _, run := range runs {
		for system, g := range run.ReportsBegun() {
			begun[[2]string{state.Key(system.Name), state.Key(g.Tables[0].Name)}] = true
		}
	}
	return begun
}

// recorded reports whether the runs' records say that they published a group.
func recorded(runs []record.Run, system string, g *plan.Group) bool {
	return !slices.ContainsFunc(g.Tables, func(t *plan.Table) bool {
		return !slices.ContainsFunc(runs, func(run record.Run) bool { return run.Published(system, t.Model.Name) })
	})
}

// stated reports whether the delta state says that a group's rows were read by
// one of the runs. It also knows of rows that were kept and published later, and
// of a publish just before a crash.
func (r *Runner) stated(task string, runs []record.Run, system string, g *plan.Group) bool {
	last, err := state.Load(r.access.Dir.State(task, system))
	if err != nil { // the plan has just read it, and the publish will say why it cannot
		return false
	}
	return slices.ContainsFunc(g.Tables, (*plan.Table).Published) && !slices.ContainsFunc(g.Tables, func(t *plan.Table) bool {
		id := last.Tables[state.Key(t.Model.Name)].RunID
		return t.Published() && !slices.ContainsFunc(runs, func(run record.Run) bool { return run.ID == id })
	})
}
