package rfcserver

import (
	"slices"
	"strconv"
	"strings"
)

// authorityFields is the number of pairs of field and value that AUTHORITY_CHECK takes.
const authorityFields = 10

// authorityModule answers with an exception either way, as SAP's does.
func authorityModule() module {
	parameters := []parameter{
		textIn("USER", "XUBNAME", 12), textIn("OBJECT", "XUOBJECT", 10).mandatory(),
		raises("USER_DONT_EXIST"), raises("USER_IS_AUTHORIZED"), raises("USER_NOT_AUTHORIZED"), raises("USER_IS_LOCKED"),
	}
	for i := 1; i <= authorityFields; i++ {
		parameters = append(parameters, textIn("FIELD"+strconv.Itoa(i), "XUFIELD", 10), textIn("VALUE"+strconv.Itoa(i), "XUVAL", 40))
	}
	return module{"AUTHORITY_CHECK", parameters, (*Server).checkAuthority}
}

// checkAuthority plays a user who has S_RFC for single modules, not for function
// groups, and every other authorization whose object and values are not denied.
func (s *Server) checkAuthority(in request, _ *reply) error {
	denied := slices.Contains(s.config.Denied, in.text("OBJECT"))
	for i := 1; i <= authorityFields; i++ {
		field, value := in.text("FIELD"+strconv.Itoa(i)), in.text("VALUE"+strconv.Itoa(i))
		denied = denied || slices.Contains(s.config.Denied, value) || field == "RFC_TYPE" && strings.EqualFold(value, "FUGR")
	}
	if denied {
		return &exception{name: "USER_NOT_AUTHORIZED", number: "000"}
	}
	return &exception{name: "USER_IS_AUTHORIZED", number: "000"}
}
