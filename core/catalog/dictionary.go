package catalog

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"spile/core/access"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/durable"
	"spile/core/model"
)

const (
	cacheFormat = 1
	// cacheAge is how long an answer is used without asking SAP again. Runs
	// never use the cache.
	cacheAge = 24 * time.Hour
	// MaxChoices is the most values that a lookup offers.
	MaxChoices = 1000
)

// Freshness says whether a cached answer will do.
type Freshness bool

// The choices of Freshness.
const (
	// Cached takes an answer of the last day, or any if SAP cannot be asked.
	Cached Freshness = false
	// Refresh always asks SAP.
	Refresh Freshness = true
)

type cacheEntry[T any] struct {
	Format int       `json:"format"`
	Asked  time.Time `json:"asked"`
	Answer T         `json:"answer"`
}

// cached keeps answers by question and by the system's settings, which hold no secret.
func cached[T any](c *Catalog, system model.Endpoint, fresh Freshness, question string, ask func() (T, error)) (T, error) {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %q", system.Values, question))
	path := c.access.Dir.Cache(system.Name, fmt.Sprintf("%x", hash[:12]))
	entry, missing := cacheEntry[T]{}, fs.ErrNotExist
	if fresh == Cached {
		entry, missing = durable.Load[cacheEntry[T]](path, cacheFormat)
	}
	if missing == nil && c.access.Now().Sub(entry.Asked).Abs() < cacheAge {
		return entry.Answer, nil
	}
	answer, err := ask()
	switch {
	case missing == nil && (errors.Is(err, connect.ErrUnreachable) || errors.Is(err, access.ErrNoSecret)):
		return entry.Answer, nil
	case err != nil:
		return answer, err
	}
	return answer, durable.Save(path, cacheEntry[T]{Format: cacheFormat, Asked: c.access.Now(), Answer: answer})
}

// Search lists at most limit tables whose name or description contains pattern.
// With * in it, pattern must match whole.
func (c *Catalog) Search(ctx context.Context, system model.Endpoint, pattern string, limit int, fresh Freshness) ([]data.Table, error) {
	return cached(c, system, fresh, fmt.Sprintf("search %d %s", limit, pattern), func() ([]data.Table, error) {
		source, err := c.source(system)
		if err != nil {
			return nil, err
		}
		return source.Search(ctx, pattern, limit)
	})
}

// Describe returns a table with its fields. If there is none, the error wraps
// connect.ErrNoTable.
func (c *Catalog) Describe(ctx context.Context, system model.Endpoint, table string, fresh Freshness) (data.Table, error) {
	return cached(c, system, fresh, "describe "+strings.ToUpper(table), func() (data.Table, error) {
		source, err := c.source(system)
		if err != nil {
			return data.Table{}, err
		}
		return source.Describe(ctx, table)
	})
}

// Services lists at most limit services of an OData system whose name, path or
// description contains pattern.
func (c *Catalog) Services(ctx context.Context, system model.Endpoint, pattern string, limit int, fresh Freshness) ([]connect.Service, error) {
	return cached(c, system, fresh, fmt.Sprintf("services %d %s", limit, pattern), func() ([]connect.Service, error) {
		services, err := feature[connect.Services](c, system, "services")
		if err != nil {
			return nil, err
		}
		return services.Services(ctx, pattern, limit)
	})
}

// EntitySets lists the sets of a service. Their names are their paths.
func (c *Catalog) EntitySets(ctx context.Context, system model.Endpoint, service string, fresh Freshness) ([]data.Table, error) {
	return cached(c, system, fresh, "sets "+service, func() ([]data.Table, error) {
		services, err := feature[connect.Services](c, system, "services")
		if err != nil {
			return nil, err
		}
		return services.EntitySets(ctx, service)
	})
}

// Choices returns up to [MaxChoices] values for a Lookup filter on a field, or
// none if SAP has no list for it. They are remembered in memory alone, since
// values and descriptions are rows of SAP's tables, and may be personal.
func (c *Catalog) Choices(ctx context.Context, system model.Endpoint, table, field string, fresh Freshness) ([]connect.Choice, error) {
	question := fmt.Sprintf("%q %q %q", system.Values, strings.ToUpper(table), strings.ToUpper(field))
	if known, ok := c.choices.Load(question); ok && fresh == Cached {
		return known.([]connect.Choice), nil
	}
	source, err := c.source(system)
	lookups, ok := source.(connect.Lookups)
	if !ok {
		return nil, err
	}
	choices, err := lookups.Choices(ctx, table, field, MaxChoices)
	if err == nil {
		c.choices.Store(question, choices)
	}
	return choices, err
}

// RangeObjects lists the number range objects.
func (c *Catalog) RangeObjects(ctx context.Context, system model.Endpoint, fresh Freshness) ([]connect.RangeObject, error) {
	return cached(c, system, fresh, "range objects", func() ([]connect.RangeObject, error) {
		ranges, err := feature[connect.NumberRanges](c, system, "number ranges")
		if err != nil {
			return nil, err
		}
		return ranges.RangeObjects(ctx)
	})
}

// Ranges is a number range object with its intervals.
type Ranges struct {
	Object    connect.RangeObject `json:"object"`
	Intervals []connect.Interval  `json:"intervals"`
}

// Ranges returns the intervals of an object. Cached levels are as old as the answer.
func (c *Catalog) Ranges(ctx context.Context, system model.Endpoint, object string, fresh Freshness) (Ranges, error) {
	object = strings.ToUpper(object)
	return cached(c, system, fresh, "ranges "+object, func() (r Ranges, err error) {
		ranges, err := feature[connect.NumberRanges](c, system, "number ranges")
		if err == nil {
			r.Object, r.Intervals, err = ranges.Intervals(ctx, object)
		}
		return r, err
	})
}
