package model

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"spile/core/connect"
)

// Check returns what is wrong with the systems and destinations. No message
// repeats a secret.
func (c *Config) Check(connectors connect.Connectors) []Problem {
	var problems []Problem
	root := place{problems: &problems}
	checkEndpoints(root, SystemKind, c.Systems, connectors.Sources)
	checkEndpoints(root, DestinationKind, c.Destinations, connectors.Destinations)
	return problems
}

func checkEndpoints[T any](root place, kind Kind, endpoints []Endpoint, connectors []connect.Connector[T]) {
	checkNames(root, refsOf(kind, endpoints))
	for _, e := range endpoints {
		at := root.element(Ref{kind, e.Name})
		if connector, ok := connect.Find(connectors, e.Type); ok {
			e.checkSettings(at, connector.Settings)
			e.checkAllowed(at, kind)
		} else {
			at.at("type").unknown("type", e.Type, Types(connectors))
		}
	}
}

// Types returns the types of the connectors.
func Types[T any](connectors []connect.Connector[T]) []string {
	types := make([]string, len(connectors))
	for i, c := range connectors {
		types[i] = c.Type
	}
	return types
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (e Endpoint) checkSettings(at place, table connect.Settings) {
	for _, key := range slices.Sorted(maps.Keys(e.Values)) {
		switch s := settingFor(table, key, e.Values); {
		case s.Key == "":
			at.at(key).errorf("%s", UnknownKey(key, settingKeys(table, key)))
		case s.Secret && key == s.Key:
			at.at(key).errorf("%s", e.SecretInFile(s))
		case !table.Applies(s, e.Values):
			at.at(key).warnf("%s has no effect unless %s: remove it", key, s.When)
		case s.Secret && !variableName.MatchString(e.Values[key]):
			at.at(key).errorf("%s takes the name of an environment variable, such as SAP_PASSWORD, not the secret itself", key)
		case !s.Secret:
			if _, err := parseSetting(s, e.Values[key]); err != nil {
				at.at(key).errorf("%s: %v", key, err)
			}
		}
	}
	for _, s := range table {
		if s.Required && !s.Secret && s.Default == "" && e.Values[s.Key] == "" && table.Applies(s, e.Values) {
			at.at(s.Key).errorf("%s is missing: fill it in", s.Key)
		}
	}
}

// SecretInFile words the message for a secret that was written into spile.toml.
func (e Endpoint) SecretInFile(s connect.Setting) string {
	return fmt.Sprintf("%s must not be written in this file: remove it, and either run `spile login %s` "+
		"or name an environment variable with %s", s.Key, e.Name, s.EnvKey())
}

// UnknownKey words the message for a key that is not among the known ones.
func UnknownKey(key string, known []string) string {
	if nearest := Suggest(key, known); nearest != "" {
		return fmt.Sprintf("unknown key %q: did you mean %q?", key, nearest)
	}
	return fmt.Sprintf("unknown key %q: the keys here are %s", key, strings.Join(known, ", "))
}

// settingKeys returns the keys that a file may hold in place of an unknown one.
func settingKeys(table connect.Settings, unknown string) []string {
	keys := []string{"type", "description"}
	if Suggest(unknown, []string{AllowedKey}) != "" { // which no connector lists, and few endpoints have
		keys = append(keys, AllowedKey)
	}
	for _, s := range table {
		key := s.Key
		if s.Secret {
			key = s.EnvKey()
		}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// settingFor returns the setting to which a key belongs, or the zero Setting.
// Of several with one key it prefers the one that applies.
func settingFor(table connect.Settings, key string, values connect.Values) connect.Setting {
	var found connect.Setting
	for _, s := range table {
		if s.Key != key && (!s.Secret || s.EnvKey() != key) {
			continue
		}
		if found = s; table.Applies(s, values) {
			break
		}
	}
	return found
}

// parseSetting also catches "C:\temp\new", which is valid TOML with a tab and
// a line break in it.
func parseSetting(s connect.Setting, text string) (string, error) {
	if s.Kind == connect.PathSetting && strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New(`a backslash between double quotes changes the next letter: ` +
			`write the path in single quotes, as in 'C:\temp'`)
	}
	return s.Parse(text)
}
