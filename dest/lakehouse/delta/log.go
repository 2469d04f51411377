package delta

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"spile/core/duck"
	"spile/dest/onelake"
)

// LogDir is the folder of a table's log.
const LogDir = "_delta_log"

// Errors that callers tell apart.
var (
	// ErrUnsupported means that a table uses what this package lacks.
	ErrUnsupported = errors.New("the Delta table is beyond Spile")
	ErrDamaged     = errors.New("its Delta log is damaged")
	// ErrConflict means that another writer has committed since the snapshot.
	ErrConflict = errors.New("another program has changed the table")
)

// Log is the log of the table in Dir. DB converts its checkpoints.
type Log struct {
	Store onelake.Store
	Dir   string
	DB    *duck.DB
}

func (l Log) path(name string) string { return l.Dir + "/" + LogDir + "/" + name }

func commitName(version int64) string { return fmt.Sprintf("%020d.json", version) }

// logFile is a file of the log that belongs to a version.
type logFile struct {
	onelake.Entry
	version int64
	commit  bool
	// parts is the number of files of the checkpoint that this is one of, or 0.
	parts int
}

var (
	logName        = regexp.MustCompile(`^(\d{20})\.(.+)$`)
	checkpointName = regexp.MustCompile(`^checkpoint(?:\.\d{10}\.(\d{10}))?\.parquet$`)
)

// listing is the files of a log, by version.
type listing []logFile

func (l Log) list(ctx context.Context) (listing, error) {
	entries, err := l.Store.List(ctx, l.Dir+"/"+LogDir)
	var files listing
	for _, entry := range entries {
		match := logName.FindStringSubmatch(entry.Name)
		if match == nil || entry.IsDir {
			continue
		}
		file := logFile{Entry: entry, commit: match[2] == "json"}
		file.version, _ = strconv.ParseInt(match[1], 10, 64)
		if parts := checkpointName.FindStringSubmatch(match[2]); parts != nil {
			count, _ := strconv.Atoi(parts[1])
			file.parts = max(count, 1)
		}
		files = append(files, file)
	}
	return files, err
}

// latest returns the newest version, or -1.
func (files listing) latest() int64 {
	for _, file := range slices.Backward(files) {
		if file.commit || file.parts > 0 {
			return file.version
		}
	}
	return -1
}

// checkpoint returns the files of the newest checkpoint that has all its parts.
func (files listing) checkpoint() listing {
	type id struct {
		version int64
		parts   int
	}
	found := map[id]listing{}
	for _, file := range slices.Backward(files) {
		if key := (id{file.version, file.parts}); file.parts > 0 {
			if found[key] = append(found[key], file); len(found[key]) == file.parts {
				return found[key]
			}
		}
	}
	return nil
}
