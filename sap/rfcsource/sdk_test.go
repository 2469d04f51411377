//go:build linux

package rfcsource_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/sap/demo"
	"spile/sap/rfc/sdk/sdktest"
	"spile/sap/rfcsource"
)

// sdkValues reads settings such as "ashost=a user=DEMO".
func sdkValues(text string) connect.Values {
	values := connect.Values{"transport": "sdk", "client": demo.Client}
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		values[key] = value
	}
	return rfcsource.Connector.Settings.Resolve(values)
}

func TestWaysToLogOn(t *testing.T) {
	standIn := sdktest.Install(t, startDemo(t, demo.Options{}))
	for settings, parameters := range map[string]string{
		"ashost=app sysid=DEM user=DEMO password=demo": "ashost=app sysnr=00 client=100 user=DEMO passwd=demo lang=EN ",
		"mshost=ms sysid=DEM group=Büro saprouter=/H/w/S/3299 user=DEMO password=demo": "mshost=ms sysid=DEM group=Büro " +
			"saprouter=/H/w/S/3299 client=100 user=DEMO passwd=demo lang=EN ",
		"ashost=app snc_partnername=p:CN=DEM snc_lib=/lib/snc.so": "ashost=app sysnr=00 client=100 lang=EN " +
			"snc_mode=1 snc_partnername=p:CN=DEM snc_qop=9 snc_lib=/lib/snc.so snc_sso=1 ",
		"ashost=app snc_partnername=p:CN=DEM snc_sso=false user=DEMO password=demo": "ashost=app sysnr=00 client=100 user=DEMO passwd=demo lang=EN " +
			"snc_mode=1 snc_partnername=p:CN=DEM snc_qop=9 snc_sso=0 ",
	} {
		values := sdkValues(settings)
		values["sdk_folder"] = standIn.Folder
		source := must[connect.Source](t)(rfcsource.Connector.Open(connect.Config{Values: values, Slots: freeSlots{}}))
		identity := must[connect.Identity](t)(source.Identity(t.Context()))
		must[bool](t)(true, source.Close())
		if got := standIn.LastLogon(); got != parameters || identity.User != demo.User {
			t.Errorf("%s logs on as %q with\n%s, want\n%s", settings, identity.User, got, parameters)
		}
		if needed := rfcsource.Connector.Account(values) != ""; needed != (values["password"] != "") {
			t.Errorf("%s needs a password: %t", settings, needed)
		}
	}
}

func TestSettingsThatCannotLogOn(t *testing.T) {
	for settings, message := range map[string]string{
		"user=A":                   "either an application server",
		"user=A ashost=a mshost=b": "not both",
		"user=A mshost=b":          "needs the system ID",
		"ashost=a":                 "needs a user",
		"user=A ashost=a saprouter=/H/r/w/hidden": "must not be in a file",
		"user=A ashost=a sdk_folder=tools":        "not a full path",
	} {
		_, err := rfcsource.Connector.Open(connect.Config{Values: sdkValues(settings)})
		want(t, fmt.Sprint(err), message)
	}
}

func TestAPasswordIsBoundToAllThatDecidesWhoSeesIt(t *testing.T) {
	direct, balanced := "user=A ashost=a snc_sso=false ", "user=A mshost=a sysid=PRD "
	seen := map[string]string{}
	for _, settings := range []string{
		direct, direct + "user=B", direct + "ashost=b", direct + "sysnr=01", direct + "client=200", direct + "saprouter=/H/r",
		direct + "snc_partnername=p", direct + "snc_partnername=p snc_qop=1", balanced, balanced + "sysid=QAS", balanced + "msserv=3601",
	} {
		seen[rfcsource.Connector.Account(sdkValues(settings))] += settings + ";"
	}
	for same := range maps.Values(seen) {
		if strings.Count(same, ";") > 1 {
			t.Errorf("one password serves %s", same)
		}
	}
}
