package reports

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"spile/sap/gate"
	"spile/sap/rfc"
)

// The modules of XBP, SAP's interface for background jobs.
const (
	xmiLogon   = "BAPI_XMI_LOGON"
	xmiLogoff  = "BAPI_XMI_LOGOFF"
	xbpScreen  = "BAPI_XBP_READ_SELSCREEN"
	xbpOpen    = "BAPI_XBP_JOB_OPEN"
	xbpAddStep = "BAPI_XBP_JOB_ADD_ABAP_STEP"
	xbpStart   = "BAPI_XBP_JOB_START_ASAP"
	xbpSpool   = "BAPI_XBP_JOB_SPOOLLIST_READ"
	xbpLog     = "BAPI_XBP_JOB_JOBLOG_READ"
	xbpAbort   = "BAPI_XBP_JOB_ABORT"
	xbpDelete  = "BAPI_XBP_JOB_DELETE"
)

// product is the name under which Spile logs on to XBP, and appears in its log.
const product = "SPILE"

// refusal is an error that a BAPI has put in RETURN.
type refusal struct{ module, message, text string }

func (r *refusal) Error() string { return fmt.Sprintf("%s: %s (%s)", r.module, r.text, r.message) }

func refused(err error) bool {
	_, ok := errors.AsType[*refusal](err)
	return ok
}

// xbp is a session that is logged on to XBP.
type xbp struct{ session rfc.Transport }

// withXBP holds a session, and so a slot, while work runs. It repeats nothing.
func withXBP(ctx context.Context, client *rfc.Client, work func(xbp) error) error {
	return client.Hold(ctx, func(session rfc.Transport) error {
		x := xbp{session}
		logon := rfc.Record{"EXTCOMPANY": product, "EXTPRODUCT": product, "INTERFACE": "XBP", "VERSION": "3.0"}
		if _, err := x.bapi(ctx, rfc.Request{Module: xmiLogon, Params: logon}); refused(err) {
			return fmt.Errorf("%w; the SAP user needs S_XMI_PROD for the company and product %s and the interface XBP", err, product)
		} else if err != nil {
			return err
		}
		err := work(x)
		if err == nil || refused(err) {
			// Closing the session logs off too, so a failure here must not undo the work.
			_, _ = x.bapi(ctx, rfc.Request{Module: xmiLogoff, Params: rfc.Record{"INTERFACE": "XBP"}})
		}
		return err
	})
}

// readXBP makes a call that changes nothing, in a new session after each passing fault.
func (r *Runner) readXBP(ctx context.Context, request rfc.Request) (*rfc.Reply, error) {
	if _, err := r.client.LogOn(ctx); err != nil {
		return nil, err
	}
	return gate.Patiently(ctx, r.client.Retry(), func() (reply *rfc.Reply, err error) {
		err = withXBP(ctx, r.client, func(x xbp) (err error) {
			reply, err = x.call(ctx, request)
			return err
		})
		return reply, err
	})
}

func (x xbp) call(ctx context.Context, request rfc.Request) (*rfc.Reply, error) {
	request.Params = maps.Clone(request.Params)
	request.Params["EXTERNAL_USER_NAME"] = product
	return x.bapi(ctx, request)
}

func (x xbp) bapi(ctx context.Context, request rfc.Request) (*rfc.Reply, error) {
	reply, err := x.session.Call(ctx, request)
	if err != nil {
		return nil, err
	}
	if result := reply.Structures["RETURN"]; strings.ContainsAny(result["TYPE"], "EAX") {
		return nil, &refusal{request.Module, strings.TrimSpace(result["ID"]) + " " + result["NUMBER"], strings.TrimSpace(result["MESSAGE"])}
	}
	return reply, nil
}
