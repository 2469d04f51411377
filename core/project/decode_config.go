package project

import (
	"slices"
	"strconv"
	"strings"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/project/tomldoc"
)

func decodeConfig(root value, connectors connect.Connectors) *model.Config {
	root.allow("format", "systems", "destinations")
	c := &model.Config{
		Systems:      decodeEndpoints(root.get("systems"), connectors.Sources),
		Destinations: decodeEndpoints(root.get("destinations"), connectors.Destinations),
	}
	c.Normalize(connectors)
	return c
}

func decodeEndpoints[T any](section value, connectors []connect.Connector[T]) []model.Endpoint {
	var endpoints []model.Endpoint
	for _, v := range section.members() {
		e := model.Endpoint{Name: v.label, Description: v.get("description").text(), Values: connect.Values{}}
		if e.Type = strings.ToLower(strings.TrimSpace(v.get("type").text())); e.Type == "" && len(connectors) > 0 {
			e.Type = connectors[0].Type
		}
		connector, _ := connect.Find(connectors, e.Type)
		for _, m := range v.distinct() {
			if key := strings.ToLower(m.label); key == model.AllowedKey {
				e.AllowedReports = decodeAllowances(v.child(key, m.node))
			} else if key != "type" && key != "description" {
				e.Values[key] = decodeSetting(v.child(key, m.node), e, connector.Settings)
			}
		}
		endpoints = append(endpoints, e)
	}
	return endpoints
}

// decodeSetting leaves unknown keys and wrong values to [model.Config.Check].
func decodeSetting(v value, e model.Endpoint, table connect.Settings) string {
	i := slices.IndexFunc(table, func(s connect.Setting) bool { return s.Key == v.label })
	switch {
	case i >= 0 && table[i].Secret:
		v.errorf("%s", e.SecretInFile(table[i]))
		return ""
	case v.node.Kind == tomldoc.Table && (i < 0 || table[i].Kind == connect.PairsSetting):
		var pairs []string
		for _, m := range v.distinct() {
			pairs = append(pairs, m.label+"="+m.text())
		}
		return strings.Join(pairs, ",")
	case i < 0 || table[i].Kind == connect.PairsSetting:
		return strings.Join(v.texts(), ",")
	}
	return v.text()
}

// decodeAllowances reads programs, each by itself or with its transaction.
func decodeAllowances(v value) []model.Allowance {
	var allowed []model.Allowance
	for i, node := range v.node.Entries() {
		entry := v.child(strconv.Itoa(i), node)
		if entry.label = "each entry of " + v.label; node.Kind != tomldoc.Table {
			allowed = append(allowed, model.Allowance{Program: entry.text()})
			continue
		}
		entry.allow("program", "transaction")
		allowed = append(allowed, model.Allowance{Program: entry.get("program").text(), Transaction: entry.get("transaction").text()})
	}
	return allowed
}
