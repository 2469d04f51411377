package durable_test

import (
	"os"
	"path/filepath"
	"testing"

	"spile/core/durable"
)

func TestRemoveAllFollowsNoLink(t *testing.T) {
	doomed, kept := filepath.Join(t.TempDir(), "doomed"), filepath.Join(t.TempDir(), "kept")
	for _, file := range []string{filepath.Join(doomed, "a", "b"), filepath.Join(doomed, "c"), kept} {
		if err := durable.WriteFile(file, nil); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Dir(kept), filepath.Join(doomed, "link")); err != nil {
		t.Skip(err)
	}
	for range 2 {
		if err := durable.RemoveAll(doomed); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(doomed); err == nil {
		t.Error("the folder is still there")
	}
	if _, err := os.Stat(kept); err != nil {
		t.Error(err)
	}
}
