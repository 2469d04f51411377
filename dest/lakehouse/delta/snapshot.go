package delta

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"spile/dest/onelake"
)

// Snapshot is a table at one version, which is -1 if there is no log.
type Snapshot struct {
	Version  int64
	Protocol Protocol
	Metadata Metadata

	files      map[string]Add
	tombstones map[string]Remove
	txns       map[string]Txn
	log        listing
	// checkpointed is the version of the checkpoint that it was read from, or -1.
	checkpointed int64
}

// Empty returns the snapshot of a table that does not exist.
func Empty() *Snapshot {
	return &Snapshot{Version: -1, checkpointed: -1, files: map[string]Add{}, tombstones: map[string]Remove{}, txns: map[string]Txn{}}
}

// Files returns the table's files, sorted by name.
func (s *Snapshot) Files() []Add { return byName(s.files) }

func byName[T any](all map[string]T) []T {
	sorted := make([]T, 0, len(all))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		sorted = append(sorted, all[name])
	}
	return sorted
}

// Txn returns an application's version, which is 0 if it has none.
func (s *Snapshot) Txn(app string) int64 { return s.txns[app].Version }

// Read returns the newest snapshot.
func (l Log) Read(ctx context.Context) (s *Snapshot, err error) {
	s = Empty()
	if s.log, err = l.list(ctx); err != nil {
		return nil, err
	}
	if parts := s.log.checkpoint(); parts != nil {
		if err := l.readCheckpoint(ctx, parts, s); err != nil {
			return nil, err
		}
	}
	commits, err := l.readCommits(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		s.Version++
		if err := s.replay(bytes.NewReader(commit)); err != nil {
			return nil, fmt.Errorf("%w: %s: %w", ErrDamaged, commitName(s.Version), err)
		}
	}
	if s.Version >= 0 && (s.Metadata.ID == "" || s.Protocol.MinReaderVersion == 0) {
		return nil, fmt.Errorf("%w: it lacks the metadata or the protocol", ErrDamaged)
	}
	return s, nil
}

// readCommits returns the commits after a snapshot's version.
func (l Log) readCommits(ctx context.Context, s *Snapshot) ([][]byte, error) {
	next := s.Version + 1
	for _, file := range s.log {
		if file.commit && file.version == next {
			next++
		}
	}
	if next <= s.log.latest() {
		return nil, fmt.Errorf("%w, or has only V2 checkpoints: version %d is missing", ErrDamaged, next)
	}
	commits := make([][]byte, next-s.Version-1)
	var reads errgroup.Group
	reads.SetLimit(8)
	for i := range commits {
		reads.Go(func() (err error) {
			commits[i], err = onelake.ReadAll(ctx, l.Store, l.path(commitName(s.Version+1+int64(i))))
			return err
		})
	}
	return commits, reads.Wait()
}

func (s *Snapshot) replay(lines io.Reader) error {
	for decoder, count := json.NewDecoder(lines), 0; ; count++ {
		var a Action
		switch err := decoder.Decode(&a); {
		case errors.Is(err, io.EOF) && count > 0:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("the file is empty")
		case err != nil:
			return err
		case a.Protocol != nil:
			s.Protocol = *a.Protocol
		case a.Metadata != nil:
			s.Metadata = a.Metadata.filled()
		case a.Txn != nil:
			s.txns[a.Txn.AppID] = *a.Txn
		case a.Add != nil:
			s.files[fileName(a.Add.Path)] = *a.Add
			delete(s.tombstones, fileName(a.Add.Path))
		case a.Remove != nil:
			s.tombstones[fileName(a.Remove.Path)] = *a.Remove
			delete(s.files, fileName(a.Remove.Path))
		}
	}
}

// Commit writes the version after base, or returns [ErrConflict]. After any
// other error the commit may have happened.
func (l Log) Commit(ctx context.Context, base *Snapshot, operation string, now time.Time, actions []Action) error {
	// The next name would also be free if the table had been dropped meanwhile.
	if files, err := l.list(ctx); err != nil {
		return err
	} else if files.latest() != base.Version {
		return ErrConflict
	}
	info, err := json.Marshal(struct {
		Timestamp  int64    `json:"timestamp"`
		Operation  string   `json:"operation"`
		Parameters struct{} `json:"operationParameters"`
		Engine     string   `json:"engineInfo"`
		// ID makes the file differ from every other writer's.
		ID string `json:"txnId"`
	}{Timestamp: now.UnixMilli(), Operation: operation, Engine: "Spile", ID: rand.Text()})
	if err != nil {
		return err
	}
	content, err := encode(append([]Action{{CommitInfo: new(json.RawMessage(info))}}, actions...))
	if err != nil {
		return err
	}
	won, err := onelake.Claim(ctx, l.Store, l.path(commitName(base.Version+1)), content)
	if err == nil && !won {
		return ErrConflict
	}
	return err
}
