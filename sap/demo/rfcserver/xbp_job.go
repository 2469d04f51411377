package rfcserver

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"spile/sap/demo/programs"
	"spile/sap/demo/world"
)

const (
	// queueTime is how long a started job waits for a work process. Jobs run on the real clock.
	queueTime = 20 * time.Millisecond
	// spoolWidth is where XBP cuts the lines of a list.
	spoolWidth = 256
)

type job struct {
	name string
	step *step
	// started and ends are zero until the job is released.
	started, ends time.Time
	aborted       bool
	log           []logEntry
	list          []string
}

type step struct {
	program   programs.Program
	values    programs.Selection
	printed   bool
	pageLines int
}

type logEntry struct{ class, number, kind, text string }

func (j *job) status() string {
	switch now := time.Now(); {
	case j.started.IsZero():
		return "P"
	case now.Before(j.started):
		return "Y"
	case now.Before(j.ends):
		return "R"
	case j.aborted:
		return "A"
	}
	return "F"
}

func (s *Server) jobRows() []world.Row {
	s.reports.mu.Lock()
	defer s.reports.mu.Unlock()
	var rows []world.Row
	for count, j := range s.reports.jobs {
		rows = append(rows, world.Row{j.name, count, reportUser, j.status()})
	}
	return rows
}

var jobName = textIn("JOBNAME", "BTCJOB", 32).mandatory()

// onJob returns a BAPI that works on an existing job.
func onJob(name string, run func(*Server, *job, request, *reply) error, parameters ...parameter) module {
	return xbp(name, func(s *Server, in request, out *reply) error {
		s.reports.mu.Lock()
		defer s.reports.mu.Unlock()
		j := s.reports.jobs[in.text("JOBCOUNT")]
		if j == nil || j.name != in.text("JOBNAME") {
			return refusal{"049", "Job does not exist"}
		}
		return run(s, j, in, out)
	}, append(parameters, jobName, textIn("JOBCOUNT", "BTCJOBCNT", 8).mandatory())...)
}

var jobModules = []module{
	xbp("BAPI_XBP_JOB_OPEN", (*Server).openJob, jobName, textOut("JOBCOUNT", "BTCJOBCNT", 8)),
	onJob("BAPI_XBP_JOB_ADD_ABAP_STEP", (*Server).addStep,
		textIn("ABAP_PROGRAM_NAME", "BTCPROG", 40).mandatory(), textIn("ABAP_VARIANT_NAME", "BTCVARIANT", 14),
		structureIn("ALLPRIPAR", "BAPIPRIPAR", charField("PDEST", 4), charField("PRIMM", 1), charField("PRREL", 1),
			numcField("PEXPI", 1), intField("LINSZ"), intField("LINCT")),
		valueOut(intField("STEP_NUMBER")), table("SELINFO", "RSPARAMS", selectionFields...)),
	onJob("BAPI_XBP_JOB_START_ASAP", (*Server).startJob, textIn("TARGET_SERVER", "BTCSRVNAME", 20).mandatory()),
	onJob("BAPI_XBP_JOB_SPOOLLIST_READ", (*Server).readSpool,
		valueIn(intField("STEP_NUMBER")).mandatory(), table("SPOOL_LIST", "BAPIXMSPOO", charField("LINE", spoolWidth))),
	onJob("BAPI_XBP_JOB_JOBLOG_READ", (*Server).readJobLog, textIn("PROT_NEW", "CHAR1", 1),
		table("JOB_PROTOCOL_NEW", "BTCTLE", charField("MSGID", 20), numcField("MSGNO", 3), charField("MSGTYPE", 1), charField("TEXT", 250))),
	onJob("BAPI_XBP_JOB_ABORT", (*Server).abortJob),
	onJob("BAPI_XBP_JOB_DELETE", (*Server).deleteJob),
}

func (s *Server) openJob(in request, out *reply) error {
	s.reports.mu.Lock()
	defer s.reports.mu.Unlock()
	s.reports.opened++
	count := numeric(s.reports.opened, 8)
	s.reports.jobs[count] = &job{name: in.text("JOBNAME")}
	out.values("JOBCOUNT", count)
	return nil
}

// addStep makes a temporary variant of SELINFO, which has none of the program's defaults.
func (s *Server) addStep(j *job, in request, out *reply) error {
	p, ok := programs.Find(in.text("ABAP_PROGRAM_NAME"))
	values := in.selection("SELINFO")
	switch {
	case !ok:
		return errNoProgram
	case slices.Contains(s.config.Denied, p.Name):
		return refusal{"234", "No authorization to schedule program " + p.Name}
	case j.step != nil || j.status() != "P":
		return refusal{"034", "The job cannot take a step"}
	case in.flag("ABAP_VARIANT_NAME") && len(values) > 0:
		return refusal{"034", "Give either a variant or selections"}
	case in.flag("ABAP_VARIANT_NAME"):
		if values, ok = p.Variant(in.text("ABAP_VARIANT_NAME"), s.config.Now()); !ok {
			return refusal{"071", "The variant does not exist"}
		}
	}
	printing, _ := in.child("ALLPRIPAR")
	if device := printing.text("PDEST"); device != "" && device != "LP01" {
		return refusal{"072", "Output device " + device + " does not exist"}
	}
	pageLines, _ := strconv.Atoi(strings.TrimSpace(printing.text("LINCT"))) // or none
	j.step = &step{program: p, values: values, printed: printing.text("PDEST") != "", pageLines: pageLines}
	out.values("STEP_NUMBER", "1")
	return nil
}

func (s *Server) startJob(j *job, in request, _ *reply) error {
	switch server := in.text("TARGET_SERVER"); {
	case server != "" && server != "demoapp1_"+s.config.SystemID+"_00":
		return refusal{"069", "Invalid server name " + server}
	case j.step == nil || j.status() != "P":
		return refusal{"059", "The job has no steps or is already released"}
	}
	output, err := j.step.program.Run(s.world, j.step.values)
	j.started = time.Now().Add(queueTime)
	j.ends, j.log = j.started.Add(output.Takes), []logEntry{{"00", "516", "S", "Job started"}}
	if abort, ok := errors.AsType[programs.Abort](err); ok {
		j.aborted, j.log = true, append(j.log, logEntry{"00", "001", "E", string(abort)}, logEntry{"00", "518", "A", "Job canceled"})
		return nil
	}
	for _, message := range output.Messages {
		j.log = append(j.log, logEntry{"00", "001", "S", message})
	}
	j.log = append(j.log, logEntry{"00", "517", "S", "Job finished"})
	return errors.Join(err, s.print(j, output))
}

func (s *Server) print(j *job, output programs.Output) error {
	if !j.step.printed {
		return nil
	}
	options := s.config.Reports
	format, err := programs.UserFormat(s.world, options.DateFormat, options.DecimalFormat)
	j.list = programs.Printer{Format: format, Title: j.step.program.Title, Now: s.config.Now(), PageLines: j.step.pageLines}.Print(output)
	if options.EditList != nil {
		j.list = options.EditList(j.list)
	}
	return err
}

func (*Server) readSpool(j *job, in request, out *reply) error {
	switch number := in.integer("STEP_NUMBER"); {
	case number != 1 || j.step == nil:
		return refusal{"220", "The job has no such step"}
	case j.status() != "F" || len(j.list) == 0:
		return refusal{"063", "No spool list exists for the step"}
	}
	out.rows = len(j.list)
	out.table(in, "SPOOL_LIST", func() {
		for _, line := range j.list {
			for world.Width(line) > spoolWidth {
				line = strings.ToValidUTF8(line[:len(line)-1], "")
			}
			out.structure("item", "LINE", strings.TrimRight(line, " "))
		}
	})
	return nil
}

func (*Server) readJobLog(j *job, in request, out *reply) error {
	out.table(in, "JOB_PROTOCOL_NEW", func() {
		for _, entry := range j.log {
			if in.flag("PROT_NEW") {
				out.structure("item", "MSGID", entry.class, "MSGNO", entry.number, "MSGTYPE", entry.kind, "TEXT", entry.text)
			}
		}
	})
	return nil
}

func (*Server) abortJob(j *job, _ request, _ *reply) error {
	if j.status() != "R" {
		return refusal{"040", "The job is not active"}
	}
	j.aborted, j.ends = true, time.Now()
	return nil
}

func (s *Server) deleteJob(j *job, in request, _ *reply) error {
	if status := j.status(); status == "R" || status == "Y" {
		return refusal{"054", "A job that is ready or active cannot be deleted"}
	}
	delete(s.reports.jobs, in.text("JOBCOUNT"))
	return nil
}
