package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"spile/core/connect"
	"spile/sap/gate"
	"spile/sap/reports/list"
	"spile/sap/rfc"
)

// The statuses in which a job has ended.
const (
	finished = "F"
	aborted  = "A"
)

const (
	firstPause, longestPause = 25 * time.Millisecond, 10 * time.Second
	// withdrawTime is how long a stopped run may take to remove its job.
	withdrawTime = 30 * time.Second
	// noSpool is the message for a step that printed nothing.
	noSpool = "XM 063"
)

// job is one run of a report. Its count is empty until SAP has opened it.
type job struct {
	*Runner
	name, count string
	// status and user are as last seen.
	status, user string
}

func (j *job) String() string { return fmt.Sprintf("the job %s (%s)", j.name, j.count) }

func (j *job) request(module string, params rfc.Record) rfc.Request {
	request := rfc.Request{Module: module, Params: rfc.Record{"JOBNAME": j.name, "JOBCOUNT": j.count}}
	maps.Copy(request.Params, params)
	return request
}

func (j *job) start(ctx context.Context, program string, s submission) error {
	system, err := j.client.LogOn(ctx)
	if err != nil {
		return err
	}
	// Nothing is started that could not be watched and read.
	_, err = j.row(ctx, "USR01", "BNAME", product)
	if err := cmp.Or(err, j.look(ctx)); err != nil {
		return err
	}
	return withXBP(ctx, j.client, func(x xbp) error {
		reply, err := x.call(ctx, rfc.Request{Module: xbpOpen, Params: rfc.Record{"JOBNAME": j.name}})
		if err != nil {
			return err
		}
		j.count = strings.TrimSpace(reply.Params["JOBCOUNT"])
		step := j.request(xbpAddStep, rfc.Record{"ABAP_PROGRAM_NAME": program, "ABAP_VARIANT_NAME": s.variant})
		step.Tables = map[string]rfc.Table{"SELINFO": s.selection}
		// Without print parameters there is no list. These keep it for two days, and print nothing.
		step.Structures = map[string]rfc.Record{"ALLPRIPAR": {
			"PDEST": j.options.Printer, "PRIMM": "", "PRREL": "", "PEXPI": "2", "LINSZ": "255", "LINCT": "65",
		}}
		if _, err := x.call(ctx, step); err != nil {
			return err
		}
		_, err = x.call(ctx, j.request(xbpStart, rfc.Record{"TARGET_SERVER": strings.TrimSpace(system["RFCDEST"])}))
		return err
	})
}

// wait watches TBTCO, since SAP logs every call of XBP. It outlasts a lost connection,
// since giving up would abort a report that cannot be repeated.
func (j *job) wait(ctx context.Context) error {
	var timeout <-chan time.Time
	if j.options.Timeout > 0 {
		timeout = time.After(j.options.Timeout)
	}
	for pause := firstPause; j.status != finished && j.status != aborted; pause = min(pause*3/2, longestPause) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return fmt.Errorf("%s did not end within %s: select less, or raise report_timeout", j, j.options.Timeout)
		case <-time.After(pause):
		}
		switch err := j.look(ctx); {
		case errors.Is(err, rfc.ErrPassing):
		case err != nil:
			return err
		case j.status == "":
			j.count = ""
			return errors.New("its job was deleted in SAP before it ended")
		}
	}
	return nil
}

// look leaves the status empty if SAP has no such job.
func (j *job) look(ctx context.Context) error {
	lookup := by("TBTCO", "JOBNAME", j.name, "STATUS", "SDLUNAME")
	lookup.Equal["JOBCOUNT"] = []string{j.count}
	rows, err := j.tables.Rows(ctx, lookup)
	if j.status = ""; len(rows) > 0 {
		j.status, j.user = rows[0]["STATUS"], rows[0]["SDLUNAME"]
	}
	return err
}

// withdraw aborts and deletes the job, even after ctx has ended.
func (j *job) withdraw(ctx context.Context) error {
	if j.count == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTime)
	defer cancel()
	// A job can be aborted only while it runs, and deleted only while it does not.
	_, err := gate.Patiently(ctx, rfc.Retry{Times: 6, Wait: 100 * time.Millisecond}, func() (struct{}, error) {
		err := withXBP(ctx, j.client, func(x xbp) error {
			if _, err := x.call(ctx, j.request(xbpAbort, nil)); err != nil && !refused(err) {
				return err
			}
			_, err := x.call(ctx, j.request(xbpDelete, nil))
			return err
		})
		if refused(err) {
			err = rfc.Passing(err)
		}
		return struct{}{}, err
	})
	if err != nil {
		return fmt.Errorf("%s could not be removed and may still run: look for it in SM37 (%w)", j, err)
	}
	return nil
}

// output reads what a job that has ended left behind. The job stays in SAP, as a record of the run.
func (j *job) output(ctx context.Context) (connect.ReportOutput, error) {
	messages, err := j.messages(ctx)
	if j.status == aborted {
		return connect.ReportOutput{}, errors.Join(fmt.Errorf("SAP cancelled %s: %s", j, strings.Join(messages, "; ")), err)
	} else if err != nil {
		return connect.ReportOutput{}, err
	}
	out, err := j.list(ctx)
	if err != nil {
		return out, fmt.Errorf("%s: %w", j, err)
	}
	for _, message := range messages {
		out.Warnings = append(out.Warnings, "the report said: "+message)
	}
	return out, nil
}

func (j *job) list(ctx context.Context) (connect.ReportOutput, error) {
	request := j.request(xbpSpool, rfc.Record{"STEP_NUMBER": "1"})
	request.Tables = map[string]rfc.Table{"SPOOL_LIST": nil}
	reply, err := j.readXBP(ctx, request)
	if r, ok := errors.AsType[*refusal](err); ok && r.message == noSpool {
		return connect.ReportOutput{Warnings: []string{noOutput}}, nil
	} else if err != nil {
		return connect.ReportOutput{}, err
	}
	user, err := j.row(ctx, "USR01", "BNAME", j.user, "DCPFM", "DATFM")
	if err != nil {
		return connect.ReportOutput{}, err
	} else if user == nil {
		return connect.ReportOutput{}, fmt.Errorf("USR01 does not tell the number and date format of the user %s: save the user's defaults in SU01", j.user)
	}
	return list.Parse(reply.Tables["SPOOL_LIST"]["LINE"], list.Format{Decimal: user["DCPFM"], Date: user["DATFM"]})
}

// maxMessages is how many lines are kept from the end of a job's log.
const maxMessages = 10

// messages returns the job's log, without SAP's notes on starting and finishing, which are 00 5xx.
func (j *job) messages(ctx context.Context) ([]string, error) {
	request := j.request(xbpLog, rfc.Record{"PROT_NEW": "X"})
	request.Tables = map[string]rfc.Table{"JOB_PROTOCOL_NEW": nil}
	reply, err := j.readXBP(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("reading the log of %s: %w", j, err)
	}
	var messages []string
	log := reply.Tables["JOB_PROTOCOL_NEW"]
	for i := range log.Len() {
		if strings.TrimSpace(log.Get(i, "MSGID")) != "00" || log.Get(i, "MSGTYPE") != "S" || !strings.HasPrefix(log.Get(i, "MSGNO"), "5") {
			messages = append(messages, strings.TrimSpace(log.Get(i, "TEXT")))
		}
	}
	return messages[max(0, len(messages)-maxMessages):], nil
}
