package onelaketest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"testing"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/onelake/staging"
)

// Peer is .ci/peers/lake.py, which has delta-rs and pyarrow.
type Peer struct {
	requests *json.Encoder
	replies  *json.Decoder
}

// Request asks the peer to do something with a table. lake.py says what the fields mean.
type Request struct {
	Do         string            `json:"do"`
	Table      string            `json:"table"`
	Storage    map[string]string `json:"storage,omitempty"`
	Columns    data.Schema       `json:"columns,omitempty"`
	Files      []string          `json:"files,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	Offset     int64             `json:"offset"`
	Limit      int64             `json:"limit"`
}

// Reply is the peer's answer.
type Reply struct {
	Error   string          `json:"error"`
	Rows    [][]*data.Value `json:"rows"`
	Seconds float64         `json:"seconds"`
	Removed int             `json:"removed"`
}

// StartPeer must be called from a package in dest. Without SPILE_PEER_PYTHON it skips the test.
func StartPeer(t testing.TB) *Peer {
	python := os.Getenv("SPILE_PEER_PYTHON")
	if python == "" {
		t.Skip("SPILE_PEER_PYTHON is not set")
	}
	command := exec.Command(python, "-B", "../../.ci/peers/lake.py")
	command.Stderr = os.Stderr
	in, err := command.StdinPipe()
	Must(t, err)
	out, err := command.StdoutPipe()
	Must(t, err)
	Must(t, command.Start())
	t.Cleanup(func() { Must(t, errors.Join(in.Close(), command.Wait())) })
	return &Peer{json.NewEncoder(in), json.NewDecoder(out)}
}

// Ask returns the answer to a request.
func (p *Peer) Ask(request Request) (reply Reply, err error) {
	if err = p.requests.Encode(request); err == nil {
		err = p.replies.Decode(&reply)
	}
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

// Reader is a scanner that has the peer read each table.
type Reader struct {
	Peer *Peer
	// Locate returns the request that reads a table.
	Locate func(ctx context.Context, at connect.Location, table string) (Request, error)
}

// Scan implements [connect.Scanner].
func (r Reader) Scan(ctx context.Context, scan connect.Scan, each func(data.Batch) error) error {
	request, err := r.Locate(ctx, scan.At, scan.Table)
	if err != nil {
		return err
	}
	request.Offset, request.Limit = scan.Offset, scan.Limit
	for _, c := range scan.Columns {
		c.Name, c.Kind = staging.Name(c.Name), c.Stored()
		request.Columns = append(request.Columns, c)
	}
	reply, err := r.Peer.Ask(request)
	if err != nil {
		return err
	}
	batch := data.NewBatch(scan.Columns, len(reply.Rows))
	for i, row := range reply.Rows {
		for c, v := range row {
			if batch.Vectors[c][i] = data.Null; v != nil {
				batch.Vectors[c][i] = *v
			}
		}
	}
	return each(batch)
}
