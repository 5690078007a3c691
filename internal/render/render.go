// Package render is the one path from a request to a control plane's objects.
package render

import (
	"cmp"
	"context"
	"errors"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/kubernetes"
	"github.com/planewright/planewright/internal/controlplane/openshift"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/release"
)

// What a Renderer's empty fields stand for.
const (
	DefaultNamespacePrefix = "master-"
	// DefaultImage is what `make image` builds. No image is published, and a name
	// under localhost can never be pulled from a stranger's repository.
	DefaultImage = "localhost/planewright:latest"
)

// Renderer holds the service's options. Its zero value is ready to use.
type Renderer struct {
	NamespacePrefix string
	// Image is Planewright's own, for specs that name none.
	Image    string
	Catalog  *addon.Catalog
	Releases *release.Reader
}

// Request is a spec as a caller sent it.
type Request struct {
	// ID may be empty for a toolkit file, which has its own.
	ID       string
	Body     []byte
	FromROKS bool
	// IncludeRegistry is the toolkit's --include-registry.
	IncludeRegistry bool
}

// Cluster is a rendered control plane.
type Cluster struct {
	ID, Namespace string
	// Spec has its defaults, and its release pinned.
	Spec     *api.Cluster
	Warnings []string
	controlplane.Result
}

// Guest returns the guest's objects, unwrapped.
func (c *Cluster) Guest() (manifest.Set, error) { return guest.Objects(c.Bundles) }

// Namespace is where the cluster of that id runs.
func (r *Renderer) Namespace(id string) string { return r.prefix() + id }

// CheckID returns api.Faults unless id can name a cluster.
func (r *Renderer) CheckID(id string) error { return api.ValidateID(id, r.prefix()).Err() }

func (r *Renderer) prefix() string { return cmp.Or(r.NamespacePrefix, DefaultNamespacePrefix) }

// Read decodes a request and renders it. Bad input gives api.Faults, an
// *api.UnreadableError or api.ErrTooLarge.
func (r *Renderer) Read(ctx context.Context, request Request) (*Cluster, error) {
	if request.FromROKS {
		return r.readToolkit(ctx, request)
	}
	spec := new(api.Cluster)
	faults, err := api.Decode(request.Body, spec)
	if err != nil {
		return nil, err
	}
	if len(faults) > 0 {
		if err := refuseToolkitFile(request.Body); err != nil {
			return nil, err
		}
	}
	return r.render(ctx, request.ID, spec, faults)
}

// Render defaults the spec in place, validates it and renders it.
func (r *Renderer) Render(ctx context.Context, id string, spec *api.Cluster) (*Cluster, error) {
	return r.render(ctx, id, spec, nil)
}

// render goes on past the faults that decoding found, so that one answer has them all.
func (r *Renderer) render(ctx context.Context, id string, spec *api.Cluster, faults api.Faults) (*Cluster, error) {
	spec.Default()
	faults.Merge(append(api.ValidateID(id, r.prefix()), spec.Validate()...))
	if spec.OpenShift != nil && spec.OpenShift.Release == nil {
		// No registry is asked on behalf of a spec that will be refused.
		if err := faults.Err(); err != nil {
			return nil, err
		}
		if err := r.pinRelease(ctx, spec); err != nil {
			return nil, err
		}
		faults = spec.Validate()
	}
	plane := controlplane.New(id, r.Namespace(id), spec, cmp.Or(r.Image, DefaultImage))
	switch {
	case spec.Kubernetes != nil:
		kubernetes.Describe(plane)
	case spec.OpenShift != nil:
		openshift.Describe(plane)
	default:
		return nil, faults
	}
	if err := r.installAddons(plane); err != nil {
		return nil, err
	}
	result, err := plane.Finish()
	if later, ok := errors.AsType[api.Faults](err); ok {
		faults.Merge(later)
	}
	if err := cmp.Or(faults.Err(), err); err != nil {
		return nil, err
	}
	return &Cluster{ID: id, Namespace: plane.Namespace, Spec: spec, Result: *result}, nil
}
