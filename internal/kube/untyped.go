package kube

import (
	"context"
	"encoding/json"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// Metadata is an object without its spec, status or data.
type Metadata = metav1.PartialObjectMetadata

// GetJSON reads an object of any kind.
func (c *Client) GetJSON(ctx context.Context, r Resource, namespace, name string) ([]byte, error) {
	return body(do(ctx, c.collection(http.MethodGet, r, namespace).Name(name)))
}

// FindMetadata reads an object's metadata. It returns nil if there is no such object.
func (c *Client) FindMetadata(ctx context.Context, r Resource, namespace, name string) (*Metadata, error) {
	object, err := into[Metadata](ctx, c.collection(http.MethodGet, r, namespace).Name(name), acceptMetadata)
	if IsAbsent(err) {
		return nil, nil
	}
	return object, err
}

// ListMetadata lists metadata in one namespace or, with none, in all.
func (c *Client) ListMetadata(ctx context.Context, r Resource, namespace string, options metav1.ListOptions) (*metav1.PartialObjectMetadataList, error) {
	return into[metav1.PartialObjectMetadataList](ctx, withOptions(c.collection(http.MethodGet, r, namespace), &options), acceptMetadataList)
}

// Apply applies an object's JSON on the server, taking contested fields from other managers.
func (c *Client) Apply(ctx context.Context, r Resource, namespace, name, manager string, object []byte) (*Metadata, error) {
	return into[Metadata](ctx, c.apply(r, namespace, name, manager, object), acceptMetadata)
}

// DryRunApply returns as JSON what Apply would store.
func (c *Client) DryRunApply(ctx context.Context, r Resource, namespace, name, manager string, object []byte) ([]byte, error) {
	return body(do(ctx, c.apply(r, namespace, name, manager, object).Param("dryRun", metav1.DryRunAll)))
}

// DryRunUpdate returns as JSON what replacing an object would store.
func (c *Client) DryRunUpdate(ctx context.Context, r Resource, namespace, name string, object []byte) ([]byte, error) {
	request := c.collection(http.MethodPut, r, namespace).Name(name).Param("dryRun", metav1.DryRunAll)
	return body(do(ctx, request.SetHeader("Content-Type", runtime.ContentTypeJSON).Body(object)))
}

// PatchAny changes an object of any kind.
func (c *Client) PatchAny(ctx context.Context, r Resource, namespace, name string, kind types.PatchType, patch []byte) (*Metadata, error) {
	return into[Metadata](ctx, c.patch(r, namespace, name, kind, patch), acceptMetadata)
}

// DeleteAny removes an object, and in the background what it owns. It is no error
// if the object is gone or, where uid is given, another has taken its name.
func (c *Client) DeleteAny(ctx context.Context, r Resource, namespace, name string, uid types.UID) error {
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	if uid != "" {
		options.Preconditions = metav1.NewUIDPreconditions(string(uid))
	}
	data, err := json.Marshal(options)
	if err != nil {
		return err
	}
	request := c.collection(http.MethodDelete, r, namespace).Name(name).SetHeader("Content-Type", runtime.ContentTypeJSON)
	err = do(ctx, request.Body(data)).Error()
	if IsAbsent(err) || uid != "" && apierrors.IsConflict(err) {
		return nil
	}
	return err
}

func (c *Client) apply(r Resource, namespace, name, manager string, object []byte) *rest.Request {
	return c.patch(r, namespace, name, types.ApplyYAMLPatchType, object).Param("fieldManager", manager).Param("force", "true")
}

func (c *Client) patch(r Resource, namespace, name string, kind types.PatchType, patch []byte) *rest.Request {
	return c.collection(http.MethodPatch, r, namespace).Name(name).SetHeader("Content-Type", string(kind)).Body(patch)
}
