package rfcsource

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"spile/core/connect"
	"spile/sap/rfc/sdk"
	"spile/sap/saplogon"
	"spile/sap/setup"
)

// The settings of transport sdk have the names that SAP's library gives them.
var serverSettings = connect.Settings{
	{Key: "ashost", Label: "Application server", When: setup.OverSDK, Help: "its host; or leave it out and name a message server"},
	{Key: "sysnr", Label: "Instance number", Kind: connect.DigitsSetting, Max: 2, Default: "00", When: setup.OverSDK,
		Help: "of the application server, such as 00"},
	{Key: "mshost", Label: "Message server", When: setup.OverSDK, Help: "its host, for load balancing"},
	{Key: "sysid", Label: "System ID", Kind: connect.NameSetting, When: setup.OverSDK, Help: "such as PRD, for load balancing"},
	{Key: "group", Label: "Logon group", When: setup.OverSDK, Help: "for load balancing; otherwise PUBLIC"},
	{Key: "saprouter", Label: "SAProuter", When: setup.OverSDK, Help: "the route, such as /H/router.example/S/3299"},
	{Key: "snc_partnername", Label: "SNC name", When: setup.OverSDK,
		Help: "the system's, such as p:CN=PRD; with it you need no user and password"},
}

var sdkSettings = connect.Settings{
	{Key: "msserv", Label: "Message server port", When: setup.OverSDK, Help: "such as 3600; otherwise the service sapms and the system ID"},
	{Key: "snc_sso", Label: "Single sign-on", Kind: connect.BoolSetting, Default: "true", When: setup.OverSDK,
		Help: "without it SNC only encrypts, and user and password log on"},
	{Key: "snc_qop", Label: "SNC protection", Kind: connect.ChoiceSetting, Choices: []string{"1", "2", "3", "8", "9"}, Default: "9",
		When: setup.OverSDK, Help: "1 authenticates, 2 signs, 3 encrypts, 8 is the system's default and 9 its most"},
	{Key: "snc_myname", Label: "Own SNC name", When: setup.OverSDK, Help: "if you have more than one"},
	{Key: "snc_lib", Label: "SNC library", When: setup.OverSDK, Help: "its full path; otherwise SNC_LIB_64 or SNC_LIB names it"},
	{Key: "sdk_folder", Label: "SDK folder", When: setup.OverSDK,
		Help: "the full path of SAP's nwrfcsdk; otherwise SAPNWRFC_HOME, or beside the program"},
}

func singleSignOn(values connect.Values) bool {
	return values["snc_partnername"] != "" && values.Bool("snc_sso")
}

// sdkTarget names the server, without the route to it.
func sdkTarget(values connect.Values) string {
	if values["mshost"] != "" {
		return strings.ToLower(values["mshost"]) + ":" + cmp.Or(values["msserv"], "sapms"+values["sysid"])
	}
	return strings.ToLower(values["ashost"]) + ":33" + values["sysnr"]
}

// sdkAccount holds all that decides who gets to see the password.
func sdkAccount(values connect.Values) string {
	if singleSignOn(values) || values["user"] == "" || values["ashost"]+values["mshost"] == "" {
		return ""
	}
	account := fmt.Sprintf("%s@rfc://%s/%s", values["user"], sdkTarget(values), values["client"])
	if route := values["saprouter"]; route != "" {
		account += " via " + route
	}
	if name := values["snc_partnername"]; name != "" {
		account += " as " + name + " at protection " + values["snc_qop"]
	}
	return account
}

func checkSDK(values connect.Values) error {
	switch route := values["saprouter"] + values["ashost"] + values["mshost"]; {
	case (values["ashost"] == "") == (values["mshost"] == ""):
		return errors.New("the system needs either an application server (ashost) or a message server (mshost), and not both")
	case values["mshost"] != "" && values["sysid"] == "" && values["msserv"] == "":
		return errors.New("a message server needs the system ID (sysid) or its port (msserv)")
	case values["user"] == "" && !singleSignOn(values):
		return errors.New("the system needs a user, or snc_partnername for single sign-on")
	case route != saplogon.WithoutPasswords(route):
		return errors.New("the route holds a password (/W/ or /P/), which must not be in a file: ask for a route that needs none")
	}
	// A relative path would let a project that someone sent bring its own code.
	for _, key := range []string{"sdk_folder", "snc_lib"} {
		if path := values[key]; path != "" && !filepath.IsAbs(path) {
			return fmt.Errorf("%s: %q is not a full path", key, path)
		}
	}
	return nil
}

func openSDK(values connect.Values) (*sdk.Transport, error) {
	if err := checkSDK(values); err != nil {
		return nil, err
	}
	parameters := map[string]string{"lang": values["language"]}
	pass := func(keys ...string) {
		for _, key := range keys {
			if values[key] != "" {
				parameters[key] = values[key]
			}
		}
	}
	pass("client", "user", "saprouter")
	if values["mshost"] != "" {
		pass("mshost", "msserv", "sysid", "group")
	} else {
		pass("ashost", "sysnr")
	}
	if values["snc_partnername"] != "" {
		pass("snc_partnername", "snc_myname", "snc_qop", "snc_lib")
		parameters["snc_mode"], parameters["snc_sso"] = "1", "1"
	}
	if !singleSignOn(values) {
		parameters["passwd"] = values["password"]
		if values["snc_partnername"] != "" {
			parameters["snc_sso"] = "0"
		}
	}
	return sdk.New(sdk.Options{
		Folder: values["sdk_folder"], Parameters: parameters, Target: sdkTarget(values),
		ConnectTimeout: values.Duration("connect_timeout"), Timeout: values.Duration("timeout"),
	}), nil
}
