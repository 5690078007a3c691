package apply

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
)

// The field managers of kubectl. Those of `rollout restart`, `label` and
// `annotate` are left alone: their marks are meant to stay.
var (
	kubectlAppliers = []string{"kubectl", "kubectl-client-side-apply", "kubectl-last-applied"}
	kubectlEditors  = []string{"kubectl-create", "kubectl-edit", "kubectl-patch", "kubectl-replace", "kubectl-set"}
)

func (e *Engine) ownFields(managers []metav1.ManagedFieldsEntry) *metav1.ManagedFieldsEntry {
	for i, m := range managers {
		if m.Manager == e.Manager && m.Operation == metav1.ManagedFieldsOperationApply && m.FieldsV1 != nil {
			return &managers[i]
		}
	}
	return nil
}

func (e *Engine) fieldsDigest(live *kube.Metadata) string {
	if own := e.ownFields(live.ManagedFields); own != nil {
		return digest(own.FieldsV1.GetRawBytes())
	}
	return ""
}

// intruders names the managers whose fields the next apply is to take over.
// Otherwise a field that an earlier `kubectl apply` set, and that the set no
// longer has, would stay for ever.
func (e *Engine) intruders(c *Change, managers []metav1.ManagedFieldsEntry) sets.Set[string] {
	adopting := e.ownFields(managers) == nil
	// A namespace is shared with whoever prepared it.
	if c.Ref.Kind == "Namespace" || !e.Exclusive && (!adopting || isShared(c)) {
		return nil
	}
	names := sets.New[string]()
	for _, m := range managers {
		if m.Subresource == "" && (slices.Contains(kubectlAppliers, m.Manager) || e.Exclusive && slices.Contains(kubectlEditors, m.Manager)) {
			names.Insert(m.Manager)
		}
	}
	return names
}

// isShared reports whether fields that someone applied to an object may be their own settings or data.
func isShared(c *Change) bool {
	annotations := c.Object.GetAnnotations()
	return annotations[manifest.Keep] == "true" || annotations[manifest.AllowDrift] == "true" || c.Ref.Kind == "Secret" || holdsData(c.Ref)
}

func (e *Engine) takeOver(ctx context.Context, c *Change) error {
	live := c.live
	// A controller that writes the object's status in between causes a conflict.
	return retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		if live == nil && c.live != nil {
			if live, err = e.Client.FindMetadata(ctx, c.resource, c.namespace, c.Ref.Name); err != nil {
				return err
			}
		}
		if live == nil {
			return nil
		}
		patch, err := e.takeOverPatch(c, live.DeepCopy())
		if live = nil; err == nil && patch != nil {
			_, err = e.Client.PatchAny(ctx, c.resource, c.namespace, c.Ref.Name, types.JSONPatchType, patch)
		}
		return err
	})
}

func (e *Engine) takeOverPatch(c *Change, live *kube.Metadata) ([]byte, error) {
	names := e.intruders(c, live.ManagedFields)
	for i, m := range live.ManagedFields {
		if names.Has(m.Manager) && m.Subresource == "" {
			live.ManagedFields[i].Operation = metav1.ManagedFieldsOperationUpdate // the only kind that csaupgrade merges
		}
	}
	return csaupgrade.UpgradeManagedFieldsPatch(live, names, e.Manager)
}
