package runner

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/engine"
	"spile/core/model"
	"spile/core/numbers"
	"spile/core/plan"
	"spile/core/state"
)

// Plan is what a run of a Task would do now.
type Plan struct {
	Task         string             `json:"task"`
	Package      string             `json:"package"`
	Destination  string             `json:"destination"`
	DataStrategy model.DataStrategy `json:"data_strategy"`
	// MaskKey is the id of the key of a Task that masks.
	MaskKey string       `json:"mask_key,omitempty"`
	Systems []SystemPlan `json:"systems"`
}

// SystemPlan is the plan for one system.
type SystemPlan struct {
	Name     string           `json:"name"`
	Identity connect.Identity `json:"identity,omitzero"`
	At       connect.Location `json:"location,omitzero"`
	// Error says why nothing could be planned.
	Error    string      `json:"error,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
	Groups   []GroupPlan `json:"groups"`
}

// GroupPlan is the plan for elements that are published together.
type GroupPlan struct {
	Variant model.Variant `json:"variant,omitempty"`
	Reason  string        `json:"reason,omitempty"`
	// InMemory marks a group whose repositories masking keeps off the disk.
	InMemory bool `json:"in_memory,omitempty"`
	// Error says why the group would not run.
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Tables is in the order of their dependencies.
	Tables       []TablePlan      `json:"tables"`
	Repositories []RepositoryPlan `json:"repositories,omitempty"`
	RealTime     []RealTimePlan   `json:"realtime,omitempty"`
}

// TablePlan is the plan for one table. Its lists are in words for people.
type TablePlan struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Virtual bool   `json:"virtual,omitempty"`
	// Report marks the output of a report, whose fields are not known until it has run.
	Report bool `json:"report,omitempty"`
	// Missing marks an optional table that the system lacks.
	Missing bool `json:"missing,omitempty"`
	// Strategy is the effective one.
	Strategy model.Strategy `json:"strategy,omitempty"`
	Mode     connect.Mode   `json:"mode,omitempty"`
	// Fields counts the fields that are read.
	Fields    int      `json:"fields"`
	Filters   []string `json:"filters,omitempty"`
	Relations []string `json:"relations,omitempty"`
	// Masked names the fields that get pseudonyms.
	Masked []string `json:"masked,omitempty"`
	// Where lacks the conditions for repositories, which are empty until the run.
	Where   string   `json:"where"`
	Widened []string `json:"widened,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// RepositoryPlan is a repository with the size that it had in the last run, if known.
type RepositoryPlan struct {
	Name       string   `json:"name"`
	Fields     []string `json:"fields"`
	LastTuples *int64   `json:"last_tuples,omitempty"`
}

// RealTimePlan is what a real-time object would ask for. Counts are text since
// they can have 20 digits.
type RealTimePlan struct {
	Name      string `json:"name"`
	Object    string `json:"object"`
	Buffering string `json:"buffering"`
	// New counts the numbers handed out since the last run, and Pending those
	// that earlier runs did not find.
	New       string   `json:"new"`
	Pending   string   `json:"pending"`
	Intervals []string `json:"intervals"`
	External  []string `json:"external,omitempty"`
}

// Plan plans a Task as it is saved. It reads no business data and changes nothing.
func (r *Runner) Plan(ctx context.Context, task string, initial bool) (Plan, error) {
	job, err := r.job(task, initial)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{Task: job.Task.Name, Package: job.Package.Name, Destination: job.Task.Destination, DataStrategy: job.Task.DataStrategy}
	for _, name := range job.Task.Systems {
		system := SystemPlan{Name: name, Groups: []GroupPlan{}}
		if planned, err := engine.Plan(ctx, job, name); err != nil {
			system.Error = err.Error()
		} else {
			p.MaskKey = planned.MaskKey
			system.Identity, system.At, system.Warnings = planned.Identity, planned.At, planned.Warnings
			for _, g := range planned.Groups {
				system.Groups = append(system.Groups, groupPlan(job, g, planned.State))
			}
		}
		p.Systems = append(p.Systems, system)
	}
	return p, ctx.Err()
}

func groupPlan(job engine.Job, g engine.Group, last state.State) GroupPlan {
	p := GroupPlan{Variant: g.Variant, Reason: g.Reason, InMemory: g.InMemory, Warnings: g.Warnings}
	for i, t := range g.Tables {
		e := g.Explanations[i]
		table := TablePlan{
			Name: t.Model.Name, Source: t.Model.Source, Virtual: t.Model.Virtual, Missing: t.Missing, Mode: t.Mode,
			Fields: len(t.Query.Columns), Filters: t.Filters, Relations: t.Relations(), Where: e.Where, Widened: e.Widened, Notes: e.Notes,
			Masked: t.Masked(),
		}
		if t.Report != nil {
			table.Report, table.Fields = true, 0
		}
		if !t.Model.Virtual {
			table.Strategy = job.Task.DataStrategy.Effective(t.Model.Strategy)
		}
		p.Tables = append(p.Tables, table)
	}
	if g.Err != nil {
		p.Error = g.Err.Error()
		return p
	}
	for _, r := range g.Repositories {
		repository := RepositoryPlan{Name: r.Name, Fields: r.Fields}
		if tuples, ok := last.Repositories[state.Key(r.Name)]; ok {
			repository.LastTuples = &tuples
		}
		p.Repositories = append(p.Repositories, repository)
	}
	for _, r := range g.RealTime {
		p.RealTime = append(p.RealTime, realTimePlan(r, job.Began))
	}
	return p
}

func realTimePlan(r *plan.RealTime, at time.Time) RealTimePlan {
	p := RealTimePlan{Name: r.Model.Name, Object: r.Model.Object, Buffering: r.Object.Buffering, External: r.External}
	fresh, pending := new(big.Int), new(big.Int)
	for _, step := range r.Steps(at) {
		i := step.Track.Interval
		p.Intervals = append(p.Intervals, fmt.Sprintf("%s: %s to %s, level %s", numbers.Name(i), i.From, i.To, i.LevelText()))
		fresh.Add(fresh, step.New.Count())
		pending.Add(pending, r.Before[numbers.Name(i)].Waiting().Count())
	}
	p.New, p.Pending = fresh.String(), pending.String()
	return p
}

// Errors returns each line of what would stop a system or group, after the system's name.
func (p Plan) Errors() []string {
	var errs []string
	for _, s := range p.Systems {
		texts := s.Error
		for _, g := range s.Groups {
			texts += "\n" + g.Error
		}
		for line := range strings.FieldsFuncSeq(texts, func(r rune) bool { return r == '\n' }) {
			errs = append(errs, s.Name+": "+line)
		}
	}
	return errs
}
