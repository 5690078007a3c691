package keeper

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/pki/keystore"
)

// suppliedExpiry is that of the certificates which the keeper did not issue, and so will not renew.
func (k *Keeper) suppliedExpiry(ctx context.Context, config layout.KeeperConfig, workloads []workload) (time.Time, error) {
	k.supplied.reset()
	var files [][]byte
	for name, references := range suppliedSecrets(config, workloads) {
		secret, err := k.supplied.find[corev1.Secret](ctx, name)
		if err != nil {
			return time.Time{}, err
		}
		if secret == nil {
			continue
		}
		for key, file := range secret.Data {
			if slices.ContainsFunc(references, func(r controlplane.Reference) bool { return len(r.Keys) == 0 || slices.Contains(r.Keys, key) }) {
				files = append(files, file)
			}
		}
	}
	return pki.EarliestExpiry(files), nil
}

// suppliedSecrets maps the name of each Secret that the keeper does not fill with keys to its uses.
func suppliedSecrets(config layout.KeeperConfig, workloads []workload) map[string][]controlplane.Reference {
	secrets, whole := map[string][]controlplane.Reference{}, []controlplane.Reference{{}}
	for _, w := range workloads {
		if !metav1.HasLabel(*w.ObjectMeta, layout.ClusterLabel) {
			continue
		}
		for _, reference := range controlplane.References(&w.template.Spec) {
			if reference.Kind == keystore.Secret {
				secrets[reference.Name] = append(secrets[reference.Name], reference)
			}
		}
	}
	if !config.ManagesKeys() {
		secrets[config.GuestKubeconfig] = whole
	}
	for _, need := range config.Needs {
		switch {
		case !need.UsesRoots() || need.Public:
		case config.ManagesKeys():
			delete(secrets, need.Name)
		default:
			// No pod mounts those that are for the guest or for people.
			secrets[need.Name] = whole
		}
	}
	return secrets
}
