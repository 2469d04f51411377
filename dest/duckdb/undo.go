package duckdb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"spile/core/durable"
)

const (
	undoEnding = ".undo"
	undoFormat = 1
	// headerSize is where a database's blocks begin.
	headerSize = 3 * 4096
)

// undo is a copy of a database's metadata blocks. A checkpoint writes those in
// place before it writes the header, so one that is cut off can leave a block half
// written, and DuckDB then refuses the whole file.
type undo struct {
	Format int    `json:"format"`
	Header []byte `json:"header"`
	// Blocks holds the blocks by their position in the file.
	Blocks map[int64][]byte `json:"blocks"`
}

// withLock runs work on a database that no DuckDB has open. The caller holds its [guard].
func withLock(path string, work func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err = lockAsDuckDB(file); err == nil {
		err = work(file)
	}
	return errors.Join(err, file.Close())
}

// saveUndo copies the blocks with the given numbers.
func saveUndo(path string, numbers []int64, size int64) error {
	return withLock(path, func(file *os.File) error {
		u := undo{Format: undoFormat, Header: make([]byte, headerSize), Blocks: map[int64][]byte{}}
		if _, err := file.ReadAt(u.Header, 0); err != nil {
			return err
		}
		for _, n := range numbers {
			block := make([]byte, size)
			if _, err := file.ReadAt(block, headerSize+n*size); err != nil && !errors.Is(err, io.EOF) {
				return err
			} else if err == nil && isWhole(block) {
				u.Blocks[headerSize+n*size] = block
			}
		}
		pattern := strings.ReplaceAll(filepath.Base(path), "[", "[[]") + undoEnding
		if err := durable.Sweep(filepath.Dir(path), pattern); err != nil {
			return err
		}
		return durable.Save(path+undoEnding, u)
	})
}

// mend puts back the blocks that an unfinished checkpoint left half written, and
// then removes the copy if done is set.
func mend(path string, done bool) error {
	if there, err := durable.Exists(path + undoEnding); !there {
		return err
	}
	return withLock(path, func(file *os.File) error {
		u, err := durable.Load[undo](path+undoEnding, undoFormat)
		if errors.Is(err, fs.ErrNotExist) { // its process has just ended
			return nil
		}
		if err == nil {
			err = u.restore(file)
		}
		if err != nil {
			return fmt.Errorf("mending %s: %w", path, err)
		}
		if done {
			return durable.Remove(path + undoEnding)
		}
		return nil
	})
}

// restore changes only broken blocks, and only under the header that they were copied with.
func (u undo) restore(file *os.File) error {
	header := make([]byte, headerSize)
	if _, err := file.ReadAt(header, 0); err != nil || !bytes.Equal(header, u.Header) {
		return err
	}
	for position, saved := range u.Blocks {
		block := make([]byte, len(saved))
		_, err := file.ReadAt(block, position)
		if err == nil && !isWhole(block) && isWhole(saved) {
			_, err = file.WriteAt(saved, position)
		}
		if err != nil {
			return err
		}
	}
	return file.Sync()
}

// isWhole reports whether a block starts with DuckDB's checksum of the rest.
func isWhole(block []byte) bool {
	const word = 8
	sum := uint64(5381)
	for at := word; at+word <= len(block); at += word {
		sum ^= binary.LittleEndian.Uint64(block[at:]) * 0xbf58476d1ce4e5b9
	}
	return len(block) > word && sum == binary.LittleEndian.Uint64(block)
}
