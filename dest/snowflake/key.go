package snowflake

import (
	"bytes"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"

	"github.com/youmark/pkcs8"
)

// minKeyBits is the shortest key that Snowflake takes.
const minKeyBits = 2048

// readKey returns the private key in a PEM file.
func readKey(path, passphrase string) (*rsa.PrivateKey, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read key_file: %w", err)
	}
	key, err := parseKey(bytes.TrimPrefix(content, []byte("\ufeff")), passphrase)
	if err == nil && key.N.BitLen() < minKeyBits {
		err = fmt.Errorf("has %d bits, and Snowflake needs %d or more", key.N.BitLen(), minKeyBits)
	}
	if err != nil {
		return nil, fmt.Errorf("the key in %s %w", path, err)
	}
	return key, nil
}

func parseKey(content []byte, passphrase string) (key *rsa.PrivateKey, err error) {
	block, _ := pem.Decode(content)
	encrypted := block != nil && block.Type == "ENCRYPTED PRIVATE KEY"
	switch {
	case block == nil:
		return nil, errors.New("is not in PEM form, which begins with -----BEGIN")
	case encrypted && passphrase == "":
		return nil, errors.New("is encrypted: set key_encrypted and store its passphrase")
	case encrypted:
		if key, err = pkcs8.ParsePKCS8PrivateKeyRSA(block.Bytes, []byte(passphrase)); err != nil {
			return nil, fmt.Errorf("cannot be opened with this passphrase: %w", err)
		}
		return key, nil
	case len(block.Headers) > 0:
		return nil, errors.New("is encrypted in an old way: convert it with openssl pkcs8 -topk8 -v2 aes256")
	case passphrase != "":
		return nil, errors.New("has no passphrase: turn key_encrypted off")
	case block.Type == "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	case block.Type == "PRIVATE KEY":
		key, err = pkcs8.ParsePKCS8PrivateKeyRSA(block.Bytes)
	default:
		return nil, fmt.Errorf("is a %s, and Spile needs the PRIVATE KEY", block.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("is not an RSA key: %w", err)
	}
	return key, nil
}
