package delta

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"spile/core/duck"
	"spile/dest/onelake"
)

// A checkpoint is the log's actions as Parquet, which DuckDB turns to and from
// the JSON of a commit.
var checkpointColumns = []duck.Field{
	{Name: "txn", Type: "STRUCT(appId VARCHAR, version BIGINT, lastUpdated BIGINT)"},
	{Name: "add", Type: `STRUCT(path VARCHAR, partitionValues MAP(VARCHAR, VARCHAR), size BIGINT, modificationTime BIGINT,
		dataChange BOOLEAN, stats VARCHAR, tags MAP(VARCHAR, VARCHAR))`},
	{Name: "remove", Type: "STRUCT(path VARCHAR, deletionTimestamp BIGINT, dataChange BOOLEAN)"},
	{Name: "metaData", Type: `STRUCT(id VARCHAR, name VARCHAR, description VARCHAR, format STRUCT(provider VARCHAR, options MAP(VARCHAR, VARCHAR)),
		schemaString VARCHAR, partitionColumns VARCHAR[], configuration MAP(VARCHAR, VARCHAR), createdTime BIGINT)`},
	{Name: "protocol", Type: "STRUCT(minReaderVersion INTEGER, minWriterVersion INTEGER, readerFeatures VARCHAR[], writerFeatures VARCHAR[])"},
}

func (l Log) scratch() string { return filepath.Join(l.DB.Temp(), rand.Text()[:12]) }

func (l Log) readCheckpoint(ctx context.Context, parts listing, s *Snapshot) error {
	for _, part := range parts {
		local, lines := l.scratch(), l.scratch()
		if err := onelake.Download(ctx, l.Store, l.path(part.Name), local); err != nil {
			return err
		}
		// Only the known fields are read: others may hold a NaN, which JSON cannot.
		count, err := l.DB.Count(ctx, fmt.Sprintf("COPY (SELECT * FROM %s) TO %s (FORMAT json)",
			duck.ParquetWith([]string{local}, checkpointColumns), duck.Literal(lines)))
		if err == nil && count > 0 {
			err = s.replayFile(lines)
		}
		if err != nil && ctx.Err() == nil && !duck.DiskFull(err) {
			return fmt.Errorf("%w: %s: %w", ErrDamaged, part.Name, err)
		} else if err != nil {
			return err
		}
	}
	s.Version, s.checkpointed = parts[0].version, parts[0].version
	return nil
}

func (s *Snapshot) replayFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(s.replay(bufio.NewReader(f)), f.Close())
}

// writeCheckpoint leaves out the tombstones from before a time.
func (l Log) writeCheckpoint(ctx context.Context, s *Snapshot, expiry time.Time) error {
	actions := s.actions(expiry)
	content, err := encode(actions)
	if err != nil {
		return err
	}
	lines, local := l.scratch(), l.scratch()
	if err := os.WriteFile(lines, content, 0o600); err != nil {
		return err
	}
	count, err := l.DB.Count(ctx, fmt.Sprintf("COPY (SELECT * FROM %s) TO %s (FORMAT parquet, PARQUET_VERSION v1)",
		duck.JSONLines(lines, checkpointColumns), duck.Literal(local)))
	if err != nil {
		return err
	}
	if count != int64(len(actions)) {
		return fmt.Errorf("a checkpoint got %d actions instead of %d", count, len(actions))
	}
	if err := onelake.Upload(ctx, l.Store, local, l.path(fmt.Sprintf("%020d.checkpoint.parquet", s.Version))); err != nil {
		return err
	}
	return l.Store.Replace(ctx, l.path("_last_checkpoint"), fmt.Appendf(nil, `{"version":%d,"size":%d}`, s.Version, count))
}

func (s *Snapshot) actions(expiry time.Time) []Action {
	actions := []Action{{Protocol: &s.Protocol}, {Metadata: &s.Metadata}}
	for _, txn := range byName(s.txns) {
		actions = append(actions, Action{Txn: &txn})
	}
	for _, add := range s.Files() {
		add.DataChange, add.PartitionValues = false, map[string]string{}
		actions = append(actions, Action{Add: &add})
	}
	for _, remove := range byName(s.tombstones) {
		if remove.DataChange = false; remove.DeletionTimestamp >= expiry.UnixMilli() {
			actions = append(actions, Action{Remove: &remove})
		}
	}
	return actions
}
