package kubernetes

import "github.com/planewright/planewright/internal/controlplane"

// Describe adds it to the plane.
func Describe(*controlplane.Plane) {}
