package keeper

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
)

const (
	// dialTimeout is short, because a Service without endpoints may drop packets.
	dialTimeout = 3 * time.Second
	// readyTimeout is long, because a guest that is merely slow still needs its objects.
	readyTimeout = 30 * time.Second
)

// courier takes the carriers' objects to the guest. It rereads the management
// cluster only after a change, so that repairs cost that cluster nothing.
type courier struct {
	Options
	board  *board
	inputs *inputs

	cargo      *cargo
	kubeconfig []byte
	client     *kube.Client
}

// cargo is a whole and verified set of carriers, with all else that delivering it takes.
type cargo struct {
	deliveries []guest.Delivery
	// values has the sources of fills, but for hosts. One that does not exist is nil.
	values    map[guest.Source][]byte
	inventory *inventory

	config      *settings
	indexDigest string
	loaded      time.Time
}

func newCourier(options Options, board *board) *courier {
	return &courier{Options: options, board: board, inputs: &inputs{Options: options}}
}

func (c *courier) pass(ctx context.Context, found *report) error {
	if c.inputs.reset() || c.cargo == nil || c.cargo.inventory.doubtful || time.Since(c.cargo.loaded) > c.Resync {
		var err error
		c.cargo = nil // frees its memory for the next
		if c.cargo, err = c.load(ctx, found); c.cargo == nil {
			return err
		}
	}
	c.cargo.config.describe(found)
	found.indexDigest = c.cargo.indexDigest
	found.within(wait.Jitter(c.Repair, 0.1))
	if err := c.guestReady(ctx); err != nil {
		return err
	}
	r := &round{cargo: c.cargo, client: c.client, board: c.board, log: c.Log}
	return r.run(ctx, found)
}

// load returns no cargo and no error while the cluster hibernates.
func (c *courier) load(ctx context.Context, found *report) (*cargo, error) {
	config, err := c.inputs.settings(ctx)
	if err != nil {
		return nil, err
	}
	config.describe(found)
	index, err := c.inputs.required(ctx, guest.Source{ConfigMap: guest.IndexName, Key: guest.IndexKey})
	if err != nil {
		return nil, err
	}
	found.indexDigest = guest.Digest(index)
	if config.rejected != nil || config.Hibernated {
		return nil, config.rejected
	}
	if err := c.connect(ctx, config.GuestKubeconfig); err != nil {
		return nil, err
	}
	loaded := &cargo{config: config, indexDigest: found.indexDigest, loaded: time.Now(), values: map[guest.Source][]byte{}}
	loaded.deliveries, err = guest.Unwrap(index, config.Fixed, func(from guest.Source) ([]byte, error) { return c.inputs.value(ctx, from) })
	if err != nil {
		return nil, err
	}
	for _, delivery := range loaded.deliveries {
		for _, fill := range delivery.Fills {
			if _, known := loaded.values[fill.From]; known || fill.From.Host != "" {
				continue
			}
			if loaded.values[fill.From], err = c.inputs.value(ctx, fill.From); err != nil {
				return nil, err
			}
		}
	}
	if loaded.inventory, err = readInventory(ctx, c.Client, c.Namespace, config.ID); err != nil {
		return nil, err
	}
	loaded.inventory.regroup(loaded.deliveries)
	return loaded, nil
}

// connect makes a new client when the kubeconfig has changed, as after a renewal.
func (c *courier) connect(ctx context.Context, secret string) error {
	from := guest.Source{Secret: secret, Key: layout.KubeconfigKey}
	kubeconfig, err := c.inputs.required(ctx, from)
	if err != nil || c.client != nil && bytes.Equal(kubeconfig, c.kubeconfig) {
		return err
	}
	config, err := kube.GuestConfig(kubeconfig, c.Namespace)
	if err != nil {
		return fmt.Errorf("read %s: %w", from, err)
	}
	// The guest is next door, whatever proxy the environment names.
	config.Proxy = func(*http.Request) (*url.URL, error) { return nil, nil }
	config.Dial = (&net.Dialer{Timeout: dialTimeout}).DialContext
	client, err := kube.New(config)
	if err != nil {
		return fmt.Errorf("read %s: %w", from, err)
	}
	if c.client != nil {
		c.client.Close()
	}
	c.client, c.kubeconfig = client, kubeconfig
	return nil
}

func (c *courier) guestReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	if err := c.client.Request(http.MethodGet, "/readyz").Do(ctx).Error(); err != nil {
		return fmt.Errorf("the guest's API server is not ready: %.300w", err)
	}
	return nil
}
