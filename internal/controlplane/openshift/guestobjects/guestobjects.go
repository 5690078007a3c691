// Package guestobjects describes part of an OpenShift control plane.
package guestobjects

import "github.com/planewright/planewright/internal/controlplane"

// Describe adds it to the plane.
func Describe(*controlplane.Plane) {}
