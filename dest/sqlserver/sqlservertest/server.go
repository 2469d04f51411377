// Package sqlservertest is a stand-in for SQL Server. It speaks TDS over TLS on
// loopback, and knows only the statements that Spile sends.
//
// As on the real server, text ignores letter case unless it has a collation,
// sizes are limited, an index holds on to its columns, and a change of layout is
// part of the transaction. It does not pad text when it compares, limit the
// bytes of a row, check rights, or make readers wait for writers.
package sqlservertest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"spile/core/connect"
	"spile/dest/sqldest/standin"
)

// The only ones who may sign in.
const (
	User     = "spile"
	Password = "pä$$;w'ord@1"
	// ContainedUser has the same password, and is known only in the databases themselves.
	ContainedUser = "contained"
	// Token stands for one from Entra, and so for Azure SQL.
	Token = "entra-token"
)

// Server is a running stand-in.
type Server struct {
	standin.Controls
	engine   *standin.Engine
	listener net.Listener
	tls      *tls.Config
	caFile   string
	logins   atomic.Int64
	clients  sync.Map
	running  sync.WaitGroup
}

// Start starts a server without databases. It puts its certificate into dir.
func Start(dir string) (*Server, error) {
	s := &Server{caFile: filepath.Join(dir, "sqlserver-ca.pem")}
	if err := s.certify(); err != nil {
		return nil, err
	}
	var err error
	if s.engine, err = standin.New(rules); err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, errors.Join(err, s.engine.Close())
	}
	s.Controls = s.engine
	s.running.Go(s.accept)
	return s, nil
}

// Values returns the settings, the password included, of a destination that reaches it.
func (s *Server) Values() connect.Values {
	return connect.Values{
		"server": strings.Replace(s.listener.Addr().String(), ":", ",", 1),
		"user":   User, "password": Password, "ca_file": s.caFile,
	}
}

// Logins counts the attempts to sign in.
func (s *Server) Logins() int { return int(s.logins.Load()) }

// Close stops the server, and reports all that it did not understand.
func (s *Server) Close() error {
	err := s.listener.Close()
	for conn := range s.clients.Range {
		_ = conn.(net.Conn).Close() // its own goroutine may have been quicker
	}
	s.running.Wait()
	return errors.Join(err, s.engine.Close())
}

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.clients.Store(conn, true)
		s.running.Go(func() {
			(&client{server: s, wire: conn}).serve(conn)
			_ = conn.Close() // the client may have gone
			s.clients.Delete(conn)
		})
	}
}

func (s *Server) certify() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"sql.example.com"},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	// Within TDS 7.4, the server goes no higher.
	s.tls = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}, MaxVersion: tls.VersionTLS12}
	return os.WriteFile(s.caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o666)
}
