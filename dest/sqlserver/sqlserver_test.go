package sqlserver_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/sqldest/sqltest"
	"spile/dest/sqlserver"
	"spile/dest/sqlserver/sqlservertest"
)

var must, wantError = sqltest.Must, sqltest.WantError

func TestServerAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"sql.example.com": "sql.example.com  1433", "tcp:sql.example.com,1444": "sql.example.com  1444", "SQL01, 1444": "SQL01  1444",
		"sql01:1444": "sql01  1444", `SQL01\AUDIT`: "SQL01 AUDIT 0", `.\SQLEXPRESS`: "localhost SQLEXPRESS 0",
		`(local)\A$1,1444`: "localhost A$1 1444", "[::1],1444": "::1  1444",
	} {
		d, err := subject.Open(connect.Values{"server": typed, "user": "u"})
		must(t, err)
		host, instance, port := sqlserver.Address(d)
		if got := fmt.Sprintf("%s %s %d", host, instance, port); got != want {
			t.Errorf("%s is %q, want %q", typed, got, want)
		}
	}
	for _, typed := range []string{"Server=sql01;Password=hunter2", "sql01,99999"} {
		_, err := subject.Open(connect.Values{"server": typed})
		if wantError(t, err, nil, "setting server"); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error shows the password: %v", err)
		}
	}
}

func TestSecretsAreBound(t *testing.T) {
	for auth, want := range map[string]string{
		"password": "u@sql01", "service-principal": "c@login.microsoftonline.com/t", "windows": "", "browser": "", "azure-cli": "",
	} {
		values := connect.Values{"auth": auth, "server": "SQL01", "user": "u", "client_id": "c", "tenant_id": "t"}
		if got := sqlserver.Connector.Account(values); got != want {
			t.Errorf("%s is bound to %q, want %q", auth, got, want)
		}
	}
	_, err := subject.Open(connect.Values{"server": "sql01", "auth": "service-principal", "client_id": "c", "client_secret": "s"})
	wantError(t, err, nil, "tenant_id")
	if runtime.GOOS != "windows" {
		_, err = subject.Open(connect.Values{"server": "sql01", "auth": "windows"})
		wantError(t, err, nil, `DOMAIN\name`)
	}
}

func TestRefusedSignIn(t *testing.T) {
	f := subject.New(t, connect.Values{"password": "hunter2"})
	err := f.Add("1", "")
	wantError(t, err, connect.ErrLogonRefused, "Login failed")
	f.Equal("attempts", 1, f.Server.Logins())
	f.Equal("the error shows the password", false, strings.Contains(err.Error(), "hunter2"))
}

func TestAccountInOneDatabase(t *testing.T) {
	f := subject.New(t)
	must(t, f.Add("1", ""))
	contained := connect.Values{"user": sqlservertest.ContainedUser}
	must(t, f.With(contained).Add("2", "1"))
	wantError(t, f.With(contained).Test(t.Context()), connect.ErrLogonRefused, "test_database")
	must(t, f.With(contained, connect.Values{"test_database": f.At.Database}).Test(t.Context()))
	wantError(t, f.With(connect.Values{"test_database": "other"}).Test(t.Context()), nil, "is missing")
}

func TestEncryption(t *testing.T) {
	f := subject.New(t)
	test := func(values connect.Values) error { return f.With(values).Test(t.Context()) }
	wantError(t, test(connect.Values{"ca_file": ""}), nil, "ca_file")
	wantError(t, test(connect.Values{"ca_file": "", "encryption": "strict"}), nil, "ca_file")
	wantError(t, test(connect.Values{"certificate_host": "other.example.com"}), nil, "certificate_host")
	f.Equal("passwords sent", 0, f.Server.Logins())

	content, err := os.ReadFile(f.Server.Values()["ca_file"])
	must(t, err)
	block, _ := pem.Decode(content)
	der, junk := filepath.Join(t.TempDir(), "server.cer"), filepath.Join(t.TempDir(), "notes.txt")
	must(t, os.WriteFile(der, block.Bytes, 0o666))
	must(t, os.WriteFile(junk, []byte("notes"), 0o666))
	wantError(t, test(connect.Values{"ca_file": junk}), nil, "no certificate")
	for _, values := range []connect.Values{
		{"ca_file": der}, {"encryption": "strict"}, {"certificate_host": "sql.example.com"}, {"ca_file": "", "encryption": "unverified"},
	} {
		must(t, test(values))
	}
}

// prompter stands for a person who signs in.
type prompter struct{ scopes []string }

func (p *prompter) GetToken(_ context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	p.scopes = append(p.scopes, options.Scopes...)
	return azcore.AccessToken{Token: sqlservertest.Token, ExpiresOn: time.Now().Add(time.Hour)}, nil
}

func TestEntraPromptsOnce(t *testing.T) {
	person, values := &prompter{}, connect.Values{"auth": "browser", "tenant_id": "contoso"}
	sqlserver.StandForEntra(t, person)
	f := subject.New(t, values)
	must(t, f.Add("1", ""))
	f.With(values).Holds("1", sqltest.Rows{{"1", "1.50"}})
	f.Equal("prompts", []string{"https://database.windows.net/.default"}, person.scopes)
}

func TestNoAnswer(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	d, err := subject.Open(connect.Values{"server": silent.Addr().String(), "user": "u", "timeout": "200ms"})
	must(t, err)
	wantError(t, d.Test(t.Context()), connect.ErrUnavailable, "timeout")
	must(t, silent.Close())
	wantError(t, d.Test(t.Context()), connect.ErrUnavailable, silent.Addr().String())
}

func many(n int, c data.Column) data.Schema {
	columns := make(data.Schema, n)
	for i := range columns {
		c.Name = fmt.Sprint("F", i)
		columns[i] = c
	}
	return columns
}

func TestLimits(t *testing.T) {
	f := subject.New(t)
	text, amount := data.Column{Kind: data.Text, Length: 1}, data.Column{Kind: data.Decimal, Length: 31}
	wantError(t, f.Check(f.At, "T", many(1025, text)), nil, "1024")
	wantError(t, f.Check(f.At, "T", many(471, amount)), nil, "8060")
	must(t, f.Check(f.At, "T", many(470, amount)))
	wantError(t, f.Check(f.At, strings.Repeat("x", 129), sqltest.Amounts), nil, "128")
	wantError(t, f.Check(f.At, "#T", sqltest.Amounts), nil, "temporary")
	wantError(t, f.Check(connect.Location{Database: "Master", Schema: "S"}, "T", sqltest.Amounts), nil, "Master")

	must(t, f.Try(f.Group("1", "", connect.Layout, many(1024, text), nil)))
	wantError(t, f.Try(f.Group("2", "1", connect.Layout, data.Schema{{Name: "MORE", Kind: data.Date}}, nil)), connect.ErrIncompatible, "1024")
}

func TestIndexTakesWhatFitsOfTheKey(t *testing.T) {
	f := subject.New(t)
	for i, c := range []struct{ fields, length, indexed int }{{3, 150, 3}, {3, 151, 2}, {33, 1, 32}, {1, 451, 0}, {1, 0, 0}} {
		f.At.Schema = fmt.Sprint("S", i)
		columns := many(c.fields, data.Column{Kind: data.Text, Length: c.length, Key: true})
		rows := sqltest.Rows{slices.Repeat([]data.Value{"a"}, c.fields)}
		must(t, f.Try(f.Group("1", "", connect.Merge, columns, rows)))
		must(t, f.Try(f.Group("2", "1", connect.Merge, columns, rows)))
		f.Holds("2", rows)
		indexed := 0
		for _, index := range f.Table().Indexes {
			indexed += len(index.Columns)
		}
		f.Equal(fmt.Sprint("indexed columns of ", c), c.indexed, indexed)
	}
}

func TestOverwriteKeepsIndexes(t *testing.T) {
	f := subject.New(t)
	must(t, f.Add("1", ""))
	f.ByHand("CREATE INDEX [mine] ON %s ([AMOUNT])")
	columns := data.Schema{{Name: "K", Kind: data.Integer, Length: 3, Key: true}, sqltest.Amounts[1], {Name: "DAY", Kind: data.Date, Length: 8}}
	rows := sqltest.Rows{{"1", "2.00", "20260131"}}
	must(t, f.Try(f.Group("2", "1", connect.Replace, columns, rows)))
	indexes := f.Table().Indexes
	f.Equal("indexes", []any{2, "mine", "_spile_key"}, []any{len(indexes), indexes[0].Name, indexes[len(indexes)-1].Name})

	wantError(t, f.Try(f.Group("3", "2", connect.Replace, columns[:1], nil)), nil, "mine")
	f.Holds("2", rows)
}

func TestValuesThatTheServerWouldBend(t *testing.T) {
	f := subject.New(t)
	columns := data.Schema{sqltest.Amounts[0], {Name: "RATE", Kind: data.Float}, {Name: "NOTE", Kind: data.Text, Length: 3}, {Name: "BIG", Kind: data.DecFloat, Length: 34}}
	good := sqltest.Rows{{"a", "0.5", "b ", "1"}}
	must(t, f.Try(f.Group("1", "", connect.Merge, columns, good)))
	for want, row := range map[string][]data.Value{
		`field RATE in the row K=b: "NaN"`:  {"b", "NaN", "", "1"},
		`field RATE in the row K=b: "-Inf"`: {"b", "-Inf", "", "1"},
		`"a " ends in a blank`:              {"a ", "1", "", "1"},
		`field BIG in the row K=b`:          {"b", "1", "", data.Value(strings.Repeat("1", 101))},
	} {
		wantError(t, f.Try(f.Group("2", "1", connect.Replace, columns, sqltest.Rows{good[0], row})), nil, want)
	}
	f.Holds("1", good)
}
