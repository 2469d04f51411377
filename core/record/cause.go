package record

import (
	"errors"

	"spile/core/connect"
)

// Cause says what kind of failure an error was. It is empty for one that will
// come again until someone mends it.
type Cause string

// The causes.
const (
	Passing            Cause = "passing"             // the same run may succeed later
	SystemRefused      Cause = "system-refused"      // SAP refused the logon
	DestinationRefused Cause = "destination-refused" // the destination refused the logon
	NotStarted         Cause = "not-started"         // of a run that was due and could not begin
)

// CauseOf returns the cause of a system's or group's error.
func CauseOf(err error) Cause {
	_, atDestination := errors.AsType[destinationError](err)
	switch refused := errors.Is(err, connect.ErrLogonRefused); {
	case refused && atDestination:
		return DestinationRefused
	case refused:
		return SystemRefused
	case errors.Is(err, connect.ErrPassing), errors.Is(err, connect.ErrUnreachable), errors.Is(err, connect.ErrUnavailable):
		return Passing
	}
	return ""
}

// AtDestination marks an error, which may be nil, as the destination's for
// [CauseOf]. It keeps the message.
func AtDestination(err error) error {
	if err == nil {
		return nil
	}
	return destinationError{err}
}

type destinationError struct{ error }

func (e destinationError) Unwrap() error { return e.error }
