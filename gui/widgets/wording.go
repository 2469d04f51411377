package widgets

import (
	"regexp"
	"strings"

	"spile/core/project"
)

// labels holds the window's names for the keys of files, where the two differ.
// Of a key that connectors label differently it has the most general.
var labels = map[string]string{
	"auth": "Logon", "ca_file": "CA file", "client_certificate": "Client certificate", "client_id": "Client ID",
	"client_key": "Client key", "client_secret": "Client secret", "client_secret_env": "Client secret variable",
	"connect_timeout": "Connect time-out", "fiscal_year_variant": "the fiscal year variant",
	"lock_wait": "Wait for locks", "number_range_objects": "Number range objects", "outage_wait": "Outage wait", "page_rows": "Page rows",
	"password_env": "Password variable", "read_module": "Read module",
	"read_width": "Row width", "retry_days": "the days to retry", "retry_wait": "Retry wait", "scope": "Scopes",
	"smart_extraction": "Smart Extraction", "timeout": "Time-out", "tls_server_name": "TLS server name",
	"token_url": "Token address", "url": "Address",

	"ashost": "Application server", "group": "Logon group",
	"mshost": "Message server", "msserv": "Message server port", "saprouter": "SAProuter",
	"sdk_folder": "SDK folder", "snc_lib": "SNC library", "snc_myname": "Own SNC name", "snc_partnername": "SNC name",
	"snc_qop": "SNC protection", "snc_sso": "Single sign-on", "sysid": "System ID", "sysnr": "Instance number",
	"report_method": "Report method", "report_printer": "Job output device", "report_timeout": "Job time-out",

	"certificate_host": "Name in the certificate", "test_database": "Database for the test",
	"drop_wait": "Wait for a drop", "file_rows": "Rows in a file",
	"key_encrypted": "The key has a passphrase", "key_file": "Private key file", "passphrase_env": "Passphrase variable",
	"retention": "Keep old versions", "tenant_id": "Tenant ID", "token": "Access token", "token_env": "Access token variable",
	"schemas": "Lakehouse has schemas",

	"demo_generation": "Generation", "demo_latency": "Latency", "demo_per_day": "Documents a day",
	"demo_release": "Release", "demo_seed": "Seed", "demo_size": "Size", "demo_start": "Start",
}

var (
	// keys matches what has an underscore, and a plain word only as the subject of a problem.
	keys        = regexp.MustCompile(`(^|[ (])([a-z]+_\w+)|^([a-z]+)(?::| is missing| has no effect)`)
	login       = regexp.MustCompile("store it with `spile login ([^`]*)`, or in the window")
	unsubscribe = regexp.MustCompile("`spile unsubscribe [^`]*`")
	phrases     = strings.NewReplacer(
		" (--initial)", "",
		": name a project's folder, or make one with `spile init`", "",
		"with overwrite_with_delta = true", "under Data Strategy",
		"check url and", "check Address and",
		"raise timeout", "raise Call time-out",
		"another auth than", "another Logon than",
		"identify a row in key", "identify a row under Key",
		"leave key out", "untick the fields under Key",
	)
)

// plain puts a message that speaks of keys and commands into the window's words.
// What can be mended only in a file keeps the file's.
func plain(message string) string {
	if strings.Contains(message, "unknown key") || strings.Contains(message, "in this file") {
		return message
	}
	message = login.ReplaceAllString(phrases.Replace(message), "enter it on the page of $1")
	message = unsubscribe.ReplaceAllString(message, "Run > End Unused Subscriptions")
	return keys.ReplaceAllStringFunc(message, func(match string) string {
		parts := keys.FindStringSubmatch(match)
		key := parts[2] + parts[3]
		if label, ok := labels[key]; ok {
			return strings.Replace(match, key, label, 1)
		}
		return match
	})
}

// Owner names the Package or Task that a project's file holds. It is "" for any other file.
func Owner(file string) string {
	f := project.File{Path: file}
	if kind, ok := map[string]string{project.PackagesDir: "Package ", project.TasksDir: "Task "}[f.Dir()]; ok {
		return kind + f.Name()
	}
	return ""
}

// located says where a problem lies by names, in place of its file and line.
func located(problem project.Problem) string {
	place := strings.Trim(Owner(problem.File)+", "+problem.Element, ", ")
	if place == "" {
		return problem.String()
	}
	return place + ": " + Sentence(problem.Message)
}
