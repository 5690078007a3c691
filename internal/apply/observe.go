package apply

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/kube"
)

// pageSize bounds memory where a namespace holds many objects that are not ours.
const pageSize = 250

// observe finds each change's resource and live metadata, with one call for each kind in each namespace.
func (e *Engine) observe(ctx context.Context, changes []*Change, vacant bool) {
	type kind struct{ apiVersion, kind string }
	each(groupBy(changes, func(c *Change) kind { return kind{c.Ref.APIVersion, c.Ref.Kind} }), func(group []*Change) {
		e.resolve(ctx, group)
	})
	if vacant {
		return
	}
	type collection struct {
		resource  kube.Resource
		namespace string
	}
	each(groupBy(changes, func(c *Change) collection { return collection{c.resource, c.namespace} }), func(group []*Change) {
		if group[0].resource == (kube.Resource{}) {
			return
		}
		if err := e.read(ctx, group); err != nil {
			for _, c := range group {
				c.fail("read", err)
			}
		}
	})
}

// resolve takes changes of one apiVersion and kind.
func (e *Engine) resolve(ctx context.Context, group []*Change) {
	ref := group[0].Ref
	resource, err := e.Client.Discover(ctx, ref.APIVersion, ref.Kind)
	if errors.Is(err, kube.ErrNotServed) && group[0].Object == nil {
		// An upgrade may have retired the version in which these were applied.
		resource, err = e.Client.DiscoverAnyVersion(ctx, identify(ref).GroupKind)
	}
	for _, c := range group {
		if err == nil {
			c.locate(resource)
		} else if !errors.Is(err, kube.ErrNotServed) {
			c.fail("read", err)
		}
	}
}

func (c *Change) locate(resource kube.Resource) {
	c.resource = resource
	if !resource.ClusterScoped {
		c.namespace = cmp.Or(c.Ref.Namespace, metav1.NamespaceDefault)
	}
}

// read takes changes of one collection.
func (e *Engine) read(ctx context.Context, group []*Change) error {
	resource, namespace := group[0].resource, group[0].namespace
	options := metav1.ListOptions{Limit: pageSize}
	byName := map[string][]*Change{}
	for _, c := range group {
		byName[c.Ref.Name] = append(byName[c.Ref.Name], c)
	}
	if len(group) == 1 {
		live, err := e.Client.FindMetadata(ctx, resource, namespace, group[0].Ref.Name)
		group[0].live = live
		return unlessUnserved(err)
	}
	for {
		page, err := e.Client.ListMetadata(ctx, resource, namespace, options)
		if err != nil {
			return unlessUnserved(err)
		}
		for _, item := range page.Items {
			for _, c := range byName[item.Name] {
				c.live = new(item)
			}
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return nil
		}
	}
}

// unlessUnserved forgives the 404 of a kind whose CRD has been deleted since it was discovered.
func unlessUnserved(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func groupBy[K comparable](changes []*Change, key func(*Change) K) [][]*Change {
	groups := map[K][]*Change{}
	for _, c := range changes {
		groups[key(c)] = append(groups[key(c)], c)
	}
	return slices.Collect(maps.Values(groups))
}
