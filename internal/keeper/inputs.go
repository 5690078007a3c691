package keeper

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/pki/keystore"
)

// inputs reads from the namespace and remembers the names that it has read,
// present or not, so that a watch can tell when what was built on them is stale.
type inputs struct {
	Options
	mutex sync.Mutex
	read  map[keystore.Name]bool
	stale bool
}

// changed reports whether the object is one that has been read.
func (in *inputs) changed(name keystore.Name) bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.stale = in.stale || in.read[name]
	return in.read[name]
}

func (in *inputs) expire() {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.stale = true
}

// reset reports whether anything has changed, and if so starts afresh.
func (in *inputs) reset() bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	stale := in.stale
	if stale {
		in.stale, in.read = false, nil
	}
	return stale
}

// find returns nil if there is no such object.
func (in *inputs) find[T any, P kube.Object[T]](ctx context.Context, name string) (*T, error) {
	read := keystore.Name{Kind: kube.ResourceOf[T]().Kind, Name: name}
	// Before the call, so that a change during it counts.
	in.mutex.Lock()
	if in.read == nil {
		in.read = map[keystore.Name]bool{}
	}
	in.read[read] = true
	in.mutex.Unlock()

	object, err := in.Client.Find[T, P](ctx, in.Namespace, name)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", read, err)
	}
	return object, nil
}

// value returns what a source other than a host holds, or nil if it does not exist yet.
func (in *inputs) value(ctx context.Context, from guest.Source) ([]byte, error) {
	switch {
	case from.Secret != "":
		secret, err := in.find[corev1.Secret](ctx, from.Secret)
		if secret == nil {
			return nil, err
		}
		if value, present := secret.Data[from.Key]; present {
			return append([]byte{}, value...), nil
		}
		return nil, nil
	case from.ConfigMap != "":
		configMap, err := in.find[corev1.ConfigMap](ctx, from.ConfigMap)
		if configMap == nil {
			return nil, err
		}
		if text, present := configMap.Data[from.Key]; present {
			return []byte(text), nil
		}
		return configMap.BinaryData[from.Key], nil
	default:
		service, err := in.find[corev1.Service](ctx, from.Service)
		if service == nil || service.Spec.ClusterIP == "" || service.Spec.ClusterIP == corev1.ClusterIPNone {
			return nil, err
		}
		return []byte(service.Spec.ClusterIP), nil
	}
}

// required is value for what the set itself must hold.
func (in *inputs) required(ctx context.Context, from guest.Source) ([]byte, error) {
	value, err := in.value(ctx, from)
	if err == nil && value == nil {
		return nil, fmt.Errorf("%s is missing", from)
	}
	return value, err
}
