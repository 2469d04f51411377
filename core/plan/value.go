package plan

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"spile/core/data"
	"spile/core/model"
)

// period is the values of a column that one typed value stands for: a fiscal
// year has many days, and a day many time stamps.
type period struct{ first, last data.Value }

func (r valueReader) takesDays() bool {
	return r.column.Kind == data.Date || r.column.Kind == data.Timestamp || r.filter.DataType == model.Date
}

func (r valueReader) relative(text string) bool {
	if r.filter.Type == model.FiscalYear {
		year, err := model.ParseYear(text)
		return err == nil && year.Relative
	}
	day, err := model.ParseDay(text)
	return r.takesDays() && err == nil && day.Relative()
}

func (r valueReader) period(text string, at time.Time) (period, error) {
	c := r.column
	year, notYear := model.ParseYear(text)
	switch {
	case r.filter.Type == model.FiscalYear:
		return r.fiscalYear(text, at)
	case notYear == nil && (c.Kind == data.Date || year.Relative && c.Kind == data.Digits):
		return period{}, fmt.Errorf("%s is a fiscal year: give the filter the type fiscal-year", text)
	case text == "" || (c.Kind == data.Date && text == string(c.Blank())):
		return period{c.Blank(), c.Blank()}, nil
	case c.Kind == data.Timestamp && strings.Contains(text, ":"):
		t, err := time.Parse(time.DateTime, strings.TrimSuffix(strings.Replace(text, "T", " ", 1), "Z"))
		if err != nil {
			return period{}, fmt.Errorf("%q is not a time stamp such as 2026-01-31 23:59:59", text)
		}
		v := data.Value(t.Format(data.TimestampLayout))
		return period{v, v}, nil
	case r.takesDays():
		day, err := model.ParseDay(text)
		if err != nil {
			return period{}, err
		}
		return days(c, day.At(at), day.At(at))
	}
	v, err := r.single(text)
	return period{v, v}, err
}

// days returns the values of a column that lie on the days from first to last.
func days(c data.Column, first, last time.Time) (period, error) {
	from, to := first.Format(data.DateLayout), last.Format(data.DateLayout)
	switch whole := c.Length - c.Scale; {
	case first.Year() < 1 || last.Year() > 9999:
		return period{}, fmt.Errorf("the date lies outside the years 1 to 9999, which are all that %s holds", c.Name)
	case c.Kind == data.Date, (c.Kind == data.Text || c.Kind == data.Digits) && c.Length == len(data.DateLayout):
		return period{data.Value(from), data.Value(to)}, nil
	case c.Kind == data.Timestamp:
		return period{
			data.Value(first.Format(data.TimestampLayout)),
			data.Value(last.AddDate(0, 0, 1).Add(-1).Format(data.TimestampLayout)),
		}, nil
	case c.Type == "DEC" && (whole == 14 || whole == 15): // a time stamp as YYYYMMDDhhmmss
		low, err := c.Number(from + "000000")
		if err != nil {
			return period{}, err
		}
		high, err := c.Number(to + "235959." + strings.Repeat("9", c.Scale))
		return period{low, high}, err
	}
	return period{}, fmt.Errorf("%s is of type %s %d, which holds no date", c.Name, c.Type, c.Length)
}

func (r valueReader) single(text string) (data.Value, error) {
	c := r.column
	switch {
	case c.Kind.Numeric():
		return number(c, text)
	case c.Kind == data.Time:
		return timeOfDay(text)
	case c.Kind == data.Boolean:
		return data.ParseBoolean(text)
	case c.Kind == data.Binary:
		hex := strings.ToUpper(strings.ReplaceAll(text, "-", ""))
		if strings.Trim(hex, "0123456789ABCDEF") != "" || (c.Length > 0 && len(hex) != 2*c.Length) {
			return "", fmt.Errorf("%q is not %d hexadecimal digits, as %s holds them", text, 2*c.Length, c.Name)
		}
		if len(hex)%2 != 0 {
			return "", fmt.Errorf("%q has an odd number of hexadecimal digits, and %s holds whole bytes", text, c.Name)
		}
		return data.Value(hex), nil
	case c.Kind == data.Digits && !data.AllDigits(text):
		return "", fmt.Errorf("%q is not digits alone, as %s holds them", text, c.Name)
	}
	if c.ZeroPad > 0 && data.AllDigits(text) && (len(text) <= c.ZeroPad || !c.PadVaries) {
		text = data.PadZeros(strings.TrimLeft(text, "0"), c.ZeroPad)
	}
	if err := fits(c, text); err != nil {
		return "", err
	}
	if c.UpperCase {
		text = strings.ToUpper(text)
	}
	return data.Value(text), nil
}

func fits(c data.Column, text string) error {
	if c.Kind != data.Date && c.Kind != data.Time && c.Length > 0 && data.Width(text) > c.Length {
		return fmt.Errorf("the value %q is too long for %s, which holds %d characters", text, c.Name, c.Length)
	}
	return nil
}

func number(c data.Column, text string) (data.Value, error) {
	if c.Kind == data.Float || c.Kind == data.DecFloat {
		plain, err := data.ParseNumber(text, c.Length)
		return data.Value(plain), err
	}
	plain, err := data.ParseNumber(text, c.Scale)
	if err != nil {
		return "", err
	}
	v, err := c.Number(plain)
	if err != nil {
		return "", fmt.Errorf("%w, which is more than %s holds", err, c.Name)
	}
	return v, nil
}

func timeOfDay(text string) (data.Value, error) {
	if strings.ReplaceAll(text, ":", "") == string(data.EndOfDay) || text == "24:00" {
		return data.EndOfDay, nil
	}
	for _, layout := range []string{time.TimeOnly, "15:04", data.TimeLayout} {
		if t, err := time.Parse(layout, text); err == nil {
			return data.Value(t.Format(data.TimeLayout)), nil
		}
	}
	return "", fmt.Errorf("%q is not a time such as 14:30 or 14:30:59", text)
}

func (r valueReader) fiscalYear(text string, at time.Time) (period, error) {
	calendar := r.clock.Calendar
	if calendar == nil {
		calendar = func(day time.Time) (int, error) { return day.Year(), nil }
	}
	year, err := model.ParseYear(text)
	if err != nil {
		return period{}, err
	}
	if year.Relative {
		current, err := calendar(at)
		if err != nil {
			return period{}, err
		}
		year.Number += current
	}
	c := r.column
	if c.Kind == data.Integer || (c.Kind == data.Text || c.Kind == data.Digits) && c.Length == 4 {
		v := data.Value(strconv.Itoa(year.Number))
		return period{v, v}, nil
	}
	// A fiscal year lies within a year of the calendar year of its number. On
	// days that the variant does not cover, SAP lets nothing be posted.
	var first, last time.Time
	for day := time.Date(year.Number-1, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() <= year.Number+1; day = day.AddDate(0, 0, 1) {
		if of, err := calendar(day); err == nil && of == year.Number {
			if last = day; first.IsZero() {
				first = day
			}
		}
	}
	if first.IsZero() {
		_, err := calendar(time.Date(year.Number, 7, 1, 0, 0, 0, 0, time.UTC))
		return period{}, fmt.Errorf("the fiscal year %d has no days: %w", year.Number, err)
	}
	return days(c, first, last)
}
