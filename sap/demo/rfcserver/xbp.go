package rfcserver

import (
	"errors"
	"slices"

	"spile/sap/demo/programs"
)

// refusal is a message of the class XM, which a BAPI returns rather than raises.
type refusal struct{ number, text string }

func (r refusal) Error() string { return r.text }

// bapi returns a module that puts its refusals in RETURN.
func bapi(name string, run func(*Server, request, *reply) error, parameters ...parameter) module {
	result := structureOut("RETURN", "BAPIRET2", charField("TYPE", 1), charField("ID", 20), numcField("NUMBER", 3), charField("MESSAGE", 220))
	return module{name: name, parameters: append(parameters, result), run: func(s *Server, in request, out *reply) error {
		err := run(s, in, out)
		if refused, ok := errors.AsType[refusal](err); ok {
			out.structure("RETURN", "TYPE", "E", "ID", "XM", "NUMBER", refused.number, "MESSAGE", refused.text)
			return nil
		}
		out.structure("RETURN", "TYPE", "", "ID", "", "NUMBER", "000", "MESSAGE", "")
		return err
	}}
}

var errNotLoggedOn = refusal{"028", "Not logged on in interface XBP"}

// xbp returns a BAPI that needs a logon in the same session.
func xbp(name string, run func(*Server, request, *reply) error, parameters ...parameter) module {
	return bapi(name, func(s *Server, in request, out *reply) error {
		if !in.session.reports.inXBP {
			return errNotLoggedOn
		}
		return run(s, in, out)
	}, append(parameters, textIn("EXTERNAL_USER_NAME", "XMILOGUSER", 16).mandatory())...)
}

var sessionModules = []module{
	bapi("BAPI_XMI_LOGON", (*Server).logOnToXBP, textIn("EXTCOMPANY", "XMILOGCMP", 16).mandatory(),
		textIn("EXTPRODUCT", "XMILOGPROD", 16).mandatory(), textIn("INTERFACE", "XMIINTFACE", 3), textIn("VERSION", "XMIVERSION", 10)),
	bapi("BAPI_XMI_LOGOFF", (*Server).logOffFromXBP, textIn("INTERFACE", "XMIINTFACE", 3)),
	xbp("BAPI_XBP_READ_SELSCREEN", (*Server).readSelectionScreen, textIn("PROGRAM", "BTCPROG", 40).mandatory(), textIn("DEFAULT_VALUES", "CHAR1", 1),
		table("SELSCREEN_INFO", "BTCSELINFO", slices.Concat(selectionFields, []field{
			charField("DTYP", 4), charField("DBFIELD", 132), charField("OBLIGATORY", 1), charField("TEXT", 30),
		})...)),
}

func (s *Server) logOnToXBP(in request, _ *reply) error {
	switch {
	case in.text("INTERFACE") != "XBP" || in.text("VERSION") != "3.0":
		return refusal{"019", "The interface or its version is not supported"}
	case slices.Contains(s.config.Denied, "S_XMI_PROD"):
		return refusal{"026", "You have no authorization to log on to interface XBP"}
	case in.session.reports.inXBP:
		return refusal{"022", "Tool already logged on in interface XBP"}
	}
	in.session.reports.inXBP = true
	return nil
}

func (*Server) logOffFromXBP(in request, _ *reply) error {
	if !in.session.reports.inXBP {
		return errNotLoggedOn
	}
	in.session.reports.inXBP = false
	return nil
}

var errNoProgram = refusal{"070", "The program does not exist or is not executable"}

func (*Server) readSelectionScreen(in request, out *reply) error {
	p, ok := programs.Find(in.text("PROGRAM"))
	if !ok {
		return errNoProgram
	}
	var values programs.Selection
	if in.flag("DEFAULT_VALUES") {
		values = p.Defaults()
	}
	out.table(in, "SELSCREEN_INFO", func() {
		out.selection(p, values, func(p programs.Parameter) []string {
			return []string{"DTYP", p.Type, "DBFIELD", p.Like, "OBLIGATORY", mark(p.Mandatory), "TEXT", p.Text}
		})
	})
	return nil
}
