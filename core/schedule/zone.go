package schedule

import (
	_ "embed" // zones.txt
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files

	"github.com/agnivade/levenshtein"
)

// zoneNames holds the names in Go's lib/time/zoneinfo.zip, which package time cannot list.
//
//go:embed zones.txt
var zoneNames string

// Zones returns the names of the time zones, in order.
func Zones() []string { return strings.Fields(zoneNames) }

// parseZone takes a zone's name or its city, in any letter case.
func parseZone(text string, local *time.Location) (*time.Location, error) {
	name := strings.ReplaceAll(text, " ", "_")
	if name == "" || strings.EqualFold(name, "local") {
		return local, nil
	}
	zones := Zones()
	i := slices.IndexFunc(zones, func(zone string) bool { return strings.EqualFold(zone, name) })
	if i < 0 {
		i = slices.IndexFunc(zones, func(zone string) bool {
			// Etc/GMT+1 lies west of Greenwich, so GMT+1 must not find it.
			return strings.EqualFold(path.Base(zone), name) && !strings.HasPrefix(zone, "Etc/")
		})
	}
	if i >= 0 {
		return time.LoadLocation(zones[i])
	}
	for _, zone := range zones {
		if len(name) >= len(zone)-2 && len(name) <= len(zone)+2 && len(zone) > 9 &&
			levenshtein.ComputeDistance(strings.ToLower(zone), strings.ToLower(name)) <= 2 {
			return nil, fmt.Errorf("there is no time zone %q: did you mean %q?", text, zone)
		}
	}
	return nil, fmt.Errorf("there is no time zone %q: name one such as Europe/Berlin or UTC", text)
}
