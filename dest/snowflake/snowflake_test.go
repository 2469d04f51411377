package snowflake_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/youmark/pkcs8"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/desttest"
	"spile/dest/snowflake"
	"spile/dest/snowflake/snowflaketest"
	"spile/dest/sqldest/sqltest"
)

var must, wantError = sqltest.Must, sqltest.WantError

func TestAccountAsPeopleTypeIt(t *testing.T) {
	const plain = "https://myorg-audit.snowflakecomputing.com myorg-audit"
	for typed, want := range map[string]string{
		"MYORG-AUDIT": plain, "https://myorg-audit.snowflakecomputing.com/": plain, "https://app.snowflake.com/myorg/audit/#/homepage": plain,
		"xy12345.eu-central-1":    "https://xy12345.eu-central-1.snowflakecomputing.com xy12345",
		"myorg-audit.privatelink": "https://myorg-audit.privatelink.snowflakecomputing.com myorg-audit",
	} {
		d, err := subject.Open(connect.Values{"account": typed})
		must(t, err)
		if address, name := snowflake.Address(d); address+" "+name != want {
			t.Errorf("%s is %s %s, want %s", typed, address, name, want)
		}
	}
	_, err := subject.Open(connect.Values{"account": "me:secret@myorg/db"})
	wantError(t, err, nil, "setting account")
	_, err = subject.Open(connect.Values{"account": "a", "url": "http://snowflake.example.com"})
	wantError(t, err, nil, "https")
}

func TestSecretsAreBound(t *testing.T) {
	for _, c := range []struct{ auth, encrypted, url, want string }{
		{"key-pair", "false", "", ""}, {"browser", "true", "", ""},
		{"key-pair", "true", "", "u@org-a.snowflakecomputing.com"}, {"token", "", "https://proxy.example.com", "u@proxy.example.com"},
	} {
		values := connect.Values{"account": "ORG-A", "user": "u", "auth": c.auth, "key_encrypted": c.encrypted, "url": c.url}
		if got := snowflake.Connector.Account(values); got != c.want {
			t.Errorf("%v is bound to %q", c, got)
		}
	}
}

func TestKeyPair(t *testing.T) {
	f := subject.New(t)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	plain, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	encrypted, err := pkcs8.MarshalPrivateKey(key, []byte("sesame"), nil)
	must(t, err)
	test := func(kind string, der []byte, passphrase string) error {
		// As Notepad saves it.
		content := "\ufeff" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})), "\n", "\r\n")
		values := connect.Values{"auth": "key-pair", "key_file": filepath.Join(t.TempDir(), "rsa_key.p8"), "passphrase": passphrase}
		if passphrase != "" {
			values["key_encrypted"] = "true"
		}
		must(t, os.WriteFile(values["key_file"], []byte(content), 0o600))
		return f.With(values).Test(t.Context())
	}
	wantError(t, test("PRIVATE KEY", plain, ""), connect.ErrLogonRefused, "Snowflake")
	must(t, f.Server.(*snowflaketest.Server).Trust(&key.PublicKey))
	must(t, test("PRIVATE KEY", plain, ""))
	must(t, test("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key), ""))
	must(t, test("ENCRYPTED PRIVATE KEY", encrypted, "sesame"))
	wantError(t, test("ENCRYPTED PRIVATE KEY", encrypted, ""), nil, "set key_encrypted")
	wantError(t, test("ENCRYPTED PRIVATE KEY", encrypted, "wrong"), nil, "this passphrase")
	wantError(t, test("PRIVATE KEY", plain, "sesame"), nil, "has no passphrase")
	wantError(t, test("PUBLIC KEY", plain, ""), nil, "needs the PRIVATE KEY")
}

func TestRefusedSignIn(t *testing.T) {
	f := subject.New(t, connect.Values{"token": "hunter2"})
	err := f.Add("1", "")
	wantError(t, err, connect.ErrLogonRefused, "token")
	f.Equal("attempts", 1, f.Server.Logins())
	f.Equal("the error shows the token", false, strings.Contains(err.Error(), "hunter2"))
}

func TestNoWarehouse(t *testing.T) {
	wantError(t, subject.New(t, connect.Values{"warehouse": ""}).Test(t.Context()), nil, "setting warehouse")
}

func TestNoAnswer(t *testing.T) {
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	wantError(t, subject.New(t, connect.Values{"url": gone.URL, "timeout": "1ms"}).Test(t.Context()), connect.ErrUnavailable, "127.0.0.1")
}

func TestKeptSession(t *testing.T) {
	f := subject.New(t)
	client := func() *sqltest.Fixture {
		c := f.With()
		snowflake.KeepSessions(c.Destination)
		return c
	}
	must(t, client().Add("1", ""))
	f.Once("COMMIT", func() { f.Server.Fail(1, desttest.Refused) })
	wantError(t, client().Add("2", "1"), connect.ErrUnavailable, "")
	client().Holds("1", sqltest.Rows{{"1", "1.50"}})
	f.Equal("sign-ins and what is left", []int{1, 0}, []int{f.Server.Logins(), f.Server.Temporaries()})

	f.Once("ROLLBACK", func() { f.Server.Fail(1, desttest.Refused) })
	must(t, client().Add("2", "1"))
	must(t, client().Add("3", "2"))
	f.Equal("sign-ins after a session could not be tidied", []int{2, 0}, []int{f.Server.Logins(), f.Server.Temporaries()})
}

func TestFileThatNeverArrived(t *testing.T) {
	stages, withStages := t.TempDir(), subject
	withStages.Start = func(string) (sqltest.StandIn, error) { return snowflaketest.Start(stages) }
	f := withStages.New(t)
	must(t, f.Add("1", ""))
	f.Once("COPY", func() {
		files, err := filepath.Glob(filepath.Join(stages, "*", "*", "*.parquet"))
		if err != nil || len(files) != 1 || os.Remove(files[0]) != nil {
			t.Errorf("the stage holds %q, error %v", files, err)
		}
	})
	wantError(t, f.Add("2", "1"), nil, "0 rows arrived instead of 1")
	f.Holds("1", sqltest.Rows{{"1", "1.50"}})
}

func TestTableMadeDuringTheSurvey(t *testing.T) {
	f, quicker := subject.New(t), make(chan error, 1)
	f.Once("COPY", func() { f.Once(`SELECT "TABLE_NAME"`, func() { quicker <- f.Add("2", "") }) })
	wantError(t, f.Add("1", ""), connect.ErrMoved, "run 2 wrote it")
	must(t, <-quicker)
	f.Holds("2", sqltest.Rows{{"2", "1.50"}})
}

func TestSilentClientLosesItsLock(t *testing.T) {
	f, next := subject.New(t), make(chan error, 1)
	must(t, f.Add("1", ""))
	f.Once("COMMIT", func() { next <- f.Add("3", "1") })
	wantError(t, f.Add("2", "1"), connect.ErrUnavailable, "no longer exists")
	must(t, <-next)
	f.Holds("3", sqltest.Rows{{"1", "1.50"}, {"3", "1.50"}})
}

func TestAwkwardFolderAndValues(t *testing.T) {
	f := subject.New(t)
	if f.Spool = filepath.Join(f.Spool, "O'Neil [1] Müller %41 #"); runtime.GOOS != "windows" {
		f.Spool += ` *?`
	}
	columns := data.Schema{sqltest.Amounts[0], {Name: "RATE", Kind: data.Float}, {Name: "BIG", Kind: data.Decimal, Length: 38, Scale: 1}}
	nines := data.Value(strings.Repeat("9", 37) + ".9")
	rows := sqltest.Rows{{"a", "NaN", nines}, {"a ", "+Inf", "-" + nines}, {"b", "-Inf", data.Null}}
	must(t, f.Try(f.Group("1", "", connect.Merge, columns, rows)))
	f.Holds("1", rows)
	left, err := os.ReadDir(f.Spool)
	must(t, err)
	f.Equal("files beside the spool", 1, len(left))
}

func TestStartLeavesNoTrace(t *testing.T) {
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.list", "^$")
	cmd.Env = append(os.Environ(), "HOME="+home, "TMPDIR="+home, "XDG_CACHE_DIR="+home)
	output, err := cmd.CombinedOutput()
	must(t, err)
	if left, err := os.ReadDir(home); err != nil || len(left) > 0 || len(bytes.TrimSpace(output)) > 0 {
		t.Errorf("starting has left %v and printed %q, error %v", left, output, err)
	}
}
