package odata

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/gate"
	"spile/sap/odata/edm"
	"spile/sap/odata/feed"
	"spile/sap/odata/gateway"
	"spile/sap/setup"
)

const acceptJSON = "application/json"

type source struct {
	client *gateway.Client
	values connect.Values
	stop   func() error
	// documents holds each service's *edm.Document by its path.
	documents sync.Map
}

var (
	_ connect.Services      = (*source)(nil)
	_ connect.Subscriptions = (*source)(nil)
)

// Identity implements [connect.Source]. OData has no call that only logs on,
// so it knocks at the catalogs, and takes a refusal of both for an answer.
func (s *source) Identity(ctx context.Context) (connect.Identity, error) {
	for _, root := range []gateway.Link{catalogV2, catalogV4} {
		err := s.send(ctx, gateway.Get(root+"/", acceptJSON))
		if err == nil {
			break
		} else if !gateway.Answered(err) {
			return connect.Identity{}, err
		}
	}
	session, host := s.client.Session(), s.client.Host()
	if s.values["transport"] == setup.InDemo.Value {
		host = setup.InDemo.Value
	}
	return connect.Identity{SystemID: cmp.Or(session.SystemID, host), Client: cmp.Or(s.values["client"], session.Client), User: s.user()}, nil
}

// user names who logs on. A certificate goes by the name of its file.
func (s *source) user() string {
	_, certificate := filepath.Split(s.values["client_certificate"])
	return cmp.Or(s.values["user"], s.values["client_id"], certificate)
}

// send makes a call whose reply does not matter.
func (s *source) send(ctx context.Context, request gateway.Request) error {
	_, err := gateway.Call(ctx, s.client, request, func(reply *gateway.Reply) (int64, error) { return io.Copy(io.Discard, reply) })
	return err
}

// Close implements [connect.Source].
func (s *source) Close() error {
	s.client.Close()
	return s.stop()
}

// noServiceCodes are SAP's errors for a V2 service and a V4 group that are not published.
var noServiceCodes = []string{"/IWFND/MED/170", "/IWBEP/CM_V4_COS/014"}

// noService reports whether SAP says that a path leads to no service.
func noService(err error) bool {
	e, ok := errors.AsType[*gateway.Error](err)
	return ok && (e.Status == http.StatusNotFound || slices.Contains(noServiceCodes, e.Code))
}

func (s *source) document(ctx context.Context, service string) (*edm.Document, error) {
	if known, ok := s.documents.Load(service); ok {
		return known.(*edm.Document), nil
	}
	request := gateway.Get(gateway.Path(service+"/$metadata"), "application/xml")
	document, err := gateway.Call(ctx, s.client, request, func(reply *gateway.Reply) (*edm.Document, error) { return edm.Parse(reply) })
	switch {
	case noService(err):
		return nil, fmt.Errorf("%w: there is no service %s: %w", connect.ErrNoTable, service, err)
	case err != nil:
		return nil, fmt.Errorf("service %s: %w", service, err)
	}
	s.documents.Store(service, document)
	return document, nil
}

// entitySet is a set, and where it is found.
type entitySet struct {
	*edm.Set
	document *edm.Document
	service  string
	// predicate is the key or the parameters that were typed into the path.
	predicate string
}

var setPath = regexp.MustCompile(`^((?:/[^/()?]+)*)/([^/()?]+)(?:\((.+)\)/([^/()?]+))?/?$`)

func (s *source) find(ctx context.Context, path string) (entitySet, error) {
	m := setPath.FindStringSubmatch("/" + strings.TrimPrefix(strings.TrimSpace(path), "/"))
	if m == nil {
		return entitySet{}, fmt.Errorf("%w: %q is not the path of an entity set, such as /sap/opu/odata/sap/SERVICE/Set, without host and options",
			connect.ErrNoTable, path)
	}
	document, err := s.document(ctx, m[1])
	if err != nil {
		return entitySet{}, err
	}
	set, err := document.Set(m[2], m[4])
	if errors.Is(err, edm.ErrNoSet) {
		err = fmt.Errorf("%w: %w", connect.ErrNoTable, err)
	}
	return entitySet{Set: set, document: document, service: m[1], predicate: m[3]}, err
}

func (e entitySet) root() gateway.Link { return gateway.Path(e.service) }

func (e entitySet) path() string {
	if e.predicate != "" {
		return fmt.Sprintf("%s/%s(%s)/%s", e.service, e.Name, e.predicate, e.Navigation)
	}
	return e.service + "/" + e.Name
}

// link returns the address of the rows for the given values of the parameters.
func (e entitySet) link(parameters []data.Value) (gateway.Link, error) {
	link := gateway.Path(e.service + "/" + e.Name)
	switch {
	case e.Navigation == "":
		return link, nil
	case e.predicate != "":
		return link + gateway.Path("("+strings.ReplaceAll(e.predicate, "/", "%2F")+")/"+e.Navigation), nil
	}
	predicate, err := edm.Predicate(e.Parameters, parameters)
	return link.Entity(predicate) + gateway.Path("/"+e.Navigation), err
}

func protocol(v edm.Version) string { return fmt.Sprintf("OData V%d", v) }

func (e entitySet) table() data.Table {
	return data.Table{Name: e.path(), Description: e.Label, Class: protocol(e.Version), TracksChanges: e.TracksChanges}
}

// Describe implements [connect.Source].
func (s *source) Describe(ctx context.Context, path string) (data.Table, error) {
	set, err := s.find(ctx, path)
	if err != nil {
		return data.Table{}, err
	}
	table := set.table()
	table.Columns = edm.Columns(slices.DeleteFunc(slices.Clone(set.Fields), isControl))
	if set.keyHoldsMeasures() {
		for i := range table.Columns {
			table.Columns[i].Key = false
		}
	}
	return table, nil
}

// passing marks a reply that ended too early as worth another try.
func passing(err error) error {
	if errors.Is(err, feed.ErrCutShort) {
		return gate.Passing(err, 0)
	}
	return err
}

var errRepeated = errors.New("SAP's next link leads to a page that was read before, so the rows would never end: the service's paging is at fault")

// The limits of a list, which is held in memory.
const maxListed, maxListPages = 100_000, 10_000

var errLongList = fmt.Errorf("SAP's list has more than %d entries or %d pages", maxListed, maxListPages)

// list reads the named properties of a short set, over all its pages.
func (s *source) list(ctx context.Context, root, link gateway.Link, names ...string) ([][]string, error) {
	paths := make([][]string, len(names))
	for i, name := range names {
		paths[i] = strings.Split(name, "/")
	}
	var all [][]string
	for seen := map[gateway.Link]bool{}; !seen[link]; {
		seen[link] = true
		var links feed.Links
		rows, err := gateway.Call(ctx, s.client, gateway.Get(link, acceptJSON), func(reply *gateway.Reply) ([][]string, error) {
			reader := feed.New(reply, reply.Header("Content-Type"), feed.NewShape(paths))
			rows, err := readTexts(reader)
			links = reader.Links()
			return rows, passing(err)
		})
		if all = append(all, rows...); len(all) > maxListed || len(seen) > maxListPages {
			return nil, errLongList
		} else if err != nil || links.Next == "" {
			return all, err
		}
		link = link.Follow(root, links.Next)
	}
	return nil, errRepeated
}

func readTexts(reader feed.Reader) ([][]string, error) {
	var rows [][]string
	for len(rows) <= maxListed {
		if more, err := reader.More(); !more {
			return rows, err
		}
		entry, err := reader.Read()
		if err != nil {
			return nil, err
		}
		row := make([]string, len(entry.Cells))
		for i, cell := range entry.Cells {
			row[i] = string(cell.Text)
		}
		rows = append(rows, row)
	}
	return nil, errLongList
}
