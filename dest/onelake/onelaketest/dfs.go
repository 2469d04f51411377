package onelaketest

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *Server) dfs(r *http.Request) reply {
	local, ok := s.local(r.URL.Path)
	switch recursive := r.URL.Query().Get("recursive"); {
	case !ok:
		return s.unexpected(r)
	case r.Method == http.MethodPut && r.URL.RawQuery == "" && r.ContentLength == 0:
		return s.rename(r, local)
	case r.Method != http.MethodDelete, recursive != "true" && recursive != "false":
		return s.unexpected(r)
	case !exists(local):
		return refuse(http.StatusNotFound, "PathNotFound")
	case recursive == "true":
		return s.done(http.StatusOK, os.RemoveAll(local))
	case os.Remove(local) != nil:
		return refuse(http.StatusConflict, "DirectoryNotEmpty")
	}
	return reply{status: http.StatusOK}
}

func (s *Server) rename(r *http.Request, local string) reply {
	header := r.Header.Get("x-ms-rename-source")
	path, err := url.PathUnescape(header)
	source, ok := s.local(path)
	switch {
	case err != nil, !ok, strings.ContainsFunc(header, func(r rune) bool { return r <= ' ' || r > '~' }):
		return s.unexpected(r)
	case !exists(source):
		return refuse(http.StatusNotFound, "SourcePathNotFound")
	case !exists(filepath.Dir(local)):
		return refuse(http.StatusNotFound, "RenameDestinationParentPathNotFound")
	case exists(local) && r.Header.Get("If-None-Match") == "*":
		return refuse(http.StatusConflict, "PathAlreadyExists")
	}
	return s.done(http.StatusCreated, os.Rename(source, local))
}
