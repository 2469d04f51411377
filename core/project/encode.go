package project

import (
	"maps"
	"slices"
	"strconv"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/project/tomldoc"
)

type node = tomldoc.Node

func text(key, value, byDefault string) *node {
	return &node{Key: key, Kind: tomldoc.Text, Text: value, Default: value == byDefault}
}

// stated is a text that is written even if it is empty.
func stated(key, value string) *node { return &node{Key: key, Kind: tomldoc.Text, Text: value} }

func choice[T ~string](key string, value T, choices []T) *node {
	return text(key, string(value), string(choices[0]))
}

func flag(key string, value bool) *node {
	return &node{Key: key, Kind: tomldoc.Literal, Text: strconv.FormatBool(value), Default: !value}
}

func number(key string, value int) *node {
	return &node{Key: key, Kind: tomldoc.Literal, Text: strconv.Itoa(value)}
}

// unless marks a node as a default.
func unless(isDefault bool, n *node) *node {
	n.Default = isDefault
	return n
}

// table leaves out the children that are nil.
func table(key string, children ...*node) *node {
	return &node{Key: key, Children: slices.DeleteFunc(children, func(c *node) bool { return c == nil })}
}

func section(key string, children ...*node) *node {
	n := table(key, children...)
	n.Section = true
	return n
}

// optional marks a table or list as a default while it is empty.
func optional(n *node) *node { return unless(len(n.Children) == 0, n) }

func each[T any](elements []T, encode func(T) *node) []*node {
	nodes := make([]*node, len(elements))
	for i, e := range elements {
		nodes[i] = encode(e)
	}
	return nodes
}

func eachKey[M ~map[string]V, V any](m M, encode func(string, V) *node) []*node {
	return each(slices.Sorted(maps.Keys(m)), func(key string) *node { return encode(key, m[key]) })
}

func list[T any](key string, elements []T, encode func(T) *node) *node {
	return optional(&node{Key: key, Kind: tomldoc.List, Children: each(elements, encode)})
}

func texts(key string, values []string) *node {
	return list(key, values, func(value string) *node { return stated("", value) })
}

// given is a list that means something else when it is empty than when it is
// missing. It is nil for nil.
func given(key string, values []string) *node {
	if values == nil {
		return nil
	}
	return unless(false, texts(key, values))
}

// filterValues writes several ranges as pairs.
func filterValues(key string, values model.Values, condition model.Condition) *node {
	if condition != model.Between || len(values) <= 2 || len(values)%2 != 0 {
		return given(key, values)
	}
	return list(key, slices.Collect(slices.Chunk(values, 2)), func(pair model.Values) *node { return texts("", pair) })
}

func encodeConfig(c *model.Config, connectors connect.Connectors) *node {
	return table("",
		encodeEndpoints("systems", c.Systems, connectors.Sources),
		encodeEndpoints("destinations", c.Destinations, connectors.Destinations),
	)
}

// encodeEndpoints always states the type, since its default depends on the build.
func encodeEndpoints[T any](key string, endpoints []model.Endpoint, connectors []connect.Connector[T]) *node {
	return optional(section(key, each(endpoints, func(e model.Endpoint) *node {
		connector, _ := connect.Find(connectors, e.Type)
		position := func(key string) int {
			return slices.IndexFunc(connector.Settings, func(s connect.Setting) bool { return s.Key == key || s.EnvKey() == key })
		}
		settings := eachKey(e.Values, func(key, value string) *node {
			n := stated(key, value)
			if i := position(key); i >= 0 && isLiteral(connector.Settings[i], value) {
				n.Kind = tomldoc.Literal
			}
			return n
		})
		slices.SortStableFunc(settings, func(a, b *node) int { return position(a.Key) - position(b.Key) })
		settings = append(settings, list(model.AllowedKey, e.AllowedReports, encodeAllowance))
		return section(e.Name, append([]*node{text("description", e.Description, ""), text("type", e.Type, "")}, settings...)...)
	})...))
}

func encodeAllowance(a model.Allowance) *node {
	if a.Transaction == "" {
		return stated("", a.Program)
	}
	return table("", stated("program", a.Program), stated("transaction", a.Transaction))
}

func isLiteral(s connect.Setting, value string) bool {
	proper, err := s.Parse(value)
	return err == nil && proper == value && (s.Kind == connect.IntegerSetting || s.Kind == connect.BoolSetting)
}
