package snowflake

import (
	"crypto/tls"
	"errors"
	"fmt"
	"slices"

	sf "github.com/snowflakedb/gosnowflake/v2"

	"spile/core/connect"
)

// Numbers of the service's errors.
const (
	noWarehouse = 606
	lockTimeout = 625
	noPrivilege = 3001
)

var (
	// outOfCredit is for a warehouse that a resource monitor has stopped.
	outOfCredit = []int{90064, 90073}
	// lasting lists the classes of SQLSTATE that find fault with a statement or its data.
	lasting = []string{"02", "0A", "22", "23", "42"}
)

// explain implements [sqldest.Link.Explain].
func (a *account) explain(err error) error {
	host := a.address.Host
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("the certificate of %s is not trusted: check the setting account, and whether a proxy stands between: %w", host, err)
	}
	answer, answered := errors.AsType[*sf.SnowflakeError](err)
	switch {
	case !answered, answer.Number == sf.ErrFailedToUploadToStage, slices.Contains(outOfCredit, answer.Number):
	case answer.SQLState == sf.SQLStateConnectionRejected:
		return fmt.Errorf("%w by Snowflake at %s: check account, user, role and the key or token: %w", connect.ErrLogonRefused, host, err)
	case answer.Number == noWarehouse:
		return fmt.Errorf("%w: name a warehouse in the setting warehouse, and grant the role USAGE on it: %w", connect.ErrUnavailable, err)
	case answer.Number == lockTimeout:
		return fmt.Errorf("%w: another publish or statement held its lock for longer than lock_wait: %w", connect.ErrUnavailable, err)
	case answer.Number == noPrivilege:
		return fmt.Errorf("the role lacks a right that Spile needs: %w", err)
	case len(answer.SQLState) >= 2 && slices.Contains(lasting, answer.SQLState[:2]):
		return err
	}
	return fmt.Errorf("%w: Snowflake at %s: %w", connect.ErrUnavailable, host, err)
}
