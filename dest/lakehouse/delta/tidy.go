package delta

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"spile/dest/onelake"
)

const (
	// FilePrefix begins the names of the data files that Spile writes.
	FilePrefix = "spile-"

	checkpointEvery = 10
	day             = 24 * time.Hour
	forever         = time.Duration(math.MaxInt64)
)

// Tidy writes a checkpoint if one is due, and then deletes the log files and
// those of Spile's data files that no version within the retention needs.
// Retentions in the table's own properties count if they are longer.
func (l Log) Tidy(ctx context.Context, s *Snapshot, now time.Time, retention time.Duration) error {
	expiry := now.Add(-max(retention, s.interval("delta.deletedFileRetentionDuration")))
	// The hour keeps a busy table from being tidied at every commit.
	overdue := func(r Remove) bool { return r.DeletionTimestamp < expiry.Add(-time.Hour).UnixMilli() }
	if s.Version == s.checkpointed || (s.Version-s.checkpointed < checkpointEvery && !slices.ContainsFunc(byName(s.tombstones), overdue)) {
		return nil
	}
	// The checkpoint comes first, so that a file that cannot be deleted fails one publish and not all.
	if err := l.writeCheckpoint(ctx, s, expiry); err != nil {
		return err
	}
	if err := l.vacuum(ctx, s, expiry, now); err != nil || strings.EqualFold(s.Metadata.Configuration["delta.enableExpiredLogCleanup"], "false") {
		return err
	}
	return l.expire(ctx, s, now.Add(-max(retention, s.interval("delta.logRetentionDuration"))))
}

// IsOurs reports whether Spile made a file in a table's folder.
func IsOurs(name string) bool {
	return strings.HasPrefix(name, FilePrefix) || strings.HasPrefix(name, onelake.TempPrefix)
}

func (l Log) vacuum(ctx context.Context, s *Snapshot, expiry, now time.Time) error {
	entries, err := l.Store.List(ctx, l.Dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		// A file that the log does not know may belong to a commit that is yet to come.
		expired := entry.Modified.Before(expiry) && entry.Modified.Before(now.Add(-day))
		if tombstone, removed := s.tombstones[entry.Name]; removed {
			expired = tombstone.DeletionTimestamp < expiry.UnixMilli()
		}
		if _, live := s.files[entry.Name]; expired && !live && !entry.IsDir && IsOurs(entry.Name) {
			if err := l.Store.Remove(ctx, l.Dir+"/"+entry.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// expire deletes, oldest first, what precedes the last checkpoint from before a time.
func (l Log) expire(ctx context.Context, s *Snapshot, expiry time.Time) error {
	kept := slices.DeleteFunc(slices.Clone(s.log), func(f logFile) bool { return !f.Modified.Before(expiry) }).checkpoint()
	for _, file := range s.log {
		if kept == nil || file.version >= kept[0].version {
			break
		}
		if err := l.Store.Remove(ctx, l.path(file.Name)); err != nil {
			return err
		}
	}
	return nil
}

var units = map[string]time.Duration{"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day}

// interval reads a property such as "interval 30 days". What it does not
// understand is for ever, so that nothing is deleted too early.
func (s *Snapshot) interval(property string) time.Duration {
	words := strings.Fields(strings.TrimPrefix(strings.ToLower(s.Metadata.Configuration[property]), "interval"))
	if len(words) == 0 {
		return 0
	}
	count, err := strconv.ParseInt(words[0], 10, 64)
	unit := units[strings.TrimSuffix(words[len(words)-1], "s")]
	if len(words) != 2 || err != nil || unit == 0 || count > int64(forever/unit) {
		return forever
	}
	return time.Duration(count) * unit
}
