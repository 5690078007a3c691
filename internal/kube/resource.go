package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/planewright/planewright/internal/manifest"
)

// ErrNotServed means that the API server has no such kind, as before its CRD is established.
var ErrNotServed = errors.New("the API server does not serve this kind")

// Resource is a collection of the API, such as apps/v1 deployments.
type Resource struct {
	APIVersion, Kind, Plural string
	// ClusterScoped is known only to Discover. Calls ignore the namespace if it is set.
	ClusterScoped bool
}

// ResourceOf returns the resource of a type from k8s.io/api, or of its list type.
func ResourceOf[T any]() Resource {
	goType := reflect.TypeFor[T]()
	if items, isList := goType.FieldByName("Items"); isList {
		goType = items.Type.Elem()
	}
	ref := manifest.RefOf(reflect.New(goType).Interface().(manifest.Object))
	return BuiltIn(ref.APIVersion, ref.Kind)
}

// BuiltIn returns the resource of a kind that is part of Kubernetes, without asking the server.
func BuiltIn(apiVersion, kind string) Resource {
	plural, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, kind))
	return Resource{APIVersion: apiVersion, Kind: kind, Plural: plural.Resource}
}

// Discover finds the resource of any kind, or fails with ErrNotServed. It remembers what it finds.
func (c *Client) Discover(ctx context.Context, apiVersion, kind string) (Resource, error) {
	isKind := func(r Resource) bool { return r.Kind == kind }
	remembered, _ := c.discovered.Load(apiVersion)
	resources, _ := remembered.([]Resource)
	if !slices.ContainsFunc(resources, isKind) {
		var err error
		if resources, err = c.resources(ctx, apiVersion); err != nil {
			return Resource{}, err
		}
	}
	if i := slices.IndexFunc(resources, isKind); i >= 0 {
		return resources[i], nil
	}
	return Resource{}, fmt.Errorf("%s %s: %w", apiVersion, kind, ErrNotServed)
}

// Serves reports whether any version of an API is served now. The API is named as a CRD is: plural.group.
func (c *Client) Serves(ctx context.Context, name string) (bool, error) {
	plural, group, _ := strings.Cut(name, ".")
	_, err := c.search(ctx, group, func(r Resource) bool { return r.Plural == plural })
	if errors.Is(err, ErrNotServed) {
		return false, nil
	}
	return err == nil, err
}

// DiscoverAnyVersion finds a kind in whichever version of its group is served now.
func (c *Client) DiscoverAnyVersion(ctx context.Context, kind schema.GroupKind) (Resource, error) {
	return c.search(ctx, kind.Group, func(r Resource) bool { return r.Kind == kind.Kind })
}

func (c *Client) search(ctx context.Context, group string, wanted func(Resource) bool) (Resource, error) {
	served := metav1.APIGroup{Versions: []metav1.GroupVersionForDiscovery{{GroupVersion: "v1"}}}
	if group != "" {
		served.Versions = nil
		if err := c.discovery(ctx, "/apis/"+group, &served); err != nil {
			return Resource{}, err
		}
	}
	for _, version := range served.Versions {
		resources, err := c.resources(ctx, version.GroupVersion)
		if err != nil {
			return Resource{}, err
		}
		if i := slices.IndexFunc(resources, wanted); i >= 0 {
			return resources[i], nil
		}
	}
	return Resource{}, ErrNotServed
}

func (c *Client) resources(ctx context.Context, apiVersion string) ([]Resource, error) {
	var list metav1.APIResourceList
	if err := c.discovery(ctx, prefix(apiVersion), &list); err != nil {
		return nil, err
	}
	var resources []Resource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			resources = append(resources, Resource{APIVersion: apiVersion, Kind: r.Kind, Plural: r.Name, ClusterScoped: !r.Namespaced})
		}
	}
	c.discovered.Store(apiVersion, resources)
	return resources, nil
}

// discovery leaves the document empty if the path is not served.
func (c *Client) discovery(ctx context.Context, path string, document any) error {
	data, err := body(do(ctx, c.Request(http.MethodGet, path)))
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("discover %s: %w", path, err)
	}
	return json.Unmarshal(data, document)
}

func prefix(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

// collection starts a call to a resource in one namespace or, with none, in all.
func (c *Client) collection(method string, r Resource, namespace string) *rest.Request {
	return c.Request(method, prefix(r.APIVersion)).
		NamespaceIfScoped(namespace, namespace != "" && !r.ClusterScoped).
		Resource(r.Plural)
}
