// Package saplogon reads the systems that SAP Logon knows from its file SAPUILandscape.xml.
package saplogon

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spile/core/connect"
)

// Directory offers SAP Logon's systems, with the settings of transport sdk.
var Directory = &connect.Directory{Name: "SAP Logon", Find: find, Read: read}

const (
	maxBytes = 32 << 20
	maxFiles = 100
	// globalFile holds the message servers and routers of SAP GUI for Windows.
	globalFile = "SAPUILandscapeGlobal.xml"
)

// find knows the places of SAP GUI for Windows, and of SAP GUI for Java elsewhere.
func find() (string, error) {
	if path := os.Getenv("SAPLOGON_LSXML_FILE"); path != "" {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(home, ".SAPGUI", "SAPGUILandscape.xml")
	switch runtime.GOOS {
	case "windows":
		path = filepath.Join(os.Getenv("APPDATA"), "SAP", "Common", "SAPUILandscape.xml")
	case "darwin":
		path = filepath.Join(home, "Library", "Preferences", "SAP", "SAPGUILandscape.xml")
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("SAP Logon's list of systems is not at %s: name the file, which SAP Logon shows under Options", path)
	}
	return path, nil
}

// landscape leaves out the memos, in which people keep passwords.
type landscape struct {
	XMLName  xml.Name        `xml:"Landscape"`
	Includes []include       `xml:"Includes>Include"`
	Services []service       `xml:"Services>Service"`
	Servers  []messageServer `xml:"Messageservers>Messageserver"`
	Routers  []router        `xml:"Routers>Router"`
}

type include struct {
	URL string `xml:"url,attr"`
}

// reader joins a file and those that it includes, whose entries may refer to each other.
type reader struct {
	landscape
	files    []string
	warnings []string
	// incomplete is set once an included file could not be read.
	incomplete bool
}

func read(path string) (connect.Listing, error) {
	var r reader
	if err := r.add(path); err != nil {
		return connect.Listing{}, err
	}
	if r.incomplete {
		r.addCopies(filepath.Join(filepath.Dir(r.files[0]), "..", "LogonServerConfigCache"))
	}
	systems := r.systems()
	return connect.Listing{Systems: systems, Warnings: r.warnings}, nil
}

func (r *reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *reader) add(path string) error {
	path, err := filepath.Abs(path)
	switch {
	case err != nil, slices.Contains(r.files, path):
		return err
	case len(r.files) == maxFiles:
		return fmt.Errorf("more than %d files include each other", maxFiles)
	}
	r.files = append(r.files, path)
	l, err := parse(path)
	if err != nil {
		return err
	}
	r.Services, r.Servers, r.Routers = append(r.Services, l.Services...), append(r.Servers, l.Servers...), append(r.Routers, l.Routers...)
	for _, i := range l.Includes {
		if err := r.include(i, filepath.Dir(path)); err != nil {
			r.incomplete = true
			r.warn("an included file is not read: %v", err)
		}
	}
	return nil
}

// include also looks in the including file's folder, since SAP Logon names the file
// beside its own by a full path, which is wrong once both are copied.
func (r *reader) include(i include, folder string) error {
	path, err := i.path(folder)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil && strings.EqualFold(filepath.Base(path), globalFile) {
		path = filepath.Join(folder, filepath.Base(path))
	}
	return r.add(path)
}

// addCopies reads the copies that SAP Logon keeps of a company's central files.
func (r *reader) addCopies(folder string) {
	copies, _ := fs.Glob(os.DirFS(folder), "*.xml") // which fails only for a bad pattern
	for _, name := range copies {
		path := filepath.Join(folder, name)
		if err := r.add(path); err != nil {
			r.warn("SAP Logon's copy of a central file is not read: %v", err)
		} else {
			r.warn("SAP Logon's copy of a central file is read, which may be out of date: %s", path)
		}
	}
}

var (
	webAddress = regexp.MustCompile(`(?i)^(https?://)(?:[^/]*@)?([^?]*)`)
	drive      = regexp.MustCompile(`^/*([A-Za-z]:/.*)`)
)

// path takes the addresses that SAP Logon and administrators write, which are often no valid URLs.
func (i include) path(folder string) (string, error) {
	address := strings.ReplaceAll(strings.TrimSpace(i.URL), `\`, "/")
	if web := webAddress.FindStringSubmatch(address); web != nil {
		return "", fmt.Errorf("%s is not fetched: save it with your browser, and import that file", web[1]+web[2])
	}
	if strings.HasPrefix(strings.ToLower(address), "file:") {
		address = address[len("file:"):]
		if plain, err := url.PathUnescape(address); err == nil {
			address = plain
		}
	}
	if local := drive.FindStringSubmatch(address); local != nil {
		return filepath.FromSlash(local[1]), nil
	}
	if !strings.HasPrefix(address, "/") {
		return filepath.Join(folder, address), nil
	}
	// What is left is /folder/file, or //server/share/file.
	if strings.HasPrefix(address, "///") {
		address = address[2:]
	}
	return filepath.FromSlash(address), nil
}

func parse(path string) (l landscape, err error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return l, err
	case !info.Mode().IsRegular():
		return l, fmt.Errorf("%s is not a file", path)
	case info.Size() > maxBytes:
		return l, fmt.Errorf("%s is larger than %d MB", path, maxBytes>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return l, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return l, err
	}
	decoder, marked := xml.NewDecoder(bytes.NewReader(text)), !bytes.Equal(text, content)
	decoder.CharsetReader = func(charset string, input io.Reader) (io.Reader, error) {
		if !marked && slices.Contains([]string{"iso-8859-1", "windows-1252"}, strings.ToLower(charset)) {
			return charmap.Windows1252.NewDecoder().Reader(input), nil
		}
		return input, nil
	}
	if err := decoder.Decode(&l); err != nil {
		// The parser's message could quote a memo.
		where := ""
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			where = fmt.Sprintf(", or is damaged at line %d", syntax.Line)
		}
		return l, fmt.Errorf("%s is not a list of systems such as SAPUILandscape.xml%s", path, where)
	}
	return l, nil
}
