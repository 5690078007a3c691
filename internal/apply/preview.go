package apply

import (
	"context"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/retry"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
)

// Preview has the API server try each update without storing it, and sets
// Before and After. An update that it refuses gets an Err, and one that would
// change nothing but who owns the fields becomes Unchanged.
func (p *Plan) Preview(ctx context.Context) {
	updates := slices.DeleteFunc(slices.Clone(p.Changes), func(c *Change) bool { return !c.due || c.Action != api.ActionUpdate })
	each(updates, func(c *Change) {
		if err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return p.engine.preview(ctx, c) }); err != nil {
			c.fail("try", err)
		} else if reflect.DeepEqual(c.Before, c.After) {
			c.Action = api.ActionUnchanged
		}
	})
}

func (e *Engine) preview(ctx context.Context, c *Change) error {
	data, err := manifest.JSON(c.Object)
	if err != nil {
		return err
	}
	before, err := decode(e.Client.GetJSON(ctx, c.resource, c.namespace, c.Ref.Name))
	if err != nil {
		return err
	}
	after, err := decode(e.Client.DryRunApply(ctx, c.resource, c.namespace, c.Ref.Name, e.Manager, data))
	if intruders := e.intruders(c, before.GetManagedFields()); len(intruders) > 0 {
		switch {
		case err == nil:
			after, err = e.previewTakeOver(ctx, c, after, intruders, nil)
		case apierrors.IsInvalid(err):
			// An intruder's field can exclude one of ours, as two ports of one name do.
			// The real apply comes after the take-over, which a dry run cannot store.
			after, err = e.previewTakeOver(ctx, c, before.DeepCopy(), intruders.Insert(e.Manager), data)
		}
	}
	if err != nil {
		return err
	}
	c.Before, c.After = essence(before), essence(after)
	return nil
}

// previewTakeOver removes what only the leaving managers own, adds the fields
// of a JSON object if there is one, and has the API server put the defaults back.
func (e *Engine) previewTakeOver(ctx context.Context, c *Change, object *unstructured.Unstructured, leaving sets.Set[string], added []byte) (*unstructured.Unstructured, error) {
	if err := removeFields(object, func(m metav1.ManagedFieldsEntry) bool { return leaving.Has(m.Manager) && m.Subresource == "" }); err != nil {
		return nil, err
	}
	if added != nil {
		fields, err := decode(added, nil)
		if err != nil {
			return nil, err
		}
		overlay(object.Object, fields.Object)
	}
	data, err := json.Marshal(object.Object)
	if err != nil {
		return nil, err
	}
	return decode(e.Client.DryRunUpdate(ctx, c.resource, c.namespace, c.Ref.Name, data))
}

func decode(data []byte, err error) (*unstructured.Unstructured, error) {
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	return object, json.Unmarshal(data, &object.Object)
}

// essence drops what the API server and controllers keep for themselves, and
// kubectl's copy of the object, which for a Secret holds its values.
func essence(object *unstructured.Unstructured) map[string]any {
	delete(object.Object, "status")
	for _, name := range []string{"managedFields", "resourceVersion", "generation", "uid", "creationTimestamp"} {
		unstructured.RemoveNestedField(object.Object, "metadata", name)
	}
	annotations := object.GetAnnotations()
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	delete(annotations, "deployment.kubernetes.io/revision")
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
	return object.Object
}
