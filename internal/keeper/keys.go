package keeper

import (
	"context"
	"errors"
	"time"

	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/pki/keystore"
)

// keepKeys meets the cluster's needs, and has the pods pick up what has changed.
func (k *Keeper) keepKeys(ctx context.Context, found *report) error {
	config, err := (&inputs{Options: k.Options}).settings(ctx)
	if err != nil {
		return err
	}
	config.describe(found)
	scope := pki.Everything
	if config.rejected != nil {
		// A rejected apply may stand for months, and must not let the certificates run out.
		scope = pki.RenewOnly
	}
	result, err := keystore.Store{Client: k.Client, Namespace: k.Namespace, Now: k.Now}.Ensure(ctx, config.KeeperConfig, scope)
	workloads, listErr := k.workloads(ctx)
	supplied, readErr := k.suppliedExpiry(ctx, config.KeeperConfig, workloads)
	// What failed may be the next to expire.
	if err = errors.Join(err, listErr, readErr); err == nil {
		result.Merge(pki.Schedule{EarliestExpiry: supplied})
		found.earliestExpiry = result.EarliestExpiry
	}
	// A renewal that is long overdue is one that the scope forbids.
	if until := result.NextRenewal.Sub(k.Now()); until > -time.Minute {
		found.within(max(until, firstRetry))
	}
	for _, need := range result.Needs {
		if need.Written {
			k.Log.Info("wrote keys", "object", need.String())
		}
	}
	return errors.Join(config.rejected, err, k.handOver(ctx, result.Needs, workloads))
}
