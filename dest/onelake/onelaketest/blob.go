package onelaketest

import (
	"encoding/xml"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

func (s *Server) blob(r *http.Request) reply {
	query := r.URL.Query()
	if r.Method == http.MethodGet && query.Get("restype") == "container" && query.Get("comp") == "list" && query.Get("delimiter") == "/" {
		return s.list(query.Get("prefix"), query.Get("marker"))
	}
	local, ok := s.local(r.URL.Path)
	if !ok {
		return refuse(http.StatusNotFound, "ArtifactNotFound")
	}
	info, err := os.Stat(local)
	exists := err == nil
	switch {
	case exists && info.IsDir():
		return s.unexpected(r)
	case r.Method == http.MethodPut:
		return s.put(r, local, exists)
	case len(query) > 0, r.Method != http.MethodGet && r.Method != http.MethodDelete:
		return s.unexpected(r)
	case !exists:
		return refuse(http.StatusNotFound, "BlobNotFound")
	case r.Method == http.MethodDelete:
		return s.done(http.StatusAccepted, os.Remove(local))
	}
	content, err := os.ReadFile(local)
	if err != nil {
		return s.failed(err)
	}
	return reply{status: http.StatusOK, body: content}
}

func (s *Server) done(status int, err error) reply {
	if err != nil {
		return s.failed(err)
	}
	return reply{status: status}
}

func (s *Server) put(r *http.Request, local string, exists bool) reply {
	content, err := io.ReadAll(r.Body)
	if err != nil {
		return refuse(http.StatusBadRequest, "InvalidInput")
	}
	switch comp := r.URL.Query().Get("comp"); {
	case comp == "block" && exists:
		return refuse(http.StatusConflict, "BlobOperationNotSupported")
	case comp == "block":
		s.blocks[local+r.URL.Query().Get("blockid")] = content
		return reply{status: http.StatusCreated}
	case exists && r.Header.Get("If-None-Match") == "*":
		return refuse(http.StatusConflict, "BlobAlreadyExists")
	case comp == "blocklist":
		if content = s.join(local, content); content == nil {
			return refuse(http.StatusBadRequest, "InvalidBlockList")
		}
	case comp != "" || r.Header.Get("x-ms-blob-type") != "BlockBlob":
		return s.unexpected(r)
	}
	if err := os.MkdirAll(filepath.Dir(local), 0o777); err != nil {
		return s.failed(err)
	}
	return s.done(http.StatusCreated, os.WriteFile(local, content, 0o666))
}

// join returns nil if the list names a block that was not staged.
func (s *Server) join(local string, list []byte) (content []byte) {
	var ids struct{ Latest []string }
	if xml.Unmarshal(list, &ids) != nil {
		return nil
	}
	for _, id := range ids.Latest {
		block, ok := s.blocks[local+id]
		if !ok {
			return nil
		}
		content = append(content, block...)
		delete(s.blocks, local+id)
	}
	return content
}

type listed struct {
	Name     string
	Modified string `xml:"Properties>Last-Modified,omitempty"`
}

// pageSize is far below OneLake's, so that tests meet a second page.
const pageSize = 20

func (s *Server) list(prefix, marker string) reply {
	within, ok := strings.CutPrefix(prefix, Item+"/")
	if !ok {
		return refuse(http.StatusNotFound, "ArtifactNotFound")
	}
	var page struct {
		XMLName    xml.Name                `xml:"EnumerationResults"`
		Files      []listed                `xml:"Blobs>Blob"`
		Folders    []struct{ Name string } `xml:"Blobs>BlobPrefix"`
		NextMarker string
	}
	entries, _ := os.ReadDir(filepath.Join(s.Dir, within)) // a prefix need not exist
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil, entry.Name() < marker, page.NextMarker != "":
		case len(page.Files)+len(page.Folders) == pageSize:
			page.NextMarker = entry.Name()
		case entry.IsDir():
			page.Folders = append(page.Folders, struct{ Name string }{prefix + entry.Name() + "/"})
		default:
			page.Files = append(page.Files, listed{prefix + entry.Name(), info.ModTime().UTC().Format(http.TimeFormat)})
		}
	}
	body, err := xml.Marshal(page)
	if err != nil {
		return s.failed(err)
	}
	return reply{status: http.StatusOK, body: body}
}
