package snowflaketest

import (
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

type loginData struct {
	Account       string `json:"ACCOUNT_NAME"`
	User          string `json:"LOGIN_NAME"`
	Authenticator string
	Token         string
	Parameters    map[string]any `json:"SESSION_PARAMETERS"`
	Environment   struct {
		Platform  []string
		CoreError string `json:"CORE_LOAD_ERROR"`
	} `json:"CLIENT_ENVIRONMENT"`
}

// checkQuiet refuses a driver that has looked around, or would report on its use.
func (l loginData) checkQuiet() error {
	if !slices.Equal(l.Environment.Platform, []string{"disabled"}) || !strings.Contains(l.Environment.CoreError, "disabled") ||
		l.Parameters["CLIENT_TELEMETRY_ENABLED"] != "false" {
		return fmt.Errorf("the driver's probes, native library or telemetry are on: %+v, %v", l.Environment, l.Parameters)
	}
	return nil
}

// Trust lets the user sign in with a key.
func (s *Server) Trust(key *rsa.PublicKey) error {
	der, err := x509.MarshalPKIXPublicKey(key)
	sum := sha256.Sum256(der)
	s.keys.Store(strings.ToUpper(Account)+"."+User+".SHA256:"+base64.StdEncoding.EncodeToString(sum[:]), key)
	return err
}

func (s *Server) admits(l loginData) bool {
	if !strings.EqualFold(l.Account, Account) {
		return false
	}
	if l.Authenticator == "SNOWFLAKE_JWT" {
		return s.verifies(l.Token)
	}
	return l.Authenticator == "PROGRAMMATIC_ACCESS_TOKEN" && strings.EqualFold(l.User, User) && l.Token == Token
}

// verifies reports whether a trusted key has signed a JSON web token.
func (s *Server) verifies(token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return false
	}
	// What cannot be decoded names no key, or is no signature.
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	var claims struct{ Iss string }
	if json.Unmarshal(payload, &claims) != nil {
		return false
	}
	key, trusted := s.keys.Load(claims.Iss)
	sum := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	return trusted && rsa.VerifyPKCS1v15(key.(*rsa.PublicKey), crypto.SHA256, sum[:], signature) == nil
}
