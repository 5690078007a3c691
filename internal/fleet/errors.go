package fleet

import (
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/pki/keystore"
)

// Kind says what a caller can do about an Error.
type Kind int

const (
	// NotFound means that there is no such cluster, revision or token.
	NotFound Kind = iota + 1
	// Busy means that another call is at work on the cluster: try again.
	Busy
	// Refused means that the call could do harm, and will be refused again.
	Refused
	// Stale means that If-Match or If-None-Match does not hold.
	Stale
	// Upstream means that the management cluster or a guest failed the call.
	Upstream
	// Unavailable means that one of them cannot be reached or is overloaded: try again.
	Unavailable
)

// Error is how a call fails, unless its input is invalid: that gives api.Faults.
// Its text is safe to show to the caller.
type Error struct {
	Kind   Kind
	Detail string
	// Faults names the fields of a spec that was refused.
	Faults api.Faults
	// RetryAfter is set with Busy and Unavailable.
	RetryAfter time.Duration
	Err        error
}

func (e *Error) Error() string {
	if len(e.Faults) > 0 {
		return e.Detail + "\n" + e.Faults.Error()
	}
	return e.Detail
}

func (e *Error) Unwrap() error { return e.Err }

const (
	retrySoon  = time.Second
	retryLater = 5 * time.Second
)

func errorf(kind Kind, format string, args ...any) *Error {
	err := &Error{Kind: kind, Detail: fmt.Sprintf(format, args...)}
	switch kind {
	case Busy:
		err.RetryAfter = retrySoon
	case Unavailable:
		err.RetryAfter = retryLater
	default:
	}
	return err
}

// failed names the action that met err, and sorts the error. It passes nil through.
func failed(err error, action string, args ...any) error {
	if err == nil {
		return nil
	}
	kind := Upstream
	switch {
	case errors.Is(err, keystore.ErrRefused):
		kind = Refused
	case errors.Is(err, apply.ErrTerminating), apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		kind = Busy
	case apierrors.IsTooManyRequests(err), apierrors.IsServiceUnavailable(err), utilnet.IsConnectionRefused(err), errors.Is(err, errLockLost):
		kind = Unavailable
	}
	sorted := errorf(kind, "%s: %v", fmt.Sprintf(action, args...), err)
	sorted.Err = err
	return sorted
}

// planFailure reports objects that the API server found invalid as faults, since only another spec can cure them.
func planFailure(plan *apply.Plan, action string) error {
	var faults api.Faults
	for _, change := range plan.Changes {
		if apierrors.IsInvalid(change.Err) {
			faults = append(faults, api.Fault{Field: change.Ref.String(), Detail: "the management cluster refuses it: " + errors.Unwrap(change.Err).Error()})
		}
	}
	if len(faults) > 0 {
		return faults
	}
	return failed(plan.Err(), "%s", action)
}

// checkFormat refuses what a newer Planewright has stored.
func checkFormat(what string, stored, known int) error {
	if stored > known {
		return errorf(Refused, "%s has format %d, and this Planewright reads up to %d: use a newer one", what, stored, known)
	}
	return nil
}
