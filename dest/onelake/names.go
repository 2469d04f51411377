package onelake

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"spile/core/connect"
	"spile/dest/rules"
)

// maxName is the longest name that Fabric's SQL endpoint takes.
const maxName = 128

var windowsDevice = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|(COM|LPT)[0-9])$`)

// SafeName returns the name under which Fabric knows a schema or table: only
// letters, digits and underscores, and no underscore first, which would hide it.
// Common separators become an underscore, and other characters their code.
func SafeName(name string) string {
	var spelt strings.Builder
	for _, r := range name {
		switch {
		case unicode.IsLetter(r), unicode.IsDigit(r):
			spelt.WriteRune(r)
		case strings.ContainsRune("_ /-", r):
			spelt.WriteByte('_')
		default:
			fmt.Fprintf(&spelt, "_%X_", r)
		}
	}
	safe := strings.TrimLeft(spelt.String(), "_")
	if windowsDevice.MatchString(safe) {
		return safe + "_"
	}
	return safe
}

// CheckNames refuses a schema or table that has no [SafeName].
func CheckNames(names ...string) error {
	for _, name := range names {
		if safe := SafeName(name); safe == "" || len(safe) > maxName {
			return fmt.Errorf("%q cannot be the name of a schema or table in Fabric: use 1 to %d letters, digits and underscores", name, maxName)
		}
	}
	return nil
}

// CheckGroup refuses a group that contradicts itself, has a table that the
// destination cannot hold, or has two with the same [SafeName].
func CheckGroup(d connect.Destination, group connect.Group) error {
	if err := rules.CheckGroup(group); err != nil {
		return err
	}
	for i, w := range group.Tables {
		if err := d.Check(group.At, w.Table, w.Columns); err != nil {
			return err
		}
		for _, other := range group.Tables[:i] {
			if strings.EqualFold(SafeName(w.Table), SafeName(other.Table)) {
				return fmt.Errorf("the tables %s and %s would both be %s in Fabric: give one another alias", other.Table, w.Table, SafeName(w.Table))
			}
		}
	}
	return nil
}

// CheckHolds refuses the folder that a table would have if it holds another.
func CheckHolds(folder, holds, table string) error {
	if !strings.EqualFold(holds, table) {
		return fmt.Errorf("%w: its folder %s holds the table %s: remove that, or choose another alias", connect.ErrForeign, folder, holds)
	}
	return nil
}

// Listing is the folders in a folder. They are found in any letter case, which
// OneLake and most disks would not do by themselves.
type Listing struct {
	Dir   string
	Names []string
}

// ListFolders lists the folders in dir.
func ListFolders(ctx context.Context, store Store, dir string) (Listing, error) {
	entries, err := store.List(ctx, dir)
	listing := Listing{Dir: dir}
	for _, entry := range entries {
		if entry.IsDir && !strings.HasPrefix(entry.Name, "_") {
			listing.Names = append(listing.Names, entry.Name)
		}
	}
	return listing, err
}

// Find returns the path that a folder has, or else would have.
func (l Listing) Find(name string) (path string, exists bool) {
	i := slices.IndexFunc(l.Names, func(other string) bool { return strings.EqualFold(other, name) })
	if i >= 0 && !slices.Contains(l.Names, name) {
		name = l.Names[i]
	}
	return strings.TrimPrefix(l.Dir+"/"+name, "/"), i >= 0
}

// Enter lists the folder of a name, which may be missing.
func (l Listing) Enter(ctx context.Context, store Store, name string) (Listing, error) {
	dir, exists := l.Find(name)
	if !exists {
		return Listing{Dir: dir}, nil
	}
	return ListFolders(ctx, store, dir)
}
