package gateway

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"spile/core/connect"
	"spile/sap/gate"
	"spile/sap/web"
)

const (
	// maxErrorBody is how many bytes of an error are read.
	maxErrorBody = 64 << 10
	// maxWait limits the pause that a system can ask for.
	maxWait = 10 * time.Minute
)

// Error is an answer that refuses one request, and not the logon.
type Error struct {
	Status int
	// Code and Message are SAP's own, and empty if it sent no OData error.
	Code, Message string
	text          string
}

func (e *Error) Error() string { return e.text }

// Answered reports whether err is a refusal with one of the statuses, or with
// any if none is given. A passing fault is no refusal.
func Answered(err error, statuses ...int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (len(statuses) == 0 || slices.Contains(statuses, e.Status))
}

var passwordField = regexp.MustCompile(`(?i)type=["']?password|sap-password|SAMLRequest`)

// check lets only data pass.
func (c *Client) check(reply *Reply) error {
	status, page := reply.response.StatusCode, strings.Contains(reply.Header("Content-Type"), "html")
	switch {
	case status == http.StatusUnauthorized:
		return c.refusal()
	case status/100 == 2 && !page:
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(reply, maxErrorBody))
	if err != nil {
		return err
	}
	e := &Error{Status: status}
	answer := fmt.Sprintf("%s answered HTTP %s%s%s", c.Host(), reply.response.Status, web.DescribePage(string(body)), e.parse(body))
	switch {
	case reply.Header("sap-err-id") == "ICFLOGONREQUIRED", status/100 == 2 && passwordField.Match(body):
		return fmt.Errorf("%w: %s, which asks for a logon: check auth, the user and the password", connect.ErrLogonRefused, answer)
	case status/100 == 2:
		err := fmt.Errorf("%s instead of data: check the system's url, proxy and logon", answer)
		if !c.loggedOn.Load() {
			c.gate.Refuse(err) // it may be the answer to a wrong password
		}
		return err
	case web.Busy(status):
		return gate.Passing(web.MarkOverload(fmt.Errorf("%w: %s", connect.ErrUnreachable, answer), status, ""), retryAfter(reply.response))
	case status/100 == 3:
		target, _, _ := strings.Cut(reply.Header("Location"), "?")
		return fmt.Errorf("%s and points to %s, which Spile does not follow: check the system's url", answer, target)
	case status == http.StatusForbidden:
		answer += ": check that the service is active and that the user is authorized for it"
	}
	e.text = answer
	return web.MarkOverload(e, status, string(body))
}

func retryAfter(response *http.Response) time.Duration {
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, maxWait)
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(time.Until(at), maxWait)
	}
	return 0
}

// message is plain text in V4 and in XML, and an object in V2's JSON.
type message string

func (m *message) UnmarshalJSON(raw []byte) error {
	var v2 struct{ Value string }
	if json.Unmarshal(raw, &v2) == nil {
		*m = message(v2.Value)
		return nil
	}
	return json.Unmarshal(raw, (*string)(m))
}

type detail struct {
	Message message `xml:"message"`
}

type errorBody struct {
	Code    string   `xml:"code"`
	Message message  `xml:"message"`
	Details []detail `xml:"-"`
	Inner   struct {
		Transaction string   `json:"transactionid" xml:"transactionid"`
		Details     []detail `json:"errordetails" xml:"errordetails>errordetail"`
	} `json:"innererror" xml:"innererror"`
}

// V4 holds the id in an object whose name V2 gives to a list.
var transactionV4 = regexp.MustCompile(`\.TransactionId"\s*:\s*"(\w+)"`)

// parse takes SAP's code and message from a body, and words them.
func (e *Error) parse(body []byte) string {
	var inJSON struct{ Error errorBody }
	found, err := &inJSON.Error, json.Unmarshal(body, &inJSON)
	if _, partly := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !partly && xml.Unmarshal(body, found) != nil {
		return ""
	}
	if found.Message == "" {
		return ""
	}
	texts := []string{strings.TrimSpace(string(found.Message))}
	for _, d := range slices.Concat(found.Details, found.Inner.Details) {
		if text := strings.TrimSpace(string(d.Message)); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	e.Code, e.Message = found.Code, strings.Join(texts, "; ")
	transaction := found.Inner.Transaction
	if m := transactionV4.FindSubmatch(body); m != nil {
		transaction = string(m[1])
	}
	if transaction != "" {
		transaction = ", entry " + transaction + " in /IWFND/ERROR_LOG"
	}
	return fmt.Sprintf(": %s (%s%s)", e.Message, cmp.Or(e.Code, "no code"), transaction)
}
