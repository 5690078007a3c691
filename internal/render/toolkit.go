package render

import (
	"context"
	"errors"
)

func (r *Renderer) readToolkit(context.Context, Request) (*Cluster, error) {
	return nil, errors.ErrUnsupported
}

// refuseToolkitFile explains a body that failed to decode because it is the ROKS toolkit's.
func refuseToolkitFile([]byte) error { return nil }
