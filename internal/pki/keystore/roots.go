package keystore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const stampFormat = "1"

var (
	rootsName = Name{Secret, RootsName}
	stampName = Name{ConfigMap, StampName}
)

// Roots reads the cluster's roots, and checks them against their stamps. It writes nothing.
func (s Store) Roots(ctx context.Context) (*pki.Roots, error) {
	held, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	return s.verifiedRoots(ctx, held)
}

// Check fails with ErrRefused if the roots are lost, replaced or unreadable. It writes nothing.
func (s Store) Check(ctx context.Context) error {
	if _, err := s.Roots(ctx); !errors.Is(err, ErrNoRoots) {
		return err
	}
	return nil
}

// stamps maps each object that says which roots the cluster has to their fingerprint.
func (h *holdings) stamps() map[string]string {
	stamps := map[string]string{}
	for _, claim := range h.claims {
		stamps["PersistentVolumeClaim "+claim.Name] = claim.Annotations[FingerprintAnnotation]
	}
	for name, held := range h.records {
		// Beside the stamp proper, a leaf from other roots is merely one to reissue.
		if name == stampName || h.records[stampName] == nil {
			stamps[name.String()] = held.Annotations[FingerprintAnnotation]
		}
	}
	maps.DeleteFunc(stamps, func(_, fingerprint string) bool { return fingerprint == "" })
	return stamps
}

func (s Store) verifiedRoots(ctx context.Context, held *holdings) (*pki.Roots, error) {
	if stamp := held.records[stampName]; stamp != nil && string(stamp.data["format"]) != stampFormat {
		return nil, fmt.Errorf("%w: %s has format %.8q, and this Planewright reads only %q", ErrRefused, stampName, stamp.data["format"], stampFormat)
	}
	stamps, stored := held.stamps(), held.records[rootsName]
	stamped := slices.Sorted(maps.Keys(stamps))
	if stored == nil && len(stamps) == 0 {
		return nil, ErrNoRoots
	}
	if stored == nil {
		// The lists were not taken at one instant: a racing writer may have made both in between.
		var err error
		if stored, err = s.find(ctx, rootsName); err != nil {
			return nil, err
		}
	}
	if stored == nil {
		return nil, fmt.Errorf("%w: %s is missing, but %s shows that the cluster had roots; new ones could not read its data, so restore the Secret from a backup",
			ErrRefused, rootsName, stamped[0])
	}
	roots, err := parseRoots(stored)
	if err != nil {
		return nil, err
	}
	fingerprint := roots.Fingerprint()
	for _, object := range stamped {
		if stamps[object] != fingerprint {
			return nil, fmt.Errorf("%w: %s has fingerprint %s, but %s belongs to roots %.32s; restore that Secret from a backup",
				ErrRefused, rootsName, fingerprint, object, stamps[object])
		}
	}
	return roots, nil
}

func parseRoots(stored *record) (*pki.Roots, error) {
	roots, err := pki.ParseRoots(stored.data)
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrRefused, rootsName, err)
	}
	return roots, nil
}

// createRoots returns the winner's roots if it loses a race.
func (s Store) createRoots(ctx context.Context, cluster string) (*pki.Roots, error) {
	roots, err := pki.NewRoots(cluster, s.now())
	if err != nil {
		return nil, err
	}
	made := s.newRecord(rootsName, cluster)
	made.data, made.secret.Immutable = roots.Data(), new(true)
	if err = s.save(ctx, made); !apierrors.IsAlreadyExists(err) {
		return roots, err
	}
	winner, readErr := s.find(ctx, rootsName)
	if winner == nil {
		return nil, errors.Join(err, readErr)
	}
	return parseRoots(winner)
}

// stamp leaves the fingerprint where it outlives the roots. Claims get it too,
// for a restore that brings back volumes alone; only the keeper stamps those.
func (s Store) stamp(ctx context.Context, held *holdings, cluster, fingerprint string, scope pki.Scope) error {
	if held.records[stampName] == nil {
		stamp := s.newRecord(stampName, cluster)
		stamp.data["format"], stamp.configMap.Immutable = []byte(stampFormat), new(true)
		metav1.SetMetaDataAnnotation(stamp.ObjectMeta, FingerprintAnnotation, fingerprint)
		if err := s.save(ctx, stamp); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	if scope != pki.Everything {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, FingerprintAnnotation, fingerprint)
	for _, claim := range held.claims {
		if claim.Labels[layout.AppLabel] != layout.Etcd || claim.Annotations[FingerprintAnnotation] != "" {
			continue
		}
		_, err := s.Client.PatchAny(ctx, kube.ResourceOf[corev1.PersistentVolumeClaim](), s.Namespace, claim.Name, types.MergePatchType, patch)
		if err != nil && !kube.IsAbsent(err) {
			return fmt.Errorf("stamp PersistentVolumeClaim %s: %w", claim.Name, err)
		}
	}
	return nil
}
