//go:build linux

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// A process that has roleVariable set plays that role, with the JSON in orderVariable.
const (
	roleVariable  = "SPILE_BENCH_ROLE"
	orderVariable = "SPILE_BENCH_ORDER"
)

type role string

const (
	demoRole       role = "demo"
	plainRFCRole   role = "plain-rfc"
	plainODataRole role = "plain-odata"
)

func TestMain(m *testing.M) {
	var err error
	switch role(os.Getenv(roleVariable)) {
	case demoRole:
		err = play(serveDemo)
	case plainRFCRole:
		err = play(plainRFC)
	case plainODataRole:
		err = play(plainOData)
	default:
		m.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func play[Order any](do func(Order) error) error {
	var order Order
	if err := json.Unmarshal([]byte(os.Getenv(orderVariable)), &order); err != nil {
		return err
	}
	return do(order)
}

// child returns this test program in a role.
func child[Order any](b *testing.B, r role, order Order) *exec.Cmd {
	text, err := json.Marshal(order)
	must(b, err)
	self, err := os.Executable()
	must(b, err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), roleVariable+"="+string(r), orderVariable+"="+string(text))
	return cmd
}

// cost is what a process took.
type cost struct {
	wall, cpu time.Duration
	// megabytes is the peak of resident memory. Linux counts it from the peak of
	// the parent, which therefore leaves all work on rows to other processes.
	megabytes float64
}

// measure runs a process, and returns its standard output too.
func measure(b *testing.B, cmd *exec.Cmd) (cost, []byte) {
	var messages bytes.Buffer
	cmd.Stderr = &messages
	began := time.Now()
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, &messages)
	}
	state := cmd.ProcessState
	return cost{
		wall: time.Since(began), cpu: state.UserTime() + state.SystemTime(),
		megabytes: float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6,
	}, out
}

// scaled applies SPILE_BENCH_SCALE, such as 0.1, to a size.
func scaled(b *testing.B, n int) int {
	scale, err := strconv.ParseFloat(cmp.Or(os.Getenv("SPILE_BENCH_SCALE"), "1"), 64)
	must(b, err)
	return max(1, int(float64(n)*scale))
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
