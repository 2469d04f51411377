package sqldest

import (
	"context"
	"fmt"

	"spile/core/connect"
	"spile/dest/rules"
)

// job is one write on its way.
type job struct {
	connect.Write
	cargo cargo
	// These are as of the last admission. done is set if the run has written the table.
	table  *table
	done   bool
	layout *layout
}

// publication is a group on its way.
type publication struct {
	*session
	mark connect.Mark
	jobs []*job
}

// Publish implements [connect.Destination], in one transaction.
func (d Destination) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	if err := rules.CheckGroup(group); err != nil {
		return nil, err
	}
	p := &publication{mark: group.Mark}
	for _, w := range group.Tables {
		if err := d.Check(group.At, w.Table, w.Columns); err != nil {
			return nil, err
		}
		p.jobs = append(p.jobs, &job{Write: w})
	}
	err := d.use(ctx, group.At, group.CreateDatabase, func(s *session) error {
		p.session = s
		return p.run(ctx)
	})
	if err != nil {
		return nil, err
	}
	outcomes := make([]connect.Outcome, len(p.jobs))
	for i, j := range p.jobs {
		outcomes[i] = j.table.entry.Outcome
	}
	return outcomes, nil
}

// run admits the tables before the rows are staged, which may take long, and
// again once nobody else can write.
func (p *publication) run(ctx context.Context) error {
	if err := inOrder(ctx, p.admit, p.settleAll); err != nil || len(p.open()) == 0 {
		return err
	}
	if p.traits.DDLCommits {
		return inOrder(ctx, p.prepare, p.stageAll, p.admit, p.layOutAll, p.makeRoomAll,
			p.db.Begin, p.admit, p.layOutAll, p.checkRoom, p.writeAll, p.commit, p.settleAll)
	}
	return inOrder(ctx, p.stageAll,
		p.db.Begin, p.admit, p.prepare, p.layOutAll, p.makeRoomAll, p.writeAll, p.settleAll, p.indexAll, p.commit)
}

func inOrder(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// commit is not cancelled once it has begun.
func (s *session) commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.link.Exec(context.WithoutCancel(ctx), s.traits.Commit)
}

// open returns the jobs that are not done.
func (p *publication) open() (open []*job) {
	for _, j := range p.jobs {
		if !j.done {
			open = append(open, j)
		}
	}
	return open
}

func forEach(jobs []*job, work func(*job) error) error {
	for _, j := range jobs {
		if err := work(j); err != nil {
			return inTable(j.Table, err)
		}
	}
	return nil
}

func (p *publication) admit(ctx context.Context) error {
	names := make([]string, len(p.jobs))
	for i, j := range p.jobs {
		names[i] = j.Table
	}
	tables, err := p.survey(ctx, names)
	if err != nil {
		return err
	}
	for i, j := range p.jobs {
		done, err := rules.Admit(tables[i].mark(), p.mark, j.Expect)
		if err == nil && j.done && !done { // its rows were not staged
			err = fmt.Errorf("%w: it is gone", connect.ErrMoved)
		}
		if err != nil {
			return inTable(j.Table, err)
		}
		j.table, j.done = tables[i], done
	}
	return nil
}

func (p *publication) stageAll(ctx context.Context) error {
	return forEach(p.open(), func(j *job) (err error) {
		j.cargo, err = p.stageWrite(ctx, j.Write)
		return err
	})
}

func (p *publication) layOutAll(ctx context.Context) error {
	var tables []*table
	for _, j := range p.open() {
		tables = append(tables, j.table)
	}
	if err := p.listColumns(ctx, tables...); err != nil {
		return err
	}
	return forEach(p.open(), func(j *job) (err error) {
		j.layout, err = p.layOut(ctx, j.table, j.Write, p.mark)
		return err
	})
}

func (p *publication) makeRoomAll(ctx context.Context) error {
	return forEach(p.open(), func(j *job) error { return p.makeRoom(ctx, j.table, j.layout) })
}

// checkRoom makes sure that the room made before the transaction is still there.
func (p *publication) checkRoom(context.Context) error {
	return forEach(p.open(), func(j *job) error {
		if change := j.layout.change; len(change.Add)+len(change.Widen) > 0 {
			return fmt.Errorf("%w: someone else is changing the table's columns", connect.ErrUnavailable)
		}
		return nil
	})
}

func (p *publication) writeAll(ctx context.Context) error {
	return forEach(p.open(), func(j *job) error { return p.write(ctx, j) })
}

func (p *publication) settleAll(ctx context.Context) error {
	return forEach(p.jobs, func(j *job) error { return p.settle(ctx, j.table) })
}

func (p *publication) indexAll(ctx context.Context) error {
	return forEach(p.open(), func(j *job) error {
		if !j.layout.change.NewKey {
			return nil
		}
		var key []Column
		for _, c := range j.layout.entry.Columns.Keys() {
			column := j.layout.column(c.Name)
			for _, m := range j.layout.notes.Moves {
				if m.Shadow == column.Name {
					column.Name = m.Name
				}
			}
			key = append(key, column)
		}
		return p.link.Exec(ctx, p.Dialect.Index(j.table.Table, key)...)
	})
}
