package keystore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const (
	concurrentWrites = 16
	// attempts bounds how often one need is reread after another writer came first.
	attempts = 5
)

// Met is the state of one need.
type Met struct {
	Name
	// Written says that this call created or changed it.
	Written bool
	// ReadOnce is the need's own.
	ReadOnce bool
	// Created is by the API server's clock. Replaced is ReplacedAnnotation, or zero.
	Created, Replaced time.Time
	pki.Schedule
}

// Result is the needs that are met.
type Result struct {
	Needs []Met
	pki.Schedule
}

// Ensure meets a cluster's needs, making its roots first if it never had any.
// With external PKI it meets only needs for generated values. One need's failure
// does not stop the others, so that the result, never nil, counts beside an error.
func (s Store) Ensure(ctx context.Context, config layout.KeeperConfig, scope pki.Scope) (*Result, error) {
	result := &Result{}
	needs, managed := config.Needs, config.ManagesKeys()
	if !managed {
		if needs = slices.DeleteFunc(slices.Clone(needs), pki.Need.UsesRoots); len(needs) == 0 {
			return result, nil
		}
	}
	held, err := s.survey(ctx)
	if err != nil {
		return result, err
	}
	w := writer{Store: s, scope: scope, issuer: pki.Issuer{Cluster: config.ID, Now: s.now(), Lifetime: time.Duration(config.CertificateLifetime)}}
	if managed {
		w.issuer.Roots, err = s.verifiedRoots(ctx, held)
		if errors.Is(err, ErrNoRoots) {
			if scope == pki.RenewOnly {
				return result, nil
			}
			w.firstBoot = true
			w.issuer.Roots, err = s.createRoots(ctx, config.ID)
		}
		if err != nil {
			return result, err
		}
		w.fingerprint = w.issuer.Roots.Fingerprint()
	}

	var group errgroup.Group
	group.SetLimit(concurrentWrites)
	if managed && scope != pki.RenewOnly {
		// Leaves need not wait for it, since each is a stamp too.
		group.Go(func() error { return s.stamp(ctx, held, config.ID, w.fingerprint, scope) })
	}
	met, failures := make([]*Met, len(needs)), make([]error, len(needs))
	for i, need := range needs {
		group.Go(func() error {
			met[i], failures[i] = w.ensure(ctx, need, held.records[nameOf(need)])
			return nil
		})
	}
	err = group.Wait()
	for _, one := range met {
		if one != nil {
			result.Needs = append(result.Needs, *one)
			result.Merge(one.Schedule)
		}
	}
	return result, errors.Join(err, errors.Join(failures...))
}

func nameOf(need pki.Need) Name { return Name{need.Kind(), need.Name} }

// writer is what the needs of one call share.
type writer struct {
	Store
	issuer      pki.Issuer
	fingerprint string
	scope       pki.Scope
	// firstBoot says that nothing is expected to exist, so that creating beats looking first.
	firstBoot bool
}

func (w writer) ensure(ctx context.Context, need pki.Need, live *record) (met *Met, err error) {
	if name := nameOf(need); name == rootsName || name == stampName {
		return nil, fmt.Errorf("%w: the name of %s is reserved", ErrRefused, name)
	}
	for attempt := range attempts {
		if attempt > 0 || live == nil && !w.firstBoot {
			if live, err = w.find(ctx, nameOf(need)); err != nil {
				return nil, err
			}
		}
		met, err = w.meet(ctx, need, live)
		if !apierrors.IsAlreadyExists(err) && !apierrors.IsConflict(err) {
			break
		}
	}
	return met, err
}

func (w writer) meet(ctx context.Context, need pki.Need, live *record) (*Met, error) {
	name := nameOf(need)
	switch {
	case live == nil && w.scope == pki.RenewOnly:
		return nil, nil
	case live == nil:
		live = w.newRecord(name, w.issuer.Cluster)
	case !live.ours() && need.UsesRoots():
		// Generated values only ever fill gaps, so they may join someone else's Secret.
		return nil, fmt.Errorf("%w: %s was not made by Planewright; delete it, or label it %s=true to have it overwritten", ErrRefused, name, Label)
	}
	outcome, err := w.issuer.Meet(need, live.data, w.scope)
	if err != nil {
		return nil, fmt.Errorf("make %s: %w", name, err)
	}
	if outcome.Changed {
		live.data = outcome.Data
		if need.UsesRoots() {
			metav1.SetMetaDataAnnotation(live.ObjectMeta, FingerprintAnnotation, w.fingerprint)
		}
		if outcome.NeedsRestart && live.stored() {
			metav1.SetMetaDataAnnotation(live.ObjectMeta, ReplacedAnnotation, w.issuer.Now.UTC().Format(time.RFC3339Nano))
		}
		if err := w.save(ctx, live); err != nil {
			return nil, err
		}
	}
	replaced, _ := time.Parse(time.RFC3339Nano, live.Annotations[ReplacedAnnotation]) // zero if it never was
	return &Met{
		Name: name, Written: outcome.Changed, ReadOnce: need.ReadOnce(),
		Created: live.CreationTimestamp.Time, Replaced: replaced, Schedule: outcome.Schedule,
	}, nil
}
