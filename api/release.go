package api

// Release is what an OpenShift release image says about itself.
type Release struct {
	// The OpenShift version, such as 4.17.3.
	Version string `json:"version"`
	// The version of Kubernetes in it, such as 1.30.5.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// Component images by tag name, such as hyperkube.
	Images map[string]string `json:"images"`
}
