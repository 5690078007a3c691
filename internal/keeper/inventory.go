package keeper

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki/keystore"
)

// The inventory is in the management cluster, where no user of the guest can
// add to what is pruned, and is a Secret because it holds digests of Secrets.
const (
	InventoryName   = layout.KeeperInventoryName
	inventoryKey    = "inventory.json"
	inventoryFormat = 1
)

var inventoryName = keystore.Name{Kind: keystore.Secret, Name: InventoryName}

// inventory records what each bundle has put into the guest.
type inventory struct {
	Format  int                        `json:"format"`
	Bundles map[string]apply.Inventory `json:"bundles"`

	mutex  sync.Mutex
	client *kube.Client
	secret *corev1.Secret
	// doubtful says that a write failed, so that what is stored is not known.
	doubtful bool
}

func readInventory(ctx context.Context, client *kube.Client, namespace, cluster string) (*inventory, error) {
	secret, err := client.Find[corev1.Secret](ctx, namespace, InventoryName)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", inventoryName, err)
	}
	read := &inventory{Format: inventoryFormat, Bundles: map[string]apply.Inventory{}, client: client, secret: secret}
	if secret == nil {
		read.secret = &corev1.Secret{ObjectMeta: manifest.Meta(namespace, InventoryName)}
		read.secret.Labels = map[string]string{layout.ClusterLabel: cluster}
		return read, nil
	}
	err = json.Unmarshal(secret.Data[inventoryKey], read)
	if read.Format != inventoryFormat {
		return nil, formatError(inventoryName, read.Format, inventoryFormat)
	}
	if err != nil || read.Bundles == nil {
		return nil, fmt.Errorf("%s is damaged; delete it, and prune by hand what has left the set since", inventoryName)
	}
	return read, nil
}

func (i *inventory) of(bundle string) apply.Inventory {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.Bundles[bundle]
}

func (i *inventory) save(ctx context.Context, bundle string, applied apply.Inventory) error {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if i.Bundles[bundle] = applied; len(applied.Entries) == 0 {
		delete(i.Bundles, bundle)
	}
	data, err := json.Marshal(i)
	if err != nil {
		return err
	}
	i.secret.Data = map[string][]byte{inventoryKey: data}
	stored, err := i.client.Save(ctx, i.secret)
	if err != nil {
		i.doubtful = true
		return fmt.Errorf("write %s: %w", inventoryName, err)
	}
	i.secret = stored
	return nil
}

// regroup hands each object that has moved to the bundle that has it now, so
// that only what no bundle has, held back or not, is pruned.
func (i *inventory) regroup(deliveries []guest.Delivery) {
	homes := map[manifest.Ref][]string{}
	for _, delivery := range deliveries {
		for _, document := range delivery.Documents {
			object := anyVersion(manifest.RefOf(document))
			homes[object] = append(homes[object], delivery.Name)
		}
	}
	regrouped := map[string]apply.Inventory{}
	for _, bundle := range slices.Sorted(maps.Keys(i.Bundles)) {
		for _, entry := range i.Bundles[bundle].Entries {
			home := bundle
			if listed := homes[anyVersion(entry.Ref)]; len(listed) > 0 && !slices.Contains(listed, bundle) {
				home = listed[0]
			}
			format := max(regrouped[home].Format, i.Bundles[bundle].Format)
			regrouped[home] = apply.Inventory{Format: format, Entries: append(regrouped[home].Entries, entry)}
		}
	}
	i.Bundles = regrouped
}

func anyVersion(ref manifest.Ref) manifest.Ref {
	ref.APIVersion = schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).Group
	return ref
}

// departed lists the bundles that have objects in the guest but have left the index.
func (i *inventory) departed(deliveries []guest.Delivery) []guest.Delivery {
	var gone []guest.Delivery
	for _, name := range slices.Sorted(maps.Keys(i.Bundles)) {
		if !slices.ContainsFunc(deliveries, func(d guest.Delivery) bool { return d.Name == name }) {
			gone = append(gone, guest.Delivery{Name: name})
		}
	}
	return gone
}
