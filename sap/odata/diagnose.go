package odata

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"

	"spile/core/connect"
	"spile/sap/odata/gateway"
)

var _ connect.Diagnostics = (*source)(nil)

// Diagnose implements [connect.Diagnostics]. It reads no rows, since that can start an extraction in SAP.
func (s *source) Diagnose(ctx context.Context, needs connect.Needs) (d connect.Diagnosis, err error) {
	if d.Identity, err = s.Identity(ctx); err != nil {
		return d, err
	}
	switch services, err := s.Services(ctx, "", math.MaxInt); {
	case gateway.Answered(err):
		d.Missing = append(d.Missing, connect.Authorization{
			Object: "S_SERVICE", Values: "the service " + string(catalogV2), Without: "services cannot be searched, and their paths must be typed",
		})
	case err != nil:
		return d, err
	default:
		d.Facts = append(d.Facts, connect.Fact{Label: "Services in the catalogs", Value: fmt.Sprint(len(services))})
	}
	for _, path := range needs.Tables {
		if err := s.try(ctx, path, &d); err != nil {
			return d, err
		}
	}
	if len(needs.Tables) > 0 {
		d.Notes = append(d.Notes, "What a service checks for its rows shows only when they are read.")
	}
	return d, nil
}

func (s *source) try(ctx context.Context, path string, d *connect.Diagnosis) error {
	switch _, err := s.find(ctx, path); {
	case errors.Is(err, connect.ErrNoTable):
		d.Notes = append(d.Notes, fmt.Sprintf("The system has no entity set %s.", path))
	case gateway.Answered(err, http.StatusForbidden):
		d.Missing = append(d.Missing, connect.Authorization{
			Object: "S_SERVICE", Values: "the service of " + path + " (S_START for OData V4)", Without: "a Package cannot read it", Required: true,
		})
	case gateway.Answered(err):
		d.Notes = append(d.Notes, fmt.Sprintf("%s could not be checked: %v", path, err))
	default:
		return err
	}
	return nil
}
