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

	"github.com/planewright/planewright/internal/manifest"
)

// Object is a pointer to an object type of k8s.io/api.
type Object[T any] interface {
	*T
	manifest.Object
}

// ListOf is a pointer to a list type of k8s.io/api.
type ListOf[L any] interface {
	*L
	runtime.Object
	metav1.ListInterface
}

// Get reads an object. The namespace is empty for one that has none.
func (c *Client) Get[T any, P Object[T]](ctx context.Context, namespace, name string) (*T, error) {
	return into[T, P](ctx, c.collection(http.MethodGet, ResourceOf[T](), namespace).Name(name), acceptTyped)
}

// Find is Get, but returns nil and no error if the server says that there is no such object.
func (c *Client) Find[T any, P Object[T]](ctx context.Context, namespace, name string) (*T, error) {
	object, err := c.Get[T, P](ctx, namespace, name)
	if IsAbsent(err) {
		return nil, nil
	}
	return object, err
}

// IsAbsent reports whether the API server itself said NotFound. A bare 404,
// which a proxy in front of it can send too, is no proof that an object is gone.
func IsAbsent(err error) bool {
	return apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err)
}

// List reads a list type, such as corev1.PodList, from one namespace or, with none, from all.
func (c *Client) List[L any, P ListOf[L]](ctx context.Context, namespace string, options metav1.ListOptions) (*L, error) {
	return into[L, P](ctx, withOptions(c.collection(http.MethodGet, ResourceOf[L](), namespace), &options), acceptTyped)
}

// Create makes an object, and returns it as stored.
func (c *Client) Create[T any, P Object[T]](ctx context.Context, object P) (*T, error) {
	return send[T, P](ctx, c.collection(http.MethodPost, ResourceOf[T](), object.GetNamespace()), object)
}

// Update replaces an object, unless its resourceVersion is stale, and returns it as stored.
func (c *Client) Update[T any, P Object[T]](ctx context.Context, object P) (*T, error) {
	return send[T, P](ctx, c.collection(http.MethodPut, ResourceOf[T](), object.GetNamespace()).Name(object.GetName()), object)
}

// Patch changes an object, and returns it as stored. For server-side apply use Apply.
func (c *Client) Patch[T any, P Object[T]](ctx context.Context, namespace, name string, kind types.PatchType, patch []byte) (*T, error) {
	return into[T, P](ctx, c.patch(ResourceOf[T](), namespace, name, kind, patch), acceptTyped)
}

// Delete removes an object if it exists and, where uid is given, still has that UID.
func (c *Client) Delete[T any, P Object[T]](ctx context.Context, namespace, name string, uid types.UID) error {
	return c.DeleteAny(ctx, ResourceOf[T](), namespace, name, uid)
}

func send[T any, P Object[T]](ctx context.Context, request *rest.Request, object P) (*T, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	return into[T, P](ctx, request.SetHeader("Content-Type", runtime.ContentTypeJSON).Body(data), acceptTyped)
}

func withOptions(request *rest.Request, options runtime.Object) *rest.Request {
	return request.SpecificallyVersionedParams(options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}
