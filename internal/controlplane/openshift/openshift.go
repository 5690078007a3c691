// Package openshift describes part of an OpenShift control plane.
package openshift

import "github.com/planewright/planewright/internal/controlplane"

// Describe adds it to the plane.
func Describe(*controlplane.Plane) {}
