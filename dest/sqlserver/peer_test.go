package sqlserver_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spile/dest/sqldest/sqltest"
)

// TestPeerParser has Microsoft's own parser read all that the suites send.
func TestPeerParser(t *testing.T) {
	prefix := os.Getenv("SPILE_PEER_MSSQL")
	if prefix == "" {
		t.Skip("SPILE_PEER_MSSQL does not name an installation of mssql-scripter")
	}
	statements := sqltest.Thoroughly(t, subject)
	p := startParser(t, prefix)
	for _, broken := range []string{"SELECT [a] FROM /BIC/X", "DELETE [T] WHERE EXISTS (SELECT 1,, 2)", "ALTER TABLE [T] ADD COLUMN [a] int"} {
		if len(p.problems(append(slices.Clone(statements[:20]), broken))) == 0 {
			t.Errorf("the parser accepts %s", broken)
		}
	}
	for chunk := range slices.Chunk(statements, 1000) {
		for _, problem := range p.problems(chunk) {
			t.Error(problem)
		}
	}
	t.Logf("the parser has read %d different batches", len(statements))
}

// parser is the language server of Microsoft's SQL tools.
type parser struct {
	t         *testing.T
	in        io.Writer
	out       *textproto.Reader
	documents int
}

type object = map[string]any

func startParser(t *testing.T, prefix string) *parser {
	programs, err := filepath.Glob(filepath.Join(prefix, "lib/python*/site-packages/mssqlscripter/mssqltoolsservice/bin/MicrosoftSqlToolsServiceLayer"))
	if err != nil || len(programs) == 0 {
		t.Fatalf("%s holds no mssql-scripter (%v)", prefix, err)
	}
	cmd := exec.CommandContext(t.Context(), programs[0])
	cmd.Dir = t.TempDir()
	cmd.Env = []string{
		"HOME=" + cmd.Dir, "LD_LIBRARY_PATH=" + filepath.Join(prefix, "lib"),
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1",
	}
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
	p := &parser{t: t, in: in, out: textproto.NewReader(bufio.NewReader(out))}
	p.send(object{"id": "1", "method": "initialize", "params": object{"capabilities": object{}}})
	p.receive()
	return p
}

func (p *parser) send(message object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	must(p.t, err)
	_, err = fmt.Fprintf(p.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	must(p.t, err)
}

type notification struct {
	Method string
	Params struct {
		URI         string
		Diagnostics []struct {
			Message string
			Range   struct{ Start struct{ Line int } }
		}
	}
}

func (p *parser) receive() (n notification) {
	header, err := p.out.ReadMIMEHeader()
	must(p.t, err)
	length, err := strconv.Atoi(header.Get("Content-Length"))
	must(p.t, err)
	body := make([]byte, length)
	_, err = io.ReadFull(p.out.R, body)
	must(p.t, err)
	must(p.t, json.Unmarshal(body, &n))
	return n
}

// problems takes batches of one line each.
func (p *parser) problems(batches []string) (problems []string) {
	p.documents++
	uri := fmt.Sprint("untitled:", p.documents)
	p.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": object{
		"uri": uri, "languageId": "sql", "version": 1, "text": strings.Join(batches, "\nGO\n"),
	}}})
	for {
		if n := p.receive(); n.Method == "textDocument/publishDiagnostics" && n.Params.URI == uri {
			for _, d := range n.Params.Diagnostics {
				problems = append(problems, fmt.Sprintf("%s in %.500s", d.Message, batches[d.Range.Start.Line/2]))
			}
			return problems
		}
	}
}
