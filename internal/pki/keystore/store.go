// Package keystore keeps a cluster's keys in its namespace of the management
// cluster. Any number of writers may work on one namespace at the same time.
package keystore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
)

const (
	// RootsName is the immutable Secret that holds the roots.
	RootsName = layout.RootsName
	// StampName is the immutable ConfigMap that says which roots the cluster has.
	StampName = "pki-fingerprint"

	// Label marks what this package made, and so may change.
	Label = "planewright.io/keys"
	// FingerprintAnnotation stamps the roots' fingerprint on StampName, on etcd's
	// volume claims, and on everything that is made from the roots.
	FingerprintAnnotation = "planewright.io/roots"
	// ReplacedAnnotation is the time of the last change that users see only after a restart.
	ReplacedAnnotation = "planewright.io/replaced-at"
)

var (
	// ErrRefused means that going on could lose data, and that retrying is of no use until a person acts.
	ErrRefused = errors.New("the cluster's keys need attention")
	// ErrNoRoots means that the cluster has never had roots, as with external PKI.
	ErrNoRoots = errors.New("the cluster has no keys made by Planewright")
)

// Store is one namespace's keys.
type Store struct {
	Client    *kube.Client
	Namespace string
	// Now defaults to time.Now.
	Now func() time.Time
}

func (s Store) now() time.Time {
	if s.Now == nil {
		return time.Now()
	}
	return s.Now()
}

// holdings is what one look at the namespace found.
type holdings struct {
	records map[Name]*record
	claims  []kube.Metadata
}

// survey lists by label, which leaves out carriers and revisions: they can be megabytes.
func (s Store) survey(ctx context.Context) (*holdings, error) {
	var (
		group      errgroup.Group
		ours       = metav1.ListOptions{LabelSelector: Label}
		secrets    *corev1.SecretList
		configMaps *corev1.ConfigMapList
		claims     *metav1.PartialObjectMetadataList
	)
	group.Go(func() (err error) {
		secrets, err = s.Client.List[corev1.SecretList](ctx, s.Namespace, ours)
		return err
	})
	group.Go(func() (err error) {
		configMaps, err = s.Client.List[corev1.ConfigMapList](ctx, s.Namespace, ours)
		return err
	})
	group.Go(func() (err error) {
		claims, err = s.Client.ListMetadata(ctx, kube.ResourceOf[corev1.PersistentVolumeClaim](), s.Namespace, metav1.ListOptions{})
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("list the keys in %s: %w", s.Namespace, err)
	}
	held := &holdings{records: map[Name]*record{}, claims: claims.Items}
	for i := range secrets.Items {
		found := secretRecord(&secrets.Items[i])
		held.records[found.name()] = found
	}
	for i := range configMaps.Items {
		found := configMapRecord(&configMaps.Items[i])
		held.records[found.name()] = found
	}
	return held, nil
}
