package saplogon_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"spile/core/connect"
	"spile/sap/saplogon"
)

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) connect.Listing {
	t.Helper()
	listing, err := saplogon.Directory.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func TestEveryWayToASystem(t *testing.T) {
	dir := t.TempDir()
	global := write(t, dir, "global one.xml", `<Landscape>
		<Includes><Include url="own.xml"/></Includes>
		<Messageservers><Messageserver uuid="m" name="PRD" host="ms.example" port="3601" routerid="r"/></Messageservers>
		<Routers><Router uuid="r" router="/H/gate.example/S/3299/H/"/><Router uuid="w" router="/H/w/W/secret/H/b"/></Routers>
		<Services><Service type="SAPGUI" name="Again" systemid="DEV" server="dev.example:3210"/></Services></Landscape>`)
	address := "file:///" + strings.TrimPrefix(strings.ReplaceAll(filepath.ToSlash(global), " ", "%20"), "/")
	listing := read(t, write(t, dir, "own.xml", `<Landscape><Includes><Include url="`+address+`"/>
		<Include url="https://me:secret@intranet.invalid/all.xml"/><Include url="gone.xml"/></Includes><Services>
		<Service type="SAPGUI" name="Production" msid="m" server="Finance" sncname="p:CN=PRD" sncop="9"/>
		<Service type="SAPGUI" name="Development" systemid="DEV" server="dev.example:3210" sncname="p:CN=OFF" sncop="-1"><Memo>secret</Memo></Service>
		<Service type="SAPGUI" name="Quality" systemid="QAS" server="qas:sapdp02" routerid="w" sncname="p:CN=QAS" sncop="3" sncnosso="1"/>
		<Service type="SAPGUI" name="Sandbox" server="/H/gate/H/box:3200" client="001" user="ME"/>
		<Service type="SAPGUI" name="Lost" msid="none" server="PUBLIC"/>
		<Service type="SAPGUI" name="Odd" server="odd:8000"/>
		<Service type="Reference" name="Shortcut"/></Services></Landscape>`))
	var got []string
	for _, s := range listing.Systems {
		got = append(got, fmt.Sprint(s.Name, " ", s.Title, " ", s.Values))
	}
	if diff := cmp.Diff([]string{
		"DEV Development map[ashost:dev.example sysnr:10 transport:sdk]",
		"PRD Production map[group:Finance mshost:ms.example msserv:3601 saprouter:/H/gate.example/S/3299 snc_partnername:p:CN=PRD snc_qop:9 sysid:PRD transport:sdk]",
		"QAS Quality map[ashost:qas saprouter:/H/w/H/b snc_partnername:p:CN=QAS snc_qop:3 snc_sso:false sysnr:02 transport:sdk]",
		"Sandbox Sandbox map[ashost:box client:001 saprouter:/H/gate sysnr:00 transport:sdk user:ME]",
	}, got); diff != "" {
		t.Error(diff)
	}
	warnings := []string{"https://intranet.invalid/all.xml is not fetched", "gone.xml", "Quality is taken without its password", "Lost is left out", "Odd is left out"}
	for i, want := range warnings {
		if len(listing.Warnings) != len(warnings) || !strings.Contains(listing.Warnings[i], want) {
			t.Fatalf("the warnings are %q, want %q", listing.Warnings, want)
		}
	}
	if strings.Contains(fmt.Sprint(listing), "secret") {
		t.Errorf("a password is in %v", listing)
	}
}

func TestAWindowsProfileThatWasCopied(t *testing.T) {
	common := filepath.Join(t.TempDir(), "Common")
	cache := filepath.Join(common, "..", "LogonServerConfigCache")
	if err := errors.Join(os.Mkdir(common, 0o777), os.Mkdir(cache, 0o777)); err != nil {
		t.Fatal(err)
	}
	write(t, common, "SAPUILandscapeGlobal.xml", `<Landscape><Messageservers><Messageserver uuid="m" name="PRD" host="ms" port="3600"/></Messageservers></Landscape>`)
	write(t, cache, "0a1b.xml", `<Landscape><Services><Service type="SAPGUI" name="Central" systemid="CEN" server="cen:3200"/></Services></Landscape>`)
	listing := read(t, write(t, common, "SAPUILandscape.xml", `<Landscape><Includes>
		<Include url="file:///C:/Users/gone/AppData/Roaming/SAP/Common/SAPUILandscapeGlobal.xml" index="0" description="SAP reserved"/>
		<Include url="https://intranet.invalid/all.xml" index="1"/></Includes><Services>
		<Service type="SAPGUI" name="Group" systemid="   " msid="m" server="PUBLIC"/>
		<Service type="SAPGUI" name="Server" systemid="PRD" mode="1" msid="m" server="app2:3202"/>
		<Service type="SAPGUI" name="Test" systemid="TST" mode="1" msid="removed" server="tst:3200"/></Services></Landscape>`))
	var got []string
	for _, s := range listing.Systems {
		got = append(got, s.Name+" "+s.Address)
	}
	if diff := cmp.Diff([]string{"CEN cen, instance 00", "PRD ms, group PUBLIC", "PRD app2, instance 02", "TST tst, instance 00"}, got); diff != "" {
		t.Error(diff)
	}
	if len(listing.Warnings) != 2 || !strings.Contains(listing.Warnings[1], "may be out of date") {
		t.Errorf("the warnings are %q", listing.Warnings)
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct {
		declared string
		encoding encoding.Encoding
	}{
		{"UTF-8", unicode.UTF8}, {"utf-8", unicode.UTF8BOM}, {"UTF-16", unicode.UTF8}, {"ISO-8859-1", charmap.ISO8859_1},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}, {"UTF-8", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	} {
		text, err := c.encoding.NewEncoder().String(`<?xml version="1.0" encoding="` + c.declared + "\"?>\r\n" +
			`<Landscape><Services><Service type="SAPGUI" name="Prüfung" server="h:3200"/></Services></Landscape>`)
		if err != nil {
			t.Fatal(err)
		}
		if systems := read(t, write(t, t.TempDir(), "a.xml", text)).Systems; len(systems) != 1 || systems[0].Title != "Prüfung" {
			t.Errorf("%v gives %v", c, systems)
		}
	}
}

func TestWhatIsNoLandscapeIsRefused(t *testing.T) {
	dir := t.TempDir()
	for want, path := range map[string]string{
		"is not a file":     dir,
		"is not a list":     write(t, dir, "saplogon.ini", "[Server]\nItem1=host"),
		"such as":           write(t, dir, "other.xml", "<html/>"),
		"damaged at line 2": write(t, dir, "cut.xml", "<Landscape>\n<Memo>&secret;"),
	} {
		if _, err := saplogon.Directory.Read(path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
