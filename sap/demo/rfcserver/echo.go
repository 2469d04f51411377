package rfcserver

import "strconv"

var echoFields = []field{
	charField("CHAR", 10), numcField("NUMC", 4), intField("INT"), packedField("PACKED", 23, 2), floatField("FLOAT"),
	dateField("DATE"), timeField("TIME"), rawField("RAW", 3), stringField("STRING"), xstringField("XSTRING"),
}

// echoModule answers with what it was sent, as SAP's test modules do, and counts its calls in the session.
var echoModule = module{
	name: "/DEMO/ECHO",
	parameters: []parameter{
		structureIn("IN", "/DEMO/VALUES", echoFields...), structureOut("OUT", "/DEMO/VALUES", echoFields...),
		table("ROWS", "/DEMO/VALUES", echoFields...), valueOut(intField("CALLS")),
		tableIn("LINES_IN", "STRING_TABLE", stringField("")), tableOut("LINES_OUT", "STRING_TABLE", stringField("")),
	},
	run: func(_ *Server, in request, out *reply) error {
		in.session.echoes++
		out.values("CALLS", strconv.Itoa(in.session.echoes))
		for _, names := range [][2]string{{"IN", "OUT"}, {"ROWS", "ROWS"}, {"LINES_IN", "LINES_OUT"}} {
			given, _ := in.child(names[0])
			echo(out, names[1], given)
		}
		return nil
	},
}

func echo(out *reply, name string, e element) {
	out.open(name)
	out.body = appendEscaped(out.body, e.Text)
	for _, child := range e.Children {
		echo(out, child.XMLName.Local, child)
	}
	out.close(name)
}
