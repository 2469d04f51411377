// Package setup holds the settings that all kinds of system have, and starts
// the demo system for those that ask for it.
package setup

import (
	"fmt"
	"net/url"
	"strings"

	"spile/core/connect"
	"spile/sap/gate"
)

// The transports to which a setting can be limited.
var (
	OverHTTP = connect.When{Key: "transport", Value: "http"}
	OverSDK  = connect.When{Key: "transport", Value: "sdk"}
	// Remote is any transport but demo.
	Remote = connect.When{Key: "transport", Value: "http", Or: "sdk"}
	InDemo = connect.When{Key: "transport", Value: "demo"}
)

// Transport returns the choice of transport: those that help explains, and demo.
func Transport(help string, choices ...string) connect.Setting {
	return connect.Setting{Key: "transport", Label: "Transport", Kind: connect.ChoiceSetting,
		Choices: append(choices, InDemo.Value), Default: OverHTTP.Value,
		Help: help + "; demo starts the demo system inside Spile"}
}

// Settings that mean the same under every protocol.
var (
	URL = connect.Setting{Key: "url", Label: "Address", Kind: connect.URLSetting, Required: true, When: OverHTTP,
		Help: "scheme, host and port, such as https://sap.example:44300"}
	Language = connect.Setting{Key: "language", Label: "Language", Kind: connect.NameSetting, Default: "EN",
		Help: "the language of descriptions, as two letters"}
	Slots = connect.Setting{Key: connect.SlotsKey, Label: "Slots", Kind: connect.IntegerSetting, Min: 1, Max: 32, Default: "2", Pacing: true,
		Help: "calls at once; each holds one of SAP's dialog work processes"}
)

// RetrySettings are those that [Retry] reads.
var RetrySettings = connect.Settings{
	{Key: "retries", Label: "Retries", Kind: connect.IntegerSetting, Max: 20, Default: "3", Pacing: true,
		Help: "further tries after a passing fault, such as a dropped connection"},
	{Key: "retry_wait", Label: "Retry wait", Kind: connect.DurationSetting, Default: "1s", Pacing: true,
		Help: "the pause before the first retry; it doubles each time"},
	{Key: "outage_wait", Label: "Outage wait", Kind: connect.DurationSetting, Default: "15m", Pacing: true,
		Help: "how long a run waits for a system that goes away while it is read; 0 is not at all"},
}

// TimeoutSettings returns the limits on waiting for a system, limited to when.
func TimeoutSettings(when connect.When) connect.Settings {
	return connect.Settings{
		{Key: "connect_timeout", Label: "Connect time-out", Kind: connect.DurationSetting, Default: "30s", Pacing: true, When: when,
			Help: "how long to wait for a connection"},
		{Key: "timeout", Label: "Call time-out", Kind: connect.DurationSetting, Default: "15m", Pacing: true, When: when,
			Help: "how long to wait for one call"},
	}
}

// Retry returns how a system meets passing faults.
func Retry(values connect.Values) gate.Retry {
	return gate.Retry{Times: values.Int("retries"), Wait: values.Duration("retry_wait"), Outage: values.Duration("outage_wait")}
}

// Account names a user at the system's address and client, or is empty without one.
func Account(user string, values connect.Values) string {
	address, err := url.Parse(values["url"])
	if err != nil || user == "" {
		return ""
	}
	// With the scheme, a password stored for https never travels in the clear.
	return fmt.Sprintf("%s@%s://%s/%s", user, address.Scheme, strings.ToLower(address.Host), values["client"])
}
