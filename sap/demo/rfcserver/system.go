package rfcserver

import "strconv"

var pingModule = module{name: "RFC_PING", run: func(*Server, request, *reply) error { return nil }}

var systemInfoModule = module{
	name: "RFC_SYSTEM_INFO",
	parameters: []parameter{structureOut("RFCSI_EXPORT", "RFCSI",
		charField("RFCPROTO", 3), charField("RFCCHARTYP", 4), charField("RFCINTTYP", 3), charField("RFCFLOTYP", 3), charField("RFCDEST", 32),
		charField("RFCHOST", 8), charField("RFCSYSID", 8), charField("RFCDATABS", 8), charField("RFCDBHOST", 32), charField("RFCDBSYS", 10),
		charField("RFCSAPRL", 4), charField("RFCOPSYS", 10), charField("RFCIPADDR", 15), charField("RFCKERNRL", 4), charField("RFCHOST2", 32),
	)},
	run: (*Server).systemInfo,
}

// systemInfo reports the same release for every generation, since a release does not tell.
func (s *Server) systemInfo(_ request, out *reply) error {
	id, release, database := s.config.SystemID, "750", "ORACLE"
	if s.config.S4 {
		release, database = "758", "HDB"
	}
	out.structure("RFCSI_EXPORT",
		"RFCPROTO", "011", "RFCCHARTYP", "4103", "RFCINTTYP", "LIT", "RFCFLOTYP", "IE3", "RFCDEST", "demoapp1_"+id+"_00",
		"RFCHOST", "demoapp1", "RFCSYSID", id, "RFCDATABS", id, "RFCDBHOST", "demodb", "RFCDBSYS", database,
		"RFCSAPRL", release, "RFCOPSYS", "Linux", "RFCIPADDR", "127.0.0.1", "RFCKERNRL", "753", "RFCHOST2", "demoapp1")
	return nil
}

var interfaceModule = module{
	name: "RFC_GET_FUNCTION_INTERFACE",
	parameters: []parameter{
		textIn("FUNCNAME", "RS38L_FNAM", 30).mandatory(), textIn("LANGUAGE", "SYLANGU", 1), textIn("NONE_UNICODE_LENGTH", "CHAR1", 1),
		textOut("REMOTE_CALL", "CHAR1", 1), raises("FU_NOT_FOUND"), raises("NAMETAB_FAULT"),
		table("PARAMS", "RFC_FUNINT",
			charField("PARAMCLASS", 1), charField("PARAMETER", 30), charField("TABNAME", 30), charField("FIELDNAME", 30), charField("EXID", 1),
			intField("POSITION"), intField("OFFSET"), intField("INTLENGTH"), intField("DECIMALS"),
			charField("DEFAULT", 21), charField("PARAMTEXT", 79), charField("OPTIONAL", 1)),
	},
	run: (*Server).functionInterface,
}

func moduleNotFound(name string) error {
	return &exception{"FU_NOT_FOUND", "FL", "046", "Function module " + name + " not found"}
}

func (s *Server) functionInterface(in request, out *reply) error {
	m, ok := s.modules[in.text("FUNCNAME")]
	if !ok {
		return moduleNotFound(in.text("FUNCNAME"))
	}
	out.values("REMOTE_CALL", "R")
	out.table(in, "PARAMS", func() {
		for i, p := range m.parameters {
			out.structure("item", "PARAMCLASS", p.class, "PARAMETER", p.name, "TABNAME", p.dictionary, "FIELDNAME", "",
				"EXID", p.exid, "POSITION", strconv.Itoa(i+1), "OFFSET", "0", "INTLENGTH", strconv.Itoa(2*p.length),
				"DECIMALS", strconv.Itoa(p.decimals), "DEFAULT", "", "PARAMTEXT", "", "OPTIONAL", mark(p.class == importing && !p.required))
		}
	})
	return nil
}
