package keystore

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// The kinds that hold keys.
const (
	Secret    = "Secret"
	ConfigMap = "ConfigMap"
)

// Name identifies a Secret or ConfigMap in the namespace.
type Name struct{ Kind, Name string }

func (n Name) String() string { return n.Kind + " " + n.Name }

// record is a Secret or a ConfigMap, with its data in one form.
type record struct {
	*metav1.ObjectMeta
	data map[string][]byte

	secret    *corev1.Secret
	configMap *corev1.ConfigMap
}

func secretRecord(secret *corev1.Secret) *record {
	return &record{ObjectMeta: &secret.ObjectMeta, data: secret.Data, secret: secret}
}

func configMapRecord(configMap *corev1.ConfigMap) *record {
	data := make(map[string][]byte, len(configMap.Data))
	for key, value := range configMap.Data {
		data[key] = []byte(value)
	}
	return &record{ObjectMeta: &configMap.ObjectMeta, data: data, configMap: configMap}
}

// newRecord has no owner, so that nothing collects it.
func (s Store) newRecord(name Name, cluster string) *record {
	meta := manifest.Meta(s.Namespace, name.Name)
	meta.Labels = map[string]string{Label: "true", layout.ClusterLabel: cluster}
	if name.Kind == ConfigMap {
		return configMapRecord(&corev1.ConfigMap{ObjectMeta: meta})
	}
	return secretRecord(&corev1.Secret{ObjectMeta: meta})
}

func (r *record) name() Name {
	if r.secret != nil {
		return Name{Secret, r.Name}
	}
	return Name{ConfigMap, r.Name}
}

func (r *record) stored() bool { return r.ResourceVersion != "" }

func (r *record) ours() bool { return metav1.HasLabel(*r.ObjectMeta, Label) }

// find returns nil only if the API server says that there is no such object.
func (s Store) find(ctx context.Context, name Name) (*record, error) {
	var found *record
	var err error
	if name.Kind == ConfigMap {
		var configMap *corev1.ConfigMap
		if configMap, err = s.Client.Find[corev1.ConfigMap](ctx, s.Namespace, name.Name); configMap != nil {
			found = configMapRecord(configMap)
		}
	} else {
		var secret *corev1.Secret
		if secret, err = s.Client.Find[corev1.Secret](ctx, s.Namespace, name.Name); secret != nil {
			found = secretRecord(secret)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return found, nil
}

// save fails with AlreadyExists or Conflict if another writer came first.
func (s Store) save(ctx context.Context, r *record) (err error) {
	if r.secret != nil {
		r.secret.Data = r.data
		err = put(ctx, s.Client, r.secret)
	} else {
		r.configMap.Data = make(map[string]string, len(r.data))
		for key, value := range r.data {
			r.configMap.Data[key] = string(value)
		}
		err = put(ctx, s.Client, r.configMap)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", r.name(), err)
	}
	return nil
}

func put[T any, P kube.Object[T]](ctx context.Context, client *kube.Client, object P) error {
	stored, err := client.Save[T](ctx, object)
	if err == nil {
		*object = *stored
	}
	return err
}
