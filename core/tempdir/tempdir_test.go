package tempdir_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"spile/core/tempdir"
)

// TestMain also plays a process that writes rows, says so and waits.
func TestMain(m *testing.M) {
	parent := os.Getenv("TEMPDIR_PARENT")
	if parent == "" {
		os.Exit(m.Run())
	}
	panic(tempdir.Use(parent, func(dir string) error {
		err := errors.Join(os.WriteFile(filepath.Join(dir, "rows"), nil, 0o666), os.Stdout.Close())
		_, waiting := io.ReadAll(os.Stdin)
		return errors.Join(err, waiting)
	}))
}

func TestNextUseRemovesWhatAKilledProcessLeftAndNothingInUse(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	parent := t.TempDir()
	left := func(pattern string) int {
		must(tempdir.Use(parent, func(dir string) error { return os.WriteFile(filepath.Join(dir, "rows"), nil, 0o666) }))
		files, err := filepath.Glob(filepath.Join(parent, pattern))
		must(err)
		return len(files)
	}
	other := exec.Command(os.Args[0])
	other.Env = append(os.Environ(), "TEMPDIR_PARENT="+parent)
	_, inErr := other.StdinPipe()
	out, outErr := other.StdoutPipe()
	must(errors.Join(inErr, outErr, other.Start()))
	_, err := io.ReadAll(out)
	must(err)
	if n := left("*/rows"); n != 1 {
		t.Errorf("there are %d files while the other process works, want its one", n)
	}
	must(other.Process.Kill())
	if other.Wait() == nil {
		t.Fatal("the other process was not killed")
	}
	if n := left("*/rows") + left("*.lock"); n != 0 {
		t.Errorf("%d files are left", n)
	}
}
