package sqlservertest

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"unicode/utf16"
)

// Types of packet.
const (
	batchPacket     = 1
	replyPacket     = 4
	attentionPacket = 6
	bulkPacket      = 7
	loginPacket     = 16
	preloginPacket  = 18
)

// Types of token.
const (
	columnsToken  = 0x81
	errorToken    = 0xAA
	loginAckToken = 0xAD
	rowToken      = 0xD1
	doneToken     = 0xFD
)

// Flags of doneToken.
const (
	doneError     = 0x02
	doneCount     = 0x10
	doneAttention = 0x20
)

const (
	headerSize = 8
	packetSize = 4096
)

var little = binary.LittleEndian

// readMessage joins packets up to the last one of a message.
func readMessage(wire io.Reader) (kind byte, message []byte, err error) {
	for {
		var header [headerSize]byte
		if _, err := io.ReadFull(wire, header[:]); err != nil {
			return 0, nil, err
		}
		body := make([]byte, max(int(binary.BigEndian.Uint16(header[2:]))-headerSize, 0))
		if _, err := io.ReadFull(wire, body); err != nil {
			return 0, nil, err
		}
		if message = append(message, body...); header[1]&1 != 0 {
			return header[0], message, nil
		}
	}
}

func writeMessage(wire io.Writer, kind byte, message []byte) error {
	var packets []byte
	for last := byte(0); last == 0; {
		n := min(len(message), packetSize-headerSize)
		if n == len(message) {
			last = 1
		}
		packets = append(packets, kind, last, byte((n+headerSize)>>8), byte(n+headerSize), 0, 0, 1, 0)
		packets, message = append(packets, message[:n]...), message[n:]
	}
	_, err := wire.Write(packets)
	return err
}

// tunnel carries TLS. Its handshake travels in packets, and all else bare.
type tunnel struct {
	net.Conn
	unread bytes.Buffer
	bare   bool
}

func (t *tunnel) Read(p []byte) (int, error) {
	if t.unread.Len() == 0 && t.bare {
		return t.Conn.Read(p)
	}
	for t.unread.Len() == 0 {
		_, message, err := readMessage(t.Conn)
		if err != nil {
			return 0, err
		}
		t.unread.Write(message)
	}
	return t.unread.Read(p)
}

func (t *tunnel) Write(p []byte) (int, error) {
	if t.bare {
		return t.Conn.Write(p)
	}
	return len(p), writeMessage(t.Conn, preloginPacket, p)
}

func encodeText(text string) []byte {
	encoded := make([]byte, 0, 2*len(text))
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = little.AppendUint16(encoded, unit)
	}
	return encoded
}

func decodeText(encoded []byte) string {
	units := make([]uint16, len(encoded)/2)
	for i := range units {
		units[i] = little.Uint16(encoded[2*i:])
	}
	return string(utf16.Decode(units))
}

func appendShortText(out []byte, text string) []byte {
	encoded := encodeText(text)
	return append(append(out, byte(len(encoded)/2)), encoded...)
}

func appendToken(out []byte, token byte, body []byte) []byte {
	return append(little.AppendUint16(append(out, token), uint16(len(body))), body...)
}

func appendDone(out []byte, flags uint16, count int64) []byte {
	return little.AppendUint64(append(little.AppendUint16(append(out, doneToken), flags), 0, 0), uint64(count))
}

func appendError(out []byte, number uint32, message string) []byte {
	const state, class = 1, 16
	text := encodeText(message[:min(len(message), 2000)])
	body := append(little.AppendUint16(append(little.AppendUint32(nil, number), state, class), uint16(len(text)/2)), text...)
	return appendToken(out, errorToken, append(body, 0, 0, 1, 0, 0, 0)) // no server or procedure, and line 1
}

func failure(number uint32, message string) []byte {
	return appendDone(appendError(nil, number, message), doneError, 0)
}

// cursor reads a message. Past its end it gives zeros, and is short.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) bytes(n int) []byte {
	if n > len(c.rest) {
		c.rest, c.short = nil, true
		return make([]byte, min(n, 16))
	}
	taken := c.rest[:n:n]
	c.rest = c.rest[n:]
	return taken
}

// number reads an unsigned one of so many bytes.
func (c *cursor) number(size int) uint64 { return unsigned(c.bytes(size)) }

func unsigned(bytes []byte) uint64 {
	var padded [8]byte
	copy(padded[:], bytes)
	return little.Uint64(padded[:])
}
