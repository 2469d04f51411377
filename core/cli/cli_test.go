//go:build unix

package cli_test

import (
	"context"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"spile/core/access"
	"spile/core/cli"
	"spile/core/connect"
	"spile/core/duck"
	"spile/core/secrets"
	"spile/dest"
	"spile/resources"
	"spile/sap"
	"spile/sap/demo"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"spile": func() { os.Exit(spile()) }})
}

// spile is the program, with a keyring in $WORK, a clock that starts at $NOW,
// and no file larger than $DISK_BYTES.
func spile() int {
	if limit, err := strconv.ParseUint(os.Getenv("DISK_BYTES"), 10, 64); err == nil {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			panic(err)
		}
	}
	now, err := time.Parse(time.DateOnly, os.Getenv("NOW"))
	if err != nil {
		panic(err)
	}
	scriptBegan, err := time.Parse(time.RFC3339Nano, os.Getenv("BEGAN"))
	if err != nil {
		panic(err)
	}
	return cli.Program{
		Access: access.Access{
			Connectors: connect.Connectors{Sources: sap.Connectors(), Destinations: dest.Connectors()},
			Keyring:    folderKeyring(os.Getenv("WORK")),
			Now:        func() time.Time { return now.Add(time.Since(scriptBegan)) },
		},
		Manifest: "[Details]\nVersion = '1.2.3'", Demo: sap.Demo(), DemoProject: resources.DemoProject(), Library: resources.Library(),
	}.Run(os.Args[1:])
}

type folderKeyring string

func (k folderKeyring) path(account string) string {
	return filepath.Join(string(k), ".key"+hex.EncodeToString([]byte(account)))
}

func (k folderKeyring) Get(account string) (string, error) {
	secret, err := os.ReadFile(k.path(account))
	if errors.Is(err, fs.ErrNotExist) {
		err = secrets.ErrNotFound
	}
	return string(secret), err
}

func (k folderKeyring) Set(account, secret string) error {
	return os.WriteFile(k.path(account), []byte(secret), 0o600)
}

func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("NOW", "2026-01-10")
			env.Setenv("BEGAN", time.Now().Format(time.RFC3339Nano))
			env.Setenv("TZ", "UTC")
			env.Setenv("SAP_PASSWORD", demo.Password)
			env.Values[stageKey{}] = &stage{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "sap": startSAP, "fault": setFault, "stats": printStats, "await": await, "hold": hold, "resave": resave,
		},
	})
}

// stage is what a script's commands share.
type stage struct {
	sap   *demo.Server
	fault atomic.Value // a word of the command fault
	held  *duck.DB
}

type stageKey struct{}

func stageOf(ts *testscript.TestScript) *stage {
	s, _ := ts.Value(stageKey{}).(*stage)
	return s
}

// exits STATUS ARGS... runs spile and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec("spile", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

// sap [FLAGS] starts a demo system in place of any other, and writes spile.toml for it.
func startSAP(ts *testscript.TestScript, _ bool, args []string) {
	s, flags := stageOf(ts), flag.NewFlagSet("sap", flag.ContinueOnError)
	options := demo.Options{PerDay: -1, Fault: s.inject}
	flags.IntVar(&options.Generation, "generation", 3, "")
	flags.IntVar(&options.Size, "size", 50, "")
	flags.DurationVar(&options.Latency, "latency", 0, "")
	deny, keyring := flags.String("deny", "", ""), flags.Bool("keyring", false, "")
	ts.Check(flags.Parse(args))
	options.Denied = strings.Fields(*deny)
	server, err := demo.Start(options)
	ts.Check(err)
	ts.Defer(func() {
		s.fault.Store("none")
		ts.Check(server.Close())
	})
	s.sap = server
	ts.Check(os.WriteFile(ts.MkAbs("spile.toml"), fmt.Appendf(nil,
		"format = 1\n[systems.PRD]\ntype = \"rfc\"\nurl = %q\nclient = \"100\"\nuser = \"DEMO\"\nslots = 4\nretry_wait = \"1ms\"\n%s\n"+
			"[destinations.local]\ntype = \"duckdb\"\nlock_wait = \"100ms\"\n",
		server.URL(), map[bool]string{false: `password_env = "SAP_PASSWORD"`}[*keyring]), 0o666))
}

// fault none|html|cut|down|hang|leave makes calls fail. Only down spares no table; leave turns into it.
func setFault(ts *testscript.TestScript, _ bool, args []string) { stageOf(ts).fault.Store(args[0]) }

func (s *stage) inject(call demo.Call) demo.Fault {
	if s.fault.Load() == "down" {
		return demo.DropConnection
	}
	if call.Table != "BKPF" || call.RowCount == 0 {
		return demo.NoFault
	}
	if s.fault.CompareAndSwap("leave", "down") {
		return demo.DropConnection
	}
	for s.fault.Load() == "hang" {
		time.Sleep(10 * time.Millisecond)
	}
	word, _ := s.fault.Load().(string)
	return map[string]demo.Fault{"html": demo.HTMLPage, "cut": demo.CutShort}[word]
}

// stats prints what the demo system counted since the last time.
func printStats(ts *testscript.TestScript, _ bool, _ []string) {
	fmt.Fprintf(ts.Stdout(), "%+v\n", stageOf(ts).sap.Stats())
	stageOf(ts).sap.ResetStats()
}

// await FILE TEXT waits until a file holds a text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 6000 {
		if content, _ := os.ReadFile(ts.MkAbs(args[0])); strings.Contains(string(content), args[1]) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s never held %s", args[0], args[1])
}

// hold FILE opens a DuckDB file as another program would, and ! hold closes it.
func hold(ts *testscript.TestScript, release bool, args []string) {
	s := stageOf(ts)
	if release {
		ts.Check(s.held.Close())
		return
	}
	var err error
	s.held, err = duck.Open(ts.MkAbs("holder"))
	ts.Check(err)
	ts.Check(s.held.Exec(context.Background(), "ATTACH "+duck.Literal(ts.MkAbs(args[0]))+" AS held"))
}

// resave bom|utf-16|crlf FILE... saves files again as Windows programs do.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		text, err := ts.ReadFile(name), error(nil)
		switch args[0] {
		case "bom":
			text = "\ufeff" + text
		case "crlf":
			text = strings.ReplaceAll(text, "\n", "\r\n")
		default:
			text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.TrimPrefix(text, "\ufeff"))
		}
		ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(name), []byte(text), 0o666)))
	}
}
