package delta

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"spile/core/data"
	"spile/core/duck"
)

// NewProtocol is that of the tables that Spile makes. Every engine of Fabric reads it.
var NewProtocol = Protocol{MinReaderVersion: 1, MinWriterVersion: 2}

// NewMetadata returns that of a new table, without its schema.
func NewMetadata(created int64) Metadata {
	return Metadata{ID: uuid.NewString(), Format: Format{Provider: "parquet"}, CreatedTime: created}.filled()
}

// filled replaces what would be written as null, which readers refuse.
func (m Metadata) filled() Metadata {
	if m.Format.Options == nil {
		m.Format.Options = map[string]string{}
	}
	if m.Configuration == nil {
		m.Configuration = map[string]string{}
	}
	m.PartitionColumns = append([]string{}, m.PartitionColumns...)
	return m
}

type schema struct {
	Type   string  `json:"type"`
	Fields []field `json:"fields"`
}

type field struct {
	Name string `json:"name"`
	// Type is a string, or an object for a nested type.
	Type     json.RawMessage            `json:"type"`
	Nullable bool                       `json:"nullable"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// Type returns Delta's name for the type of a column that is no time of day.
func Type(c data.Column) string {
	switch name := strings.ToLower(duck.Type(c)); name {
	case "varchar":
		return "string"
	case "bigint":
		return "long"
	case "blob":
		return "binary"
	default:
		return name
	}
}

// SchemaString spells columns, with their descriptions as comments.
func SchemaString(columns data.Schema) (string, error) {
	fields := make([]field, len(columns))
	for i, c := range columns {
		fields[i] = field{Name: c.Name, Type: json.RawMessage(strconv.Quote(Type(c))), Nullable: true, Metadata: map[string]json.RawMessage{}}
		if c.Description != "" {
			comment, err := json.Marshal(c.Description)
			if err != nil {
				return "", err
			}
			fields[i].Metadata["comment"] = comment
		}
	}
	spelt, err := json.Marshal(schema{"struct", fields})
	return string(spelt), err
}

func (m Metadata) fields() ([]field, error) {
	var parsed schema
	if err := json.Unmarshal([]byte(m.SchemaString), &parsed); err != nil {
		return nil, fmt.Errorf("%w: the schema: %w", ErrDamaged, err)
	}
	return parsed.Fields, nil
}

// Types returns the type of each column, by its name.
func (m Metadata) Types() (map[string]string, error) {
	fields, err := m.fields()
	types := map[string]string{}
	for _, f := range fields {
		types[f.Name] = strings.ReplaceAll(strings.Trim(string(f.Type), `"`), " ", "")
	}
	return types, err
}

// CheckReadable refuses a table whose rows are more than those of its files.
func (s *Snapshot) CheckReadable() error {
	switch mapping := s.Metadata.Configuration["delta.columnMapping.mode"]; {
	case mapping != "" && mapping != "none":
		return fmt.Errorf("%w: it has column mapping", ErrUnsupported)
	case s.Protocol.MinReaderVersion > NewProtocol.MinReaderVersion:
		return needs("reader", s.Protocol.MinReaderVersion, s.Protocol.ReaderFeatures)
	case len(s.Metadata.PartitionColumns) > 0:
		return fmt.Errorf("%w: it is partitioned", ErrUnsupported)
	}
	return nil
}

// featuresVersion is the writer version at which a table lists its features.
const featuresVersion = 7

// CheckWritable refuses a table with a rule that Spile would not keep.
func (s *Snapshot) CheckWritable() error {
	if err := s.CheckReadable(); err != nil || s.Version < 0 {
		return err
	}
	unknown := slices.DeleteFunc(slices.Clone(s.Protocol.WriterFeatures), func(f string) bool { return f == "appendOnly" || f == "invariants" })
	if version := s.Protocol.MinWriterVersion; len(unknown) > 0 || (version > NewProtocol.MinWriterVersion && version != featuresVersion) {
		return needs("writer", version, unknown)
	}
	if strings.EqualFold(s.Metadata.Configuration["delta.appendOnly"], "true") {
		return fmt.Errorf("%w: it has the property delta.appendOnly", ErrUnsupported)
	}
	fields, err := s.Metadata.fields()
	for _, f := range fields {
		if !f.Nullable || f.Metadata["delta.invariants"] != nil {
			return fmt.Errorf("%w: its column %s has a constraint", ErrUnsupported, f.Name)
		}
	}
	return err
}

func needs(role string, version int, features []string) error {
	if len(features) > 0 {
		return fmt.Errorf("%w: it needs a %s of version %d with %s", ErrUnsupported, role, version, strings.Join(features, ", "))
	}
	return fmt.Errorf("%w: it needs a %s of version %d", ErrUnsupported, role, version)
}
