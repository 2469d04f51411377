package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"spile/core/connect"
	"spile/core/model"
)

// Offer is the systems in another program's list.
type Offer struct {
	// Path is the file that was read.
	Path     string
	Systems  []Candidate
	Warnings []string
}

// Candidate is a system that can be imported. Its name is valid, and no other candidate has it.
type Candidate struct {
	connect.Listed
	connector connect.Connector[connect.Source]
	// keys holds the settings that the list gives for any of its systems.
	keys connect.Values
}

// ReadDirectory reads a list of systems, or if path is empty the user's own.
func ReadDirectory(connectors connect.Connectors, path string) (offer Offer, err error) {
	i := slices.IndexFunc(connectors.Sources, func(c connect.Connector[connect.Source]) bool { return c.Directory != nil })
	if i < 0 {
		return offer, errors.New("no kind of system can be imported")
	}
	connector := connectors.Sources[i]
	if offer.Path = path; path == "" {
		if offer.Path, err = connector.Directory.Find(); err != nil {
			return offer, err
		}
	}
	listing, err := connector.Directory.Read(offer.Path)
	offer.Warnings = listing.Warnings
	var taken []string
	keys := connect.Values{}
	for _, listed := range listing.Systems {
		maps.Copy(keys, listed.Values)
		listed.Name = model.FreeName(validName(listed.Name), taken)
		taken, offer.Systems = append(taken, listed.Name), append(offer.Systems, Candidate{listed, connector, keys})
	}
	return offer, err
}

// validName joins the words of a name, as far as they fit a column of the window.
func validName(name string) string {
	const longest = 30
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	runes := []rune(strings.Join(words, "_"))
	if name = string(runes[:min(len(runes), longest)]); model.CheckName(model.SystemKind, name) != nil {
		return strings.TrimSuffix("SAP_"+name, "_")
	}
	return name
}

// Logon is what a list of systems often lacks. What is set stands over the list's own.
type Logon struct{ Client, User string }

// AddTo adds the system, under another name if its own is taken. If the project has one
// with the same settings it adds nothing, and returns that one's name.
func (c Candidate) AddTo(config *model.Config, logon Logon) (name string, added bool, err error) {
	values, err := c.settings(logon)
	if err != nil {
		return "", false, fmt.Errorf("%s: %w", c.Name, err)
	}
	for _, e := range config.Systems {
		if e.Type == c.connector.Type && c.same(e.Values, values) {
			return e.Name, false, nil
		}
	}
	system := config.AddSystem(c.Name, c.connector.Type)
	if system.Values = values; c.Title != c.Name {
		system.Description = c.Title
	}
	return system.Name, true, nil
}

// same overlooks the settings that no import gives, which the user may have tuned.
func (c Candidate) same(existing, imported connect.Values) bool {
	a, b := c.connector.Settings.Resolve(existing), c.connector.Settings.Resolve(imported)
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(c.keys)), maps.Keys(imported)) {
		if !strings.EqualFold(a[key], b[key]) {
			return false
		}
	}
	return true
}

func (c Candidate) settings(logon Logon) (values connect.Values, err error) {
	given := maps.Clone(c.Values)
	given["client"], given["user"] = cmp.Or(strings.TrimSpace(logon.Client), given["client"]), cmp.Or(strings.TrimSpace(logon.User), given["user"])
	values = connect.Values{}
	for _, s := range c.connector.Settings {
		switch {
		case !c.connector.Settings.Applies(s, given):
		case given[s.Key] != "":
			if values[s.Key], err = s.Parse(given[s.Key]); err != nil {
				return nil, fmt.Errorf("%s: %w", s.Key, err)
			}
		case s.Required:
			return nil, fmt.Errorf("the list does not give its %s: enter one", s.Key)
		}
	}
	return values, nil
}
