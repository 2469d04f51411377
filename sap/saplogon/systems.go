package saplogon

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"spile/core/connect"
)

type service struct {
	Type     string `xml:"type,attr"`
	Name     string `xml:"name,attr"`
	SystemID string `xml:"systemid,attr"`
	// Server is host and port, or with a message server the logon group.
	Server   string `xml:"server,attr"`
	ServerID string `xml:"msid,attr"`
	RouterID string `xml:"routerid,attr"`
	SNCName  string `xml:"sncname,attr"`
	// SNCLevel is the protection, or -1 or 0 if SNC is off.
	SNCLevel string `xml:"sncop,attr"`
	NoSSO    string `xml:"sncnosso,attr"`
	Client   string `xml:"client,attr"`
	User     string `xml:"user,attr"`
}

type messageServer struct {
	ID       string `xml:"uuid,attr"`
	SystemID string `xml:"name,attr"`
	Host     string `xml:"host,attr"`
	Port     string `xml:"port,attr"`
	RouterID string `xml:"routerid,attr"`
}

type router struct {
	ID    string `xml:"uuid,attr"`
	Route string `xml:"router,attr"`
}

// systems leaves out shortcuts and web links, and an entry that repeats another's settings.
func (r *reader) systems() []connect.Listed {
	var systems []connect.Listed
	seen := map[string]bool{}
	for _, s := range r.Services {
		if !strings.EqualFold(s.Type, "SAPGUI") {
			continue
		}
		listed, err := r.system(s)
		if key := fmt.Sprint(listed.Values); err != nil {
			r.warn("%s is left out: %v", s.Name, err)
		} else if !seen[key] {
			seen[key], systems = true, append(systems, listed)
		}
	}
	slices.SortStableFunc(systems, func(a, b connect.Listed) int { return cmp.Compare(strings.ToUpper(a.Name), strings.ToUpper(b.Name)) })
	return systems
}

// dispatcher matches a host with the port of an instance's dispatcher.
var dispatcher = regexp.MustCompile(`(?i)^(.+)(?::|/S/)(?:32|sapdp)(\d\d)$`)

func (r *reader) system(s service) (connect.Listed, error) {
	values := connect.Values{"transport": "sdk", "client": s.Client, "user": s.User}
	var server messageServer
	if i := slices.IndexFunc(r.Servers, func(m messageServer) bool { return m.ID == s.ServerID }); i >= 0 && s.ServerID != "" {
		server = r.Servers[i]
	}
	s.SystemID = cmp.Or(strings.TrimSpace(s.SystemID), strings.TrimSpace(server.SystemID))
	s.RouterID = cmp.Or(s.RouterID, server.RouterID)
	switch m := dispatcher.FindStringSubmatch(strings.TrimSpace(s.Server)); {
	case m != nil: // even beside a message server, from whose list it was chosen
		values["ashost"], values["sysnr"] = m[1], m[2]
	case server.Host != "":
		values["mshost"], values["msserv"], values["sysid"], values["group"] = server.Host, server.Port, s.SystemID, s.Server
	case s.ServerID != "":
		return connect.Listed{}, errors.New("its message server is not in the files that were read")
	default:
		return connect.Listed{}, errors.New("it has no server with a port from 3200 to 3299")
	}
	if err := r.route(s, values); err != nil {
		return connect.Listed{}, err
	}
	if s.SNCName != "" && s.SNCLevel != "-1" && s.SNCLevel != "0" {
		values["snc_partnername"], values["snc_qop"] = s.SNCName, s.SNCLevel
		if s.NoSSO == "1" {
			values["snc_sso"] = "false"
		}
	}
	maps.DeleteFunc(values, func(_, value string) bool { return strings.TrimSpace(value) == "" })
	return connect.Listed{Name: strings.TrimSpace(cmp.Or(s.SystemID, s.Name)), Title: strings.TrimSpace(s.Name), Address: address(values), Values: values}, nil
}

// route adds the way through SAProuters, which may also stand before a host.
func (r *reader) route(s service, values connect.Values) error {
	var route string
	if s.RouterID != "" {
		i := slices.IndexFunc(r.Routers, func(r router) bool { return r.ID == s.RouterID })
		if i < 0 {
			return errors.New("its SAProuter is not in the files that were read")
		}
		route = strings.TrimSuffix(strings.TrimSpace(r.Routers[i].Route), "/H/")
	}
	for _, key := range []string{"ashost", "mshost"} {
		if i := strings.LastIndex(values[key], "/H/"); i >= 0 {
			route, values[key] = route+values[key][:i], values[key][i+len("/H/"):]
		}
	}
	if values["saprouter"] = WithoutPasswords(route); values["saprouter"] != route {
		r.warn("the route to %s is taken without its password, which must not be in a project's file", s.Name)
	}
	return nil
}

// routeStep matches a letter with its value in a route such as /H/host/S/3299/W/password.
var routeStep = regexp.MustCompile(`/[^/]*/[^/]*`)

// WithoutPasswords takes the passwords out of a SAProuter string.
func WithoutPasswords(route string) string {
	return routeStep.ReplaceAllStringFunc(route, func(step string) string {
		if letter := strings.ToUpper(step[:min(3, len(step))]); letter == "/W/" || letter == "/P/" {
			return ""
		}
		return step
	})
}

func address(values connect.Values) string {
	text := values["ashost"] + ", instance " + values["sysnr"]
	if values["mshost"] != "" {
		text = values["mshost"] + ", group " + cmp.Or(values["group"], "PUBLIC")
	}
	if values["saprouter"] != "" {
		text += ", SAProuter"
	}
	if values["snc_partnername"] != "" {
		text += ", SNC"
	}
	return text
}
