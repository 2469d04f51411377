package connect

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"spile/core/data"
)

// Lookups is a source that can list the values that a field may take.
type Lookups interface {
	// Choices returns at most limit values, or none if the field has no list.
	Choices(ctx context.Context, table, field string, limit int) ([]Choice, error)
}

// Choice is one value that a field may take.
type Choice struct {
	Value       string `json:"value"`
	Description string `json:"description"`
}

// FiscalCalendars is a source that knows fiscal year variants.
type FiscalCalendars interface {
	FiscalCalendar(ctx context.Context, variant string) (FiscalCalendar, error)
}

// FiscalCalendar returns the fiscal year of a day, or an error if the variant
// does not cover that day.
type FiscalCalendar func(day time.Time) (int, error)

// Currencies is a source that knows the decimals of currencies.
type Currencies interface {
	// CurrencyDecimals lists the currencies that do not have two decimals.
	CurrencyDecimals(ctx context.Context) (map[string]int, error)
}

// Ledgers is a source that knows which field tells debit from credit.
type Ledgers interface {
	// DebitCredit returns the zero Indicator if the columns have none.
	DebitCredit(columns data.Schema) Indicator
}

// Indicator is a field with its values for debit and for credit.
type Indicator struct {
	Field, Debit, Credit string
	// Signed is set where credits are stored as negative amounts.
	Signed bool
}

// Services is a source whose tables are the entity sets of services.
type Services interface {
	// Services lists at most limit services whose name, path or description
	// contains pattern, in any letter case.
	Services(ctx context.Context, pattern string, limit int) ([]Service, error)
	// EntitySets lists a service's readable sets, without their columns. Their
	// names are their paths.
	EntitySets(ctx context.Context, servicePath string) ([]data.Table, error)
}

// Service is an entry of a system's catalog.
type Service struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path"`
	// Protocol is in words for people, such as "OData V4".
	Protocol string `json:"protocol"`
}

// Subscriptions is a source that keeps changes for those who track a table.
type Subscriptions interface {
	// Unsubscribe ends the subscription that gave the token, which may be
	// empty. It is no error if there is none.
	Unsubscribe(ctx context.Context, table, token string) error
}

// NumberRanges is a source whose documents are numbered from intervals.
type NumberRanges interface {
	RangeObjects(ctx context.Context) ([]RangeObject, error)
	// Intervals returns an object with the intervals that it has right now.
	Intervals(ctx context.Context, object string) (RangeObject, []Interval, error)
}

// RangeObject is a number range object.
type RangeObject struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Buffering is in words for people, such as "main memory".
	Buffering string `json:"buffering"`
	// SubobjectElement and YearElements are the data elements by which a
	// table's columns for subobject and fiscal year are known.
	SubobjectElement string   `json:"-"`
	YearElements     []string `json:"-"`
	// Warnings says what could not be read about the object.
	Warnings []string `json:"warnings,omitempty"`
}

// Interval is one interval of a number range object.
type Interval struct {
	Subobject string `json:"subobject"`
	Number    string `json:"number"`
	// The interval serves the fiscal years FirstYear to LastYear. Both are 0
	// if the object does not depend on the year.
	FirstYear int `json:"first_year"`
	LastYear  int `json:"last_year"`
	// From and To have the length of the interval's document numbers.
	From string `json:"from"`
	To   string `json:"to"`
	// Level is the highest number handed out, to a document or to a buffer.
	// It is all zeros while there is none.
	Level    string `json:"level"`
	External bool   `json:"external"`
	// BufferLevel, if known, is the highest number that a buffer has given to a
	// document. A buffer's block may date from before Level fell.
	BufferLevel string `json:"buffer_level,omitempty"`
	// Undrawn holds the numbers that a buffer is known to have in stock.
	Undrawn []data.Range `json:"-"`
}

// Years says in words which fiscal years the interval serves.
func (i Interval) Years() string {
	switch {
	case i.LastYear == 0, i.FirstYear == 0 && i.LastYear == 9999:
		return "all"
	case i.FirstYear == 0:
		return fmt.Sprintf("to %d", i.LastYear)
	case i.FirstYear == i.LastYear:
		return strconv.Itoa(i.LastYear)
	}
	return fmt.Sprintf("%d to %d", i.FirstYear, i.LastYear)
}

// LevelText spells the level as a document number, or says why there is none.
func (i Interval) LevelText() string {
	switch level := strings.TrimLeft(i.Level, "0"); {
	case i.External:
		return "external"
	case level == "":
		return "unused"
	default:
		return data.PadZeros(level, len(i.From))
	}
}
