package keeper

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
)

const resolveTimeout = 5 * time.Second

// filled returns a bundle's objects with their fills made.
func (r *round) filled(ctx context.Context, delivery guest.Delivery) (manifest.Set, error) {
	objects := make(manifest.Set, len(delivery.Documents))
	positions := make(map[manifest.Ref]int, len(objects))
	for i, document := range delivery.Documents {
		objects[i], positions[manifest.RefOf(document)] = document, i
	}
	for _, fill := range delivery.Fills {
		i, listed := positions[fill.Object]
		if !listed {
			return nil, fmt.Errorf("a fill names %s, which is not in the bundle", fill.Object)
		}
		live, err := r.live(ctx, fill)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", fill.Object, err)
		}
		objects[i], err = objects[i].(*guest.Document).Filled(fill, live, func() ([]byte, error) { return r.value(ctx, fill.From) })
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// live returns the guest's object if the fill is to keep its value, and nil only if there surely is none.
func (r *round) live(ctx context.Context, fill guest.Fill) ([]byte, error) {
	if !fill.KeepLive {
		return nil, nil
	}
	resource, err := r.client.Discover(ctx, fill.Object.APIVersion, fill.Object.Kind)
	var object []byte
	if err == nil {
		object, err = r.client.GetJSON(ctx, resource, fill.Object.Namespace, fill.Object.Name)
	}
	if errors.Is(err, kube.ErrNotServed) || kube.IsAbsent(err) {
		return nil, nil
	}
	return object, err
}

func (r *round) value(ctx context.Context, from guest.Source) ([]byte, error) {
	value := r.values[from]
	if from.Host != "" {
		value = resolve(ctx, from)
	}
	if value == nil {
		return nil, waitError(from.String())
	}
	return value, nil
}

// resolve picks the lowest address that other machines can use, so that the order of an answer changes nothing.
func resolve(ctx context.Context, from guest.Source) []byte {
	ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	network := "ip4"
	if from.IPv6 {
		network = "ip6"
	}
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, network, from.Host) // the name may be published later
	addresses = slices.DeleteFunc(addresses, func(address netip.Addr) bool { return !address.IsGlobalUnicast() })
	if len(addresses) == 0 {
		return nil
	}
	return []byte(slices.MinFunc(addresses, netip.Addr.Compare).Unmap().String())
}

// redacted hides the filled secrets that an API server quotes when it refuses them.
func (r *round) redacted(err error) error {
	if err == nil {
		return nil
	}
	var pairs []string
	for from, value := range r.values {
		if from.Secret != "" && len(value) > 0 {
			quoted := fmt.Sprintf("%q", value)
			for _, form := range []string{base64.StdEncoding.EncodeToString(value), quoted[1 : len(quoted)-1], string(value)} {
				pairs = append(pairs, form, "(secret)")
			}
		}
	}
	return errors.New(strings.NewReplacer(pairs...).Replace(err.Error()))
}
