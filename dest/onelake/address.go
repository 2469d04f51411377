package onelake

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Address is an item in OneLake.
type Address struct {
	// Blob and DFS are the roots of the two APIs, such as https://host.
	Blob, DFS string
	// Workspace and Item are both names, or both GUIDs.
	Workspace, Item string
}

// Kind is a type of item.
type Kind struct {
	// Name is what users call it, and Suffix what follows its name in a path.
	Name, Suffix string
	// Dir is the folder of the item that Spile writes in.
	Dir string
	// Page is what the portal calls such items in its addresses.
	Page string
}

// The items that Spile writes to.
var (
	Lakehouse = Kind{Name: "lakehouse", Suffix: ".Lakehouse", Dir: "Tables", Page: "lakehouses"}
	Mirror    = Kind{Name: "mirrored database", Suffix: ".MountedRelationalDatabase", Dir: "Files/LandingZone", Page: "mirroreddatabases"}
)

var (
	// The first part is onelake, REGION-onelake, or a workspace's private name.
	oneLakeHost = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]*)\.(?:dfs|blob)\.fabric\.microsoft\.com$`)
	portalHosts = []string{"app.fabric.microsoft.com", "app.powerbi.com"}
	guid        = regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
)

// ParseAddress reads an address as Fabric lets users copy it. It accepts only
// OneLake's hosts, so that a token reaches no other. Its errors do not repeat
// the address, which may hold a signature.
func ParseAddress(text string, kind Kind) (Address, error) {
	host, parts, err := splitAddress(strings.Trim(text, " \t\r\n\"'"), kind)
	match := oneLakeHost.FindStringSubmatch(host)
	if err != nil || match == nil || len(parts) < 2 {
		return Address{}, fmt.Errorf("url is not the address of a %s in OneLake, such as https://onelake.dfs.fabric.microsoft.com/WORKSPACE/ITEM/%s",
			kind.Name, kind.Dir)
	}
	workspace, item, rest := parts[0], parts[1], strings.Join(parts[2:], "/")
	if !strings.HasPrefix(strings.ToLower(kind.Dir)+"/", strings.ToLower(rest)+"/") && rest != "" && !strings.EqualFold(rest, "Files") {
		return Address{}, fmt.Errorf("url leads to the folder %s, and that of a %s ends with the item or with %s", rest, kind.Name, kind.Dir)
	}
	if guid.MatchString(workspace) != guid.MatchString(item) {
		return Address{}, errors.New("url has a GUID for only one of workspace and item: OneLake needs two names or two GUIDs")
	}
	if !guid.MatchString(item) && !strings.Contains(item, ".") {
		item += kind.Suffix
	}
	return Address{
		Blob: "https://" + match[1] + ".blob.fabric.microsoft.com", DFS: "https://" + match[1] + ".dfs.fabric.microsoft.com",
		Workspace: workspace, Item: item,
	}, nil
}

// splitAddress returns the host, and the path from the workspace on.
func splitAddress(text string, kind Kind) (host string, parts []string, err error) {
	scheme, rest, _ := strings.Cut(text, "://")
	if scheme = strings.ToLower(scheme); scheme == "abfss" || scheme == "abfs" {
		workspace, after, _ := strings.Cut(rest, "@")
		host, path, _ := strings.Cut(after, "/")
		text = "https://" + host + "/" + workspace + "/" + path
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.User != nil {
		return "", nil, err
	}
	host, parts = strings.TrimSuffix(strings.ToLower(u.Host), ":443"), strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if slices.Contains(portalHosts, host) && len(parts) >= 4 && parts[0] == "groups" && strings.EqualFold(parts[2], kind.Page) {
		return "onelake.dfs.fabric.microsoft.com", []string{parts[1], parts[3]}, nil
	}
	return host, parts, nil
}
