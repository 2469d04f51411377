package sqlservertest

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"spile/dest/desttest"
	"spile/dest/sqldest/standin"
)

// client is one connection.
type client struct {
	server  *Server
	wire    io.ReadWriter
	session *standin.Session
	// bulk is the table that the last statement announced rows for.
	bulk *standin.Table
}

// serve returns once the connection is of no more use.
func (c *client) serve(conn net.Conn) {
	if c.greet(conn) != nil || c.login() != nil {
		return
	}
	defer c.session.End()
	for {
		kind, message, err := readMessage(c.wire)
		if err != nil {
			return
		}
		if reply := c.answer(kind, message); reply == nil || writeMessage(c.wire, replyPacket, reply) != nil {
			return
		}
	}
}

// greet demands encryption, which comes first of all if the client is strict.
func (c *client) greet(conn net.Conn) error {
	const tlsHandshake, encryptionRequired = 0x16, 3
	first := make([]byte, 1)
	if _, err := io.ReadFull(conn, first); err != nil {
		return err
	}
	carrier := &tunnel{Conn: conn, bare: true}
	carrier.unread.Write(first)
	secure := tls.Server(carrier, c.server.tls)
	if c.wire = carrier; first[0] == tlsHandshake {
		c.wire = secure
	}
	if _, _, err := readMessage(c.wire); err != nil {
		return err
	}
	// The options are the version and the encryption, each with offset and length.
	options := []byte{0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xff, 16, 0, 0, 0, 0, 0, encryptionRequired}
	if err := writeMessage(c.wire, replyPacket, options); err != nil {
		return err
	}
	c.wire, carrier.bare = secure, first[0] == tlsHandshake
	err := secure.Handshake()
	carrier.bare = true
	return err
}

func (c *client) login() error {
	kind, message, err := readMessage(c.wire)
	if err != nil || kind != loginPacket {
		return errors.Join(err, errors.New("no login"))
	}
	c.server.logins.Add(1)
	field := func(at int) []byte { return message[little.Uint16(message[at:]):][:2*little.Uint16(message[at+2:])] }
	user, password, database := decodeText(field(40)), field(44), decodeText(field(68))
	for i, b := range password {
		b ^= 0xA5
		password[i] = b<<4 | b>>4
	}
	byToken := user == "" && strings.Contains(string(message), string(encodeText(Token)))
	refusal := failure(18456, fmt.Sprintf("Login failed for user '%s'.", user))
	known := user == User || (user == ContainedUser && database != "" && database != "master")
	if !byToken && (!known || decodeText(password) != Password) {
		return errors.Join(errors.New("refused"), writeMessage(c.wire, replyPacket, refusal))
	}
	if database == "master" {
		database = ""
	}
	ack := append(appendShortText([]byte{1, 0x74, 0, 0, 4}, "Stand-in"), 16, 0, 0, 0)
	if c.session, err = c.server.engine.NewSession(database); err != nil {
		// Azure SQL refuses the login. SQL Server does so only for a client that
		// insists on its database, and lets others in with an error.
		const optionFlags, insists = 24, 0x40
		reply := append(appendError(nil, 4060, fmt.Sprintf("Cannot open database %q requested by the login.", database)), refusal...)
		if !byToken && message[optionFlags]&insists == 0 {
			reply = appendError(nil, 4063, fmt.Sprintf("Cannot open database %q. Using the user default database instead.", database))
			reply = appendDone(appendToken(reply, loginAckToken, ack), 0, 0)
		}
		return errors.Join(err, writeMessage(c.wire, replyPacket, reply))
	}
	// If this fails, so does the next read.
	_ = writeMessage(c.wire, replyPacket, appendDone(appendToken(nil, loginAckToken, ack), 0, 0))
	return nil
}

var errorNumbers = map[standin.Problem]uint32{
	0: 8114, standin.Syntax: 102, standin.Missing: 208, standin.Exists: 2714, standin.DatabaseExists: 1801,
	standin.InUse: 3702, standin.Locked: 1222, standin.TooLong: 2628, standin.Depended: 5074, standin.Ended: 596,
}

// answer returns nil to break the connection.
func (c *client) answer(kind byte, message []byte) []byte {
	var statement string
	switch kind {
	case attentionPacket:
		return appendDone(nil, doneAttention, 0)
	case batchPacket:
		statement = decodeText(message[little.Uint32(message):]) // after the headers
	case bulkPacket:
	default:
		c.server.engine.Complain(fmt.Errorf("the stand-in does not know packets of type %d", kind))
		return nil
	}
	fault := c.server.engine.Receive(statement)
	if fault == desttest.Refused {
		return failure(40501, "The service is currently busy.")
	}
	result, err := c.run(statement, message)
	switch {
	case fault == desttest.ReplyLost:
		return nil
	case err != nil:
		return failure(errorNumbers[standin.ProblemOf(err)], err.Error())
	case result.Changed != nil:
		return appendDone(nil, doneCount, *result.Changed)
	case len(result.Columns) == 0:
		return appendDone(nil, 0, 0)
	}
	return appendDone(encodeRows(result), doneCount, int64(len(result.Rows)))
}

func (c *client) run(statement string, message []byte) (standin.Result, error) {
	table := c.bulk
	if c.bulk = nil; statement == "" {
		return c.load(table, message)
	}
	result, err := c.session.Run(statement)
	if err == nil && strings.HasPrefix(statement, "INSERT BULK") {
		c.bulk = result.Rows[0][0].(*standin.Table)
	}
	return result, err
}

func (c *client) load(table *standin.Table, message []byte) (standin.Result, error) {
	if table == nil {
		return standin.Result{}, errors.New("bulk data came without INSERT BULK")
	}
	rows, err := decodeRows(table, message)
	if err != nil {
		return standin.Result{}, err
	}
	return standin.Result{Changed: new(int64(len(rows)))}, c.session.Do(func() error { return c.session.Append(table, rows) })
}
