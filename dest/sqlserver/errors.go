package sqlserver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"

	"spile/core/connect"
)

// Numbers of the server's errors.
const (
	databaseExists = 1801
	databaseInUse  = 3702
	lockTimeout    = 1222
	// lockNotGot is Spile's own, for the lock that its publishes share.
	lockNotGot = 51222
)

var (
	// cannotOpen is for a database that is missing or barred: Azure SQL answers
	// with the first, and SQL Server with the second.
	cannotOpen = []int32{4060, 4063}

	refusals = []int32{18452, 18456, 18470, 18486, 18487, 18488, 40615}
	denials  = []int32{229, 262, 1088, 2760, 3701, 15151, 15247}
	passing  = []int32{
		596, 6005, 17142, 17809, 18401, // the server is stopping, paused, full or starting
		701, 802, 1101, 1105, 1204, 8645, 8651, 9002, 40544, // memory, disk or log is full
		921, 922, 927, 942, 976, 983, 1807, databaseInUse, 4221, // the database is busy or offline
		1205,                                                          // deadlock
		10928, 10929, 40143, 40197, 40501, 40613, 49918, 49919, 49920, // Azure
	}
)

// is reports whether the server answered with one of the errors.
func is(err error, numbers ...int32) bool {
	answer, ok := errors.AsType[mssql.Error](err)
	return ok && slices.ContainsFunc(append(answer.All, answer), func(e mssql.Error) bool { return slices.Contains(numbers, e.Number) })
}

// explain implements [sqldest.Link.Explain].
func (s *server) explain(err error) error {
	name := s.values["server"]
	answer, answered := errors.AsType[mssql.Error](err)
	switch {
	case is(err, cannotOpen...):
		return fmt.Errorf("the database is missing, or the login has no user in it: %w", err)
	case is(err, lockTimeout, lockNotGot):
		return fmt.Errorf("%w: another publish or query held its lock for longer than lock_wait: %w", connect.ErrUnavailable, err)
	case is(err, passing...):
		return fmt.Errorf("%w: %w", connect.ErrUnavailable, err)
	case is(err, refusals...):
		return fmt.Errorf("%w by SQL Server %s: check the sign-in's settings and its secret: %w", connect.ErrLogonRefused, name, err)
	case is(err, denials...):
		return fmt.Errorf("the login lacks a right that Spile needs: %w", err)
	case is(err, 511):
		return fmt.Errorf("a row is larger than the %d bytes that SQL Server allows: select fewer fields: %w", maxRow, err)
	case is(err, 5074):
		return fmt.Errorf("a column must change, and an index or constraint of yours depends on it: drop that and run again: %w", err)
	case answered && answer.Class < 20: // from 20 on, the connection has ended
		return err
	case strings.Contains(err.Error(), "x509:"): // the driver passes on only the words
		return fmt.Errorf("the certificate of %s is not trusted: name it or its issuer in ca_file, or the name in it in certificate_host: %w", name, err)
	case strings.Contains(err.Error(), "does not support encryption"):
		return fmt.Errorf("%s does not offer encryption, without which Spile does not connect", name)
	}
	return fmt.Errorf("%w: SQL Server %s: %w", connect.ErrUnavailable, name, err)
}
