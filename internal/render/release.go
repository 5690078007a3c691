package render

import (
	"context"
	"errors"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/release"
)

// pinRelease reads the release image of a valid OpenShift spec into its release block.
func (r *Renderer) pinRelease(ctx context.Context, spec *api.Cluster) (err error) {
	if r.Releases == nil {
		return api.Faults{{Field: "openshift.release", Detail: "is required, since no registry is read here; `planewright release` prints it"}}
	}
	spec.OpenShift.Release, err = r.Releases.Read(ctx, spec.Images.Mirrored(spec.OpenShift.ReleaseImage))
	if refused, ok := errors.AsType[*release.RefusedError](err); ok {
		return api.Faults{{Field: "openshift.releaseImage", Detail: refused.Reason}}
	}
	return err
}
