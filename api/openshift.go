package api

import "k8s.io/apimachinery/pkg/util/validation/field"

// OpenShift configures the OpenShift distribution.
type OpenShift struct {
	// The release image, such as quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64.
	ReleaseImage string `json:"releaseImage"`
	// What the release image holds, from `planewright release`. With it, rendering needs no registry.
	Release *Release `json:"release,omitempty"`
	// Renders a set that applies over a cluster that the ROKS toolkit installed:
	// no Pod Security label, NetworkPolicy, encryption or etcd prefix. Fixed at creation.
	AdoptToolkit bool `json:"adoptToolkit,omitempty"`
}

func (c *Cluster) defaultOpenShift() {}

func (c *Cluster) validateOpenShift(faults *Faults, path *field.Path) {
	faults.checkImage(path.Child("releaseImage"), c.OpenShift.ReleaseImage)
}
