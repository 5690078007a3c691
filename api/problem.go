//nolint:errname // The names are RFC 9457's.
package api

import (
	"cmp"
	"net/http"
	"time"
)

// Problem is the body of every error answer, as in RFC 9457.
type Problem struct {
	// The kind of problem. Programs should branch on this.
	Type ProblemType `json:"type"`
	// The kind of problem in a few words.
	Title string `json:"title"`
	// The HTTP status code.
	Status int `json:"status"`
	// What went wrong this time, and how to put it right.
	Detail string `json:"detail,omitempty"`
	// Every fault in the request, by field path.
	Errors Faults `json:"errors,omitempty"`
	// Finds the call in the audit log.
	RequestID string `json:"requestID,omitempty"`
	// RetryAfter travels as the Retry-After header.
	RetryAfter time.Duration `json:"-"`
}

// ProblemType is a stable name for a kind of problem. As an error, it matches
// every Problem of its kind: errors.Is(err, api.ProblemBusy).
type ProblemType string

// The kinds of problem.
const (
	// The path, the query or a header is malformed.
	ProblemBadRequest ProblemType = "urn:planewright:problem:bad-request"
	// The body is not one JSON or YAML mapping within the limits.
	ProblemUnreadable ProblemType = "urn:planewright:problem:unreadable"
	// The proxy named no caller.
	ProblemUnauthenticated ProblemType = "urn:planewright:problem:unauthenticated"
	// The caller lacks the right, or the request came from a web page.
	ProblemForbidden ProblemType = "urn:planewright:problem:forbidden"
	// There is no such route, cluster, revision, token or add-on.
	ProblemNotFound ProblemType = "urn:planewright:problem:not-found"
	// The path does not take this method.
	ProblemMethodNotAllowed ProblemType = "urn:planewright:problem:method-not-allowed"
	// Another call is changing the cluster. Try again after Retry-After.
	ProblemBusy ProblemType = "urn:planewright:problem:busy"
	// The change is not safe, or not possible in the cluster's state. Trying again will not help.
	ProblemRefused ProblemType = "urn:planewright:problem:refused"
	// If-Match or If-None-Match does not hold.
	ProblemPreconditionFailed ProblemType = "urn:planewright:problem:precondition-failed"
	// The body is larger than 1 MiB.
	ProblemTooLarge ProblemType = "urn:planewright:problem:too-large"
	// The request can be read but is not valid; errors lists every fault.
	ProblemInvalid ProblemType = "urn:planewright:problem:invalid"
	// The service has too much to do and did nothing. Try again after Retry-After.
	ProblemOverloaded ProblemType = "urn:planewright:problem:overloaded"
	// A fault in the service; its audit line has the cause.
	ProblemInternal ProblemType = "urn:planewright:problem:internal"
	// The management cluster, the guest or a registry failed.
	ProblemUpstream ProblemType = "urn:planewright:problem:upstream"
	// The management cluster or the guest is down or throttling. Try again after Retry-After.
	ProblemUnavailable ProblemType = "urn:planewright:problem:unavailable"
	// The service was started without a management cluster.
	ProblemNoManagementCluster ProblemType = "urn:planewright:problem:no-management-cluster"
	// The management cluster, the guest or a registry took too long.
	ProblemTimeout ProblemType = "urn:planewright:problem:timeout"
)

func (t ProblemType) Error() string { return string(t) }

// New returns a problem of this kind, with its status and title.
func (t ProblemType) New(detail string) *Problem {
	status, title := t.meaning()
	return &Problem{Type: t, Title: title, Status: status, Detail: detail}
}

func (t ProblemType) meaning() (status int, title string) {
	switch t {
	case ProblemBadRequest:
		return http.StatusBadRequest, "Malformed request"
	case ProblemUnreadable:
		return http.StatusBadRequest, "Unreadable body"
	case ProblemUnauthenticated:
		return http.StatusUnauthorized, "Unknown caller"
	case ProblemForbidden:
		return http.StatusForbidden, "Forbidden"
	case ProblemNotFound:
		return http.StatusNotFound, "Not found"
	case ProblemMethodNotAllowed:
		return http.StatusMethodNotAllowed, "Method not allowed"
	case ProblemBusy:
		return http.StatusConflict, "Cluster busy"
	case ProblemRefused:
		return http.StatusConflict, "Change refused"
	case ProblemPreconditionFailed:
		return http.StatusPreconditionFailed, "Precondition failed"
	case ProblemTooLarge:
		return http.StatusRequestEntityTooLarge, "Body too large"
	case ProblemInvalid:
		return http.StatusUnprocessableEntity, "Invalid request"
	case ProblemOverloaded:
		return http.StatusTooManyRequests, "Service overloaded"
	case ProblemUpstream:
		return http.StatusBadGateway, "Upstream failure"
	case ProblemUnavailable:
		return http.StatusServiceUnavailable, "Upstream unavailable"
	case ProblemNoManagementCluster:
		return http.StatusServiceUnavailable, "No management cluster"
	case ProblemTimeout:
		return http.StatusGatewayTimeout, "Upstream timeout"
	default:
		return http.StatusInternalServerError, "Internal error"
	}
}

func (p *Problem) Error() string {
	message := cmp.Or(p.Detail, p.Title)
	if len(p.Errors) > 0 {
		message += "\n" + p.Errors.Error()
	}
	return message
}

// Unwrap makes errors.Is match the problem's type.
func (p *Problem) Unwrap() error { return p.Type }
