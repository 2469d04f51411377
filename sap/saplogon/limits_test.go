package saplogon_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spile/sap/saplogon"
)

func TestFilesPastALimitAreNotRead(t *testing.T) {
	dir := t.TempDir()
	path := func(n int) string { return filepath.Join(dir, fmt.Sprint(n, ".xml")) }
	var err error
	for n := range 101 {
		err = errors.Join(err, os.WriteFile(path(n), fmt.Appendf(nil, `<Landscape><Includes><Include url="%d.xml"/></Includes></Landscape>`, n+1), 0o600))
	}
	if err = errors.Join(err, os.Truncate(path(100), 32<<20+1)); err != nil {
		t.Fatal(err)
	}
	if listing, err := saplogon.Directory.Read(path(0)); err != nil || !strings.Contains(fmt.Sprint(listing.Warnings), "more than 100 files") {
		t.Errorf("got %v, %v", listing, err)
	}
	if _, err := saplogon.Directory.Read(path(100)); err == nil || !strings.Contains(err.Error(), "larger than 32 MB") {
		t.Errorf("got %v", err)
	}
}
