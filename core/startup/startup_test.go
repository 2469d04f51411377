//go:build unix

package startup

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spile/core/durable"
	"spile/core/workdir"
)

const awkward = "/home/a b/100% \"sure\" $HOME `id` \\ <&'>"

func TestPathsStayPaths(t *testing.T) {
	const want = `Exec="/opt/spile" "/home/a b/100%% \\"sure\\" \\$HOME \\` + "`id\\\\`" + ` \\\\ <&'>"` + "\n"
	if entry := desktopEntry([]string{"/opt/spile", awkward}); !strings.HasSuffix(entry, want) {
		t.Errorf("the desktop entry is\n%s\nwant\n%s", entry, want)
	}
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
	}
	command := []string{"/opt/spile", awkward}
	if err := xml.Unmarshal([]byte(launchAgent("name", command)), &agent); err != nil || !slices.Equal(agent.Arguments, command) {
		t.Errorf("the launch agent starts %q (%v)", agent.Arguments, err)
	}
}

func TestEachProjectStartsAtLoginByItself(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	one, other := Program{"/opt/spile", awkward}, Program{"/opt/spile", "/other"}
	for _, on := range []bool{false, true, true, false} {
		if err := one.SetAtLogin(on); err != nil {
			t.Fatal(err)
		}
		first, _ := one.AtLogin()
		if second, err := other.AtLogin(); first != on || second || err != nil {
			t.Errorf("after switching to %v they are %v and %v (%v)", on, first, second, err)
		}
	}
	if err := (Program{"/opt/spile", "/a\nExec=b"}).SetAtLogin(true); err == nil {
		t.Error("a line break in the path is accepted")
	}
}

func TestAMovedProgramRenewsOnlyAnEntryThatExists(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	old, moved := Program{"/opt/old/spile", "/audit"}, Program{"/opt/new/spile", "/audit"}
	for _, on := range []bool{false, true} {
		path, err := entryPath(old.entry())
		if err = errors.Join(err, old.SetAtLogin(on), moved.RenewAtLogin()); err != nil {
			t.Fatal(err)
		}
		if entry, _ := os.ReadFile(path); strings.Contains(string(entry), moved.Path) != on {
			t.Errorf("switched to %v, the entry is %q", on, entry)
		}
	}
}

func TestStartTray(t *testing.T) {
	for script, want := range map[string]string{
		`test "$1 $3" = "-C tray" && touch "$2/up"; sleep 1`: "",
		"echo 'spile: this desktop has no tray' >&2; exit 1": "this desktop has no tray",
		"exit 3": "the tray ended at once: exit status 3",
	} {
		dir := t.TempDir()
		p := Program{filepath.Join(dir, "spile"), workdir.Dir(dir)}
		if err := os.WriteFile(p.Path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		err := p.StartTray(t.Context(), func() (bool, error) { return durable.Exists(filepath.Join(dir, "up")) })
		if (err == nil) != (want == "") || err != nil && err.Error() != want {
			t.Errorf("%s gives %v", script, err)
		}
	}
}
