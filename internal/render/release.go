package render

import (
	"context"
	"errors"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/release"
)

type beforeRegistryKey struct{}

// BeforeRegistry returns a context under which a render calls prepare before
// it reads a release image, its only wait. An error of prepare ends the render.
func BeforeRegistry(ctx context.Context, prepare func() error) context.Context {
	return context.WithValue(ctx, beforeRegistryKey{}, prepare)
}

// pinRelease reads the release image of a valid OpenShift spec into its release block.
func (r *Renderer) pinRelease(ctx context.Context, spec *api.Cluster) (err error) {
	if r.Releases == nil {
		return api.Faults{{Field: "openshift.release", Detail: "is required, since no registry is read here; `planewright release` prints it"}}
	}
	if prepare, ok := ctx.Value(beforeRegistryKey{}).(func() error); ok {
		if err := prepare(); err != nil {
			return err
		}
	}
	spec.OpenShift.Release, err = r.Releases.Read(ctx, spec.Images.Mirrored(spec.OpenShift.ReleaseImage))
	if refused, ok := errors.AsType[*release.RefusedError](err); ok {
		return api.Faults{{Field: "openshift.releaseImage", Detail: refused.Reason}}
	}
	return err
}
