package connect

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"spile/core/data"
)

// Setting describes one key of a system or destination. File checks, forms,
// logins and command flags all derive from it.
type Setting struct {
	Key, Label, Help string
	Kind             SettingKind
	Default          string
	Required         bool
	// Secret settings are never in a file. They come from the variable that
	// the key KEY_env names, or else from the keyring.
	Secret bool
	// Pacing settings say how many calls are made at once, or how long they are
	// waited for. They have no bearing on the rows.
	Pacing bool
	// Choices lists what a ChoiceSetting may be.
	Choices []string
	// Min and Max limit an IntegerSetting. A DigitsSetting is padded to Max digits.
	Min, Max int
	// When, if set, limits the setting to where another has a certain value.
	When When
}

// When is the condition that the setting Key has Value, or else Or if that is set.
type When struct{ Key, Value, Or string }

func (w When) holds(value string) bool { return value == w.Value || w.Or != "" && value == w.Or }

// String returns the condition in words.
func (w When) String() string {
	if w.Or != "" {
		return fmt.Sprintf("%s is %q or %q", w.Key, w.Value, w.Or)
	}
	return fmt.Sprintf("%s is %q", w.Key, w.Value)
}

// SettingKind says what a setting's text must spell.
type SettingKind int

// The kinds of setting.
const (
	TextSetting     SettingKind = iota
	NameSetting                 // an SAP name, kept in upper case
	DigitsSetting               // such as a client
	IntegerSetting              // from Min to Max
	BoolSetting                 // true or false
	ChoiceSetting               // one of Choices
	DurationSetting             // such as 90s; a bare number is seconds
	DateSetting                 // kept as 2026-01-31
	URLSetting                  // http or https, without user or password
	PathSetting                 // relative to the project's folder
	PairsSetting                // NAME=VALUE, NAME=VALUE; in a file also a table
)

// Parse checks text as a person typed it and returns its one proper spelling.
func (s Setting) Parse(text string) (string, error) {
	text = strings.TrimSpace(text)
	switch s.Kind {
	case NameSetting:
		return strings.ToUpper(text), nil
	case DigitsSetting:
		if !data.AllDigits(text) || len(text) > s.Max {
			return "", fmt.Errorf("%q is not a number of at most %d digits", text, s.Max)
		}
		return data.PadZeros(text, s.Max), nil
	case IntegerSetting:
		n, err := strconv.Atoi(text)
		if err != nil || n < s.Min || n > s.Max {
			return "", fmt.Errorf("%q is not a whole number from %d to %d", text, s.Min, s.Max)
		}
		return strconv.Itoa(n), nil
	case BoolSetting:
		return parseChoice(text, []string{"true", "false"})
	case ChoiceSetting:
		return parseChoice(text, s.Choices)
	case DurationSetting:
		return parseDuration(text)
	case DateSetting:
		day, err := data.ParseDate(text)
		return day.Format(time.DateOnly), err
	case URLSetting:
		return text, checkURL(text)
	case PairsSetting:
		return parsePairs(text)
	}
	return text, nil
}

func parseChoice(text string, choices []string) (string, error) {
	if !slices.Contains(choices, strings.ToLower(text)) {
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(choices, ", "))
	}
	return strings.ToLower(text), nil
}

func parseDuration(text string) (string, error) {
	if data.AllDigits(text) {
		text += "s"
	}
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || d < 0 {
		return "", fmt.Errorf("%q is not a duration such as 90s or 10m", text)
	}
	return d.String(), nil
}

// checkURL does not repeat the address, which may hold a password.
func checkURL(text string) error {
	u, err := url.Parse(text)
	switch {
	case err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "":
		return errors.New("this is not an address such as https://host:44300")
	case u.User != nil:
		return errors.New("the address must not hold a user or password")
	}
	return nil
}

func parsePairs(text string) (string, error) {
	var pairs []string
	for pair := range strings.FieldsFuncSeq(strings.ToUpper(text), func(r rune) bool { return r == ',' }) {
		name, value, ok := strings.Cut(pair, "=")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !ok || name == "" {
			return "", fmt.Errorf("%q is not of the form NAME=VALUE", strings.TrimSpace(pair))
		}
		pairs = append(pairs, name+"="+value)
	}
	return strings.Join(pairs, ","), nil
}

// Settings is a connector's table of settings.
type Settings []Setting

// Resolve returns values with defaults filled in, and without the settings
// that do not apply.
func (table Settings) Resolve(values Values) Values {
	resolved := Values{}
	for _, s := range table {
		if !table.Applies(s, values) {
			continue
		}
		if v, ok := values[s.Key]; ok {
			resolved[s.Key] = v
		} else if s.Default != "" {
			resolved[s.Key] = s.Default
		}
		if v, ok := values[s.EnvKey()]; ok && s.Secret {
			resolved[s.EnvKey()] = v
		}
	}
	return resolved
}

// Applies reports whether the setting has a meaning beside the given values.
func (table Settings) Applies(s Setting, values Values) bool {
	if s.When == (When{}) {
		return true
	}
	if v, ok := values[s.When.Key]; ok {
		return s.When.holds(v)
	}
	return slices.ContainsFunc(table, func(other Setting) bool {
		return other.Key == s.When.Key && s.When.holds(other.Default)
	})
}

// EnvKey returns the key that names the environment variable of a secret.
func (s Setting) EnvKey() string { return s.Key + "_env" }

// Values holds settings by key, each as [Setting.Parse] returned it. That is
// why the accessors cannot fail; they give the zero value for an absent key.
type Values map[string]string

// Int returns an IntegerSetting.
func (v Values) Int(key string) int {
	n, _ := strconv.Atoi(v[key])
	return n
}

// Bool returns a BoolSetting.
func (v Values) Bool(key string) bool { return v[key] == "true" }

// Duration returns a DurationSetting.
func (v Values) Duration(key string) time.Duration {
	d, _ := time.ParseDuration(v[key])
	return d
}

// Date returns a DateSetting, in UTC.
func (v Values) Date(key string) time.Time {
	t, _ := time.Parse(time.DateOnly, v[key])
	return t
}

// Pairs returns a PairsSetting.
func (v Values) Pairs(key string) map[string]string {
	pairs := map[string]string{}
	for pair := range strings.SplitSeq(v[key], ",") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			pairs[name] = value
		}
	}
	return pairs
}
