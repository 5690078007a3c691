// Package keeper looks after one control plane from inside its namespace.
//
// Three duties run side by side, so that none can hold up another: keys,
// the rolled-out version, and the guest's objects. Each pass of a duty works
// from what is stored, so the process may be killed at any moment.
package keeper

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki/keystore"
)

const (
	defaultResync = 10 * time.Minute
	defaultRepair = 30 * time.Second
)

// Options configure a Keeper. The first two are required.
type Options struct {
	// Client reaches the management cluster.
	Client    *kube.Client
	Namespace string
	Log       *slog.Logger
	// Now is the clock by which certificates are issued and renewed.
	Now func() time.Time
	// Resync is the longest time between looks at the management cluster, whose changes are watched.
	Resync time.Duration
	// Repair is the time between looks at the guest, whose changes are not.
	Repair time.Duration
}

// Keeper is the keeper of one namespace.
type Keeper struct {
	Options
	board                *board
	courier              *courier
	supplied             *inputs
	keys, version, guest *duty
}

// New returns a keeper that has not touched the cluster yet.
func New(options Options) *Keeper {
	options.Log = cmp.Or(options.Log, slog.Default())
	options.Resync, options.Repair = cmp.Or(options.Resync, defaultResync), cmp.Or(options.Repair, defaultRepair)
	if options.Now == nil {
		options.Now = time.Now
	}
	k := &Keeper{Options: options, board: &board{Options: options}, supplied: &inputs{Options: options}}
	k.courier = newCourier(options, k.board)
	k.keys = newDuty(keysDuty, k.keepKeys)
	k.version = newDuty(versionDuty, k.recordVersion)
	k.guest = newDuty(guestDuty, k.courier.pass)
	return k
}

// Run works until the context ends.
func (k *Keeper) Run(ctx context.Context) {
	var group sync.WaitGroup
	for _, d := range []*duty{k.keys, k.version, k.guest} {
		group.Go(func() { d.run(ctx, k.board, k.Resync) })
	}
	follow := func(resource kube.Resource, options metav1.ListOptions, changed func(watch.EventType, *kube.Metadata)) {
		group.Go(func() { k.Client.Watch(ctx, resource, k.Namespace, options, changed) })
	}
	for _, resource := range []kube.Resource{kube.ResourceOf[corev1.ConfigMap](), kube.ResourceOf[corev1.Secret](), kube.ResourceOf[corev1.Service]()} {
		follow(resource, metav1.ListOptions{}, func(event watch.EventType, object *kube.Metadata) {
			k.inputChanged(event, resource.Kind, object)
		})
	}
	var generation int64
	follow(kube.ResourceOf[appsv1.Deployment](), metav1.ListOptions{FieldSelector: "metadata.name=" + layout.APIServer}, func(_ watch.EventType, object *kube.Metadata) {
		// A new template may mount other supplied certificates.
		if object.Generation != generation {
			generation = object.Generation
			k.keys.wake()
		}
		k.version.wake()
		k.guest.wake()
	})
	// A Deployment's status does not count pods that are shutting down.
	follow(kube.ResourceOf[corev1.Pod](), metav1.ListOptions{LabelSelector: layout.AppLabel + "=" + layout.APIServer}, func(event watch.EventType, _ *kube.Metadata) {
		if event == watch.Deleted || event == watch.Error {
			k.version.wake()
		}
	})
	group.Wait()
}

func (k *Keeper) inputChanged(event watch.EventType, kind string, object *kube.Metadata) {
	name := keystore.Name{Kind: kind, Name: object.Name}
	// Events may have been lost, or every duty's settings have changed.
	if event == watch.Error || name == configName || name == fixedName {
		k.courier.inputs.expire()
		k.keys.wake()
		k.version.wake()
		k.guest.wake()
		return
	}
	if metav1.HasLabel(object.ObjectMeta, keystore.Label) || k.supplied.changed(name) {
		k.keys.wake()
	}
	if k.courier.inputs.changed(name) {
		k.guest.wake()
	}
	if name == statusName {
		// Answering every change would set two keepers, as in a roll-out, against each other.
		k.board.noticed(object.ResourceVersion)
		if event == watch.Deleted {
			k.version.wake()
		}
	}
}

// Probes answers the kubelet.
func (k *Keeper) Probes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+layout.KeeperLivePath, func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET "+layout.KeeperReadyPath, func(w http.ResponseWriter, _ *http.Request) {
		if !k.board.ready.Load() {
			http.Error(w, "see ConfigMap "+layout.KeeperStatusName, http.StatusServiceUnavailable)
		}
	})
	return mux
}
