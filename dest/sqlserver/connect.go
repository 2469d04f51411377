package sqlserver

import (
	"cmp"
	"context"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"

	"spile/core/connect"
	"spile/dest/sqldest"
)

// server is how to reach one server.
type server struct {
	values connect.Values
	config msdsn.Config
	// token is set for Entra.
	token func(context.Context) (string, error)
}

// address matches a server as other programs take it: host, instance and port.
var address = regexp.MustCompile(`^(?i:tcp:)?\s*(\[[0-9a-fA-F:.]+\]|\(local\)|[\pL\pN._-]+)(?:\\([\pL\pN_$#-]+))?(?:\s*[,:]\s*(\d{1,5}))?$`)

func newServer(values connect.Values) (*server, error) {
	parts := address.FindStringSubmatch(values["server"])
	if parts == nil { // it may be a connection string with a password, and so is not repeated
		return nil, errors.New(`the setting server must be of the form HOST, HOST,PORT or HOST\INSTANCE`)
	}
	host := strings.Trim(parts[1], "[]")
	if host == "." || host == "(local)" {
		host = "localhost"
	}
	options := url.Values{
		msdsn.Encrypt: {"true"}, msdsn.TrustServerCertificate: {fmt.Sprint(values["encryption"] == unverified)},
		msdsn.AppName: {"Spile"}, msdsn.PacketSize: {"16383"}, msdsn.DisableRetry: {"true"},
	}
	if values["encryption"] == strict {
		options.Set(msdsn.Encrypt, "strict")
	}
	if name := values["certificate_host"]; name != "" {
		options.Set(msdsn.HostNameInCertificate, name)
	}
	dsn := url.URL{Scheme: "sqlserver", Host: net.JoinHostPort(host, cmp.Or(parts[3], "1433")), Path: parts[2], RawQuery: options.Encode()}
	config, err := msdsn.Parse(dsn.String())
	if err != nil {
		return nil, fmt.Errorf("the setting server: %w", err)
	}
	if parts[2] != "" && parts[3] == "" {
		config.Port = 0 // the server's browser service knows the instance's
	}
	s := &server{values: values, config: config}
	switch values["auth"] {
	case password:
		s.config.User, s.config.Password = values["user"], values["password"]
	case windows:
		if runtime.GOOS != "windows" {
			return nil, errors.New(`the sign-in windows works only on Windows: choose password, with the user as DOMAIN\name`)
		}
	default:
		s.token, err = entraToken(values)
	}
	return s, err
}

// connector signs in to Entra if need be, which may take as long as a person does.
func (s *server) connector(ctx context.Context, database string) (*mssql.Connector, error) {
	config := s.config
	config.Database = database
	if path := s.values["ca_file"]; path != "" {
		roots, err := readCertificates(path)
		if err != nil {
			return nil, err
		}
		config.TLSConfig = config.TLSConfig.Clone()
		config.TLSConfig.RootCAs = roots
	}
	if s.token == nil {
		return mssql.NewConnectorConfig(config), nil
	}
	token, err := s.token(ctx)
	if err != nil {
		return nil, err
	}
	return mssql.NewSecurityTokenConnector(config, func(context.Context) (string, error) { return token, nil })
}

// readCertificates takes both forms that Windows exports, PEM and DER.
func readCertificates(path string) (*x509.CertPool, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read ca_file: %w", err)
	}
	roots := x509.NewCertPool()
	if roots.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(content), "\ufeff"))) {
		return roots, nil
	}
	certificate, err := x509.ParseCertificate(content)
	if err != nil {
		return nil, fmt.Errorf("ca_file %s holds no certificate in PEM or DER form", path)
	}
	roots.AddCert(certificate)
	return roots, nil
}

// open connects to a database, or to the login's default one.
func (s *server) open(ctx context.Context, name string) (*database, error) {
	connector, err := s.connector(ctx, name)
	if err != nil {
		return nil, err
	}
	login, cancel := context.WithTimeout(ctx, cmp.Or(s.values.Duration("timeout"), time.Minute))
	defer cancel()
	dialer := &loginDialer{login: login}
	connector.Dialer = dialer
	db := &database{server: s, name: name, pool: sql.OpenDB(connector), link: sqldest.Link{Explain: s.explain}}
	db.link.Conn, err = db.pool.Conn(login)
	dialer.release()
	if err != nil {
		if login.Err() != nil {
			err = errors.New("no answer within the setting timeout")
		}
		return nil, errors.Join(db.link.Failure(ctx, err), db.pool.Close())
	}
	wait := min(s.values.Duration("lock_wait").Milliseconds(), 1<<31-1)
	// The server's "user options" may say otherwise. With implicit transactions, one COMMIT would not be enough.
	if err := db.link.Exec(ctx, fmt.Sprint("SET XACT_ABORT, ANSI_WARNINGS ON; SET NOCOUNT OFF; SET IMPLICIT_TRANSACTIONS OFF; SET LOCK_TIMEOUT ", wait)); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// loginDialer ends a login that takes too long. The driver's own limit would
// hold for every later statement too.
type loginDialer struct {
	login context.Context
	stops []func() bool
}

func (d *loginDialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext(ctx, network, address)
	if err == nil {
		d.stops = append(d.stops, context.AfterFunc(d.login, func() { _ = conn.Close() })) // the login reports the failure
	}
	return conn, err
}

func (d *loginDialer) release() {
	for _, stop := range d.stops {
		stop()
	}
}
