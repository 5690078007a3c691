package render

import (
	"context"
	"errors"

	"github.com/planewright/planewright/api"
)

// pinRelease reads the release image of a valid OpenShift spec into its release block.
func (r *Renderer) pinRelease(context.Context, *api.Cluster) error { return errors.ErrUnsupported }
