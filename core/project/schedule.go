package project

import (
	"strings"

	"spile/core/model"
	"spile/core/schedule"
)

// adverbs holds the other words for the kinds of schedule.
var adverbs = map[string]schedule.Every{
	"hourly": schedule.Hour, "daily": schedule.Day, "weekly": schedule.Week, "monthly": schedule.Month,
}

func decodeSchedule(v value) schedule.Spec {
	v.allow("every", "on", "at", "cron", "pause", "timezone")
	spec := schedule.Spec{
		On: strings.Join(v.get("on").texts(), ", "), At: v.get("at").text(),
		Cron: v.get("cron").text(), Pause: v.get("pause").text(), Timezone: v.get("timezone").text(),
	}
	every := v.get("every")
	if every.node != nil {
		spec.Every = adverbs[strings.ToLower(strings.TrimSpace(every.node.Text))]
	}
	if spec.Every == "" {
		spec.Every = choose(every, schedule.Kinds)
	}
	return spec
}

func encodeSchedule(s schedule.Spec) *node {
	implied := s.Every == "" || s.Every == schedule.Cron && s.Cron != ""
	return unless(s == schedule.Spec{}, section("schedule",
		unless(implied, stated("every", string(s.Every))),
		text("on", s.On, ""), text("at", s.At, ""), text("cron", s.Cron, ""), text("pause", s.Pause, ""), text("timezone", s.Timezone, ""),
	))
}

func decodeExpiry(v value) model.Expiry {
	v.allow("runs_after_days", "results_after_days")
	return model.Expiry{Runs: v.get("runs_after_days").int(0), Results: v.get("results_after_days").int(0)}
}

func encodeExpiry(e model.Expiry) *node {
	return unless(e == model.Expiry{}, section("expire",
		unless(e.Runs == 0, number("runs_after_days", e.Runs)),
		unless(e.Results == 0, number("results_after_days", e.Results)),
	))
}
