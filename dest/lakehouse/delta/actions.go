// Package delta reads and writes the log of a Delta table, at reader version 1
// and writer version 2.
package delta

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"strings"
)

// Action is one line of the log, with one field set. Times are Unix milliseconds.
type Action struct {
	CommitInfo *json.RawMessage `json:"commitInfo,omitempty"`
	Protocol   *Protocol        `json:"protocol,omitempty"`
	Metadata   *Metadata        `json:"metaData,omitempty"`
	Txn        *Txn             `json:"txn,omitempty"`
	Remove     *Remove          `json:"remove,omitempty"`
	Add        *Add             `json:"add,omitempty"`
}

// Protocol says what readers and writers of a table must understand.
type Protocol struct {
	MinReaderVersion int      `json:"minReaderVersion"`
	MinWriterVersion int      `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero"`
	WriterFeatures   []string `json:"writerFeatures,omitzero"`
}

// Metadata is a table's schema and properties.
type Metadata struct {
	ID               string            `json:"id"`
	Name             string            `json:"name,omitempty"`
	Description      string            `json:"description,omitempty"`
	Format           Format            `json:"format"`
	SchemaString     string            `json:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns"`
	Configuration    map[string]string `json:"configuration"`
	CreatedTime      int64             `json:"createdTime,omitempty"`
}

// Format is that of the data files.
type Format struct {
	Provider string            `json:"provider"`
	Options  map[string]string `json:"options"`
}

// Txn is how far an application has got with a table.
type Txn struct {
	AppID       string `json:"appId"`
	Version     int64  `json:"version"`
	LastUpdated int64  `json:"lastUpdated,omitempty"`
}

// Add makes a file part of the table.
type Add struct {
	// Path is a URI, mostly relative to the table's folder.
	Path             string            `json:"path"`
	PartitionValues  map[string]string `json:"partitionValues"`
	Size             int64             `json:"size"`
	ModificationTime int64             `json:"modificationTime"`
	DataChange       bool              `json:"dataChange"`
	Stats            string            `json:"stats,omitempty"`
	Tags             map[string]string `json:"tags,omitempty"`
}

// Remove takes a file out of the table. Older versions still need it.
type Remove struct {
	Path              string `json:"path"`
	DeletionTimestamp int64  `json:"deletionTimestamp"`
	DataChange        bool   `json:"dataChange"`
}

// fileName decodes a path. Writers differ in what they escape.
func fileName(uri string) string {
	if name, err := url.PathUnescape(uri); err == nil {
		return name
	}
	return uri
}

// Name returns the file's path in the table's folder, and refuses one outside it.
func (a Add) Name() (string, error) {
	name := fileName(a.Path)
	if u, err := url.Parse(a.Path); (err == nil && u.Scheme != "") || !fs.ValidPath(name) || strings.ContainsRune(name, '\\') {
		return "", fmt.Errorf("%w: its file %s lies outside its folder", ErrUnsupported, a.Path)
	}
	return name, nil
}

func encode(actions []Action) ([]byte, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, action := range actions {
		if err := encoder.Encode(action); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}
