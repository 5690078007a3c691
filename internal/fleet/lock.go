package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
)

const (
	leaseDuration = 15 * time.Second
	renewEvery    = 3 * time.Second
	// renewDeadline ends a holder's work before its Lease expires, with a margin for clocks that differ.
	renewDeadline = 11 * time.Second
	// writeTimeout bounds the work under a lock, which goes on if the caller hangs up.
	writeTimeout = 2 * time.Minute
)

var errLockLost = errors.New("the cluster's lock could not be renewed; repeat the call to finish it")

// settling waits for the API server's authorizer to learn of a new RoleBinding.
var settling = wait.Backoff{Duration: 5 * time.Millisecond, Factor: 2, Steps: 11}

func (s *site) checkUnlocked() error {
	if s.lease == nil || ptr.Deref(s.lease.Spec.HolderIdentity, "") == "" || s.lease.Spec.RenewTime == nil {
		return nil
	}
	lasts := time.Duration(ptr.Deref(s.lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	left := time.Until(s.lease.Spec.RenewTime.Add(lasts))
	if left <= 0 {
		return nil
	}
	busy := s.busy()
	if overdue := lasts-left > renewEvery+time.Second; overdue {
		busy.RetryAfter = left.Truncate(time.Second) + time.Second // its holder has probably died
	}
	return busy
}

func (s *site) busy() *Error { return errorf(Busy, "another call is changing cluster %s", s.id) }

// locked does work as the cluster's only writer. The lock is taken only if
// nobody has held it since the survey. The Lease is never deleted, for that reason.
func (s *site) locked(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	justBound := !s.accessible()
	if justBound && s.binding == nil {
		if err := s.bind(ctx); err != nil {
			return err
		}
	}
	holder := rand.Text()
	var taken time.Time
	err := retry.OnError(settling, func(err error) bool { return justBound && apierrors.IsForbidden(err) }, func() error {
		taken = time.Now()
		return s.takeLease(ctx, holder, taken)
	})
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return s.busy()
	}
	// Even a write that reports failure may have been stored.
	defer s.releaseLease(ctx, holder)
	if err != nil {
		return failed(err, "take Lease %s", serviceName)
	}

	held, lose := context.WithCancelCause(ctx)
	defer lose(nil)
	deadline := time.AfterFunc(time.Until(taken.Add(renewDeadline)), func() { lose(errLockLost) })
	defer deadline.Stop()
	go s.keepLease(held, holder, deadline)
	if err = work(held); err != nil && errors.Is(context.Cause(held), errLockLost) {
		return failed(errLockLost, "change cluster %s", s.id)
	}
	return err
}

func (s *site) takeLease(ctx context.Context, holder string, now time.Time) error {
	lease := &coordinationv1.Lease{ObjectMeta: s.meta(serviceName), Spec: coordinationv1.LeaseSpec{
		HolderIdentity: &holder, LeaseDurationSeconds: new(int32(leaseDuration / time.Second)), RenewTime: new(metav1.NewMicroTime(now)),
	}}
	if s.lease != nil {
		lease.ResourceVersion = s.lease.ResourceVersion
	}
	_, err := s.client.Save(ctx, lease)
	return err
}

func (s *site) keepLease(ctx context.Context, holder string, deadline *time.Timer) {
	for ticks := time.Tick(renewEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if now := time.Now(); s.patchLease(ctx, holder, "renewTime", metav1.NewMicroTime(now)) == nil {
				deadline.Reset(time.Until(now.Add(renewDeadline)))
			}
		}
	}
}

// releaseLease tries a few times, and otherwise leaves the Lease to expire.
func (s *site) releaseLease(ctx context.Context, holder string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewEvery)
	defer cancel()
	stillOurs := func(err error) bool { return !apierrors.IsInvalid(err) && !apierrors.IsNotFound(err) }
	_ = retry.OnError(retry.DefaultRetry, stillOurs, func() error { return s.patchLease(ctx, holder, "holderIdentity", "") })
}

// patchLease sets one field of the Lease's spec, unless it has another holder by now.
func (s *site) patchLease(ctx context.Context, holder, field string, value any) error {
	patch, err := json.Marshal([]map[string]any{
		{"op": "test", "path": "/spec/holderIdentity", "value": holder},
		{"op": "replace", "path": "/spec/" + field, "value": value},
	})
	if err == nil {
		_, err = s.client.Patch[coordinationv1.Lease](ctx, s.namespace, serviceName, types.JSONPatchType, patch)
	}
	return err
}
