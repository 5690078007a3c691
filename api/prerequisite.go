package api

// Prerequisite is something that a cluster needs and Planewright does not make.
type Prerequisite struct {
	// Secret, ConfigMap or CustomResourceDefinition, for example.
	Kind string `json:"kind"`
	// The object's name.
	Name string `json:"name"`
	// The keys that a Secret or ConfigMap must have.
	Keys []string `json:"keys,omitempty"`
	// True if it must exist in the guest, not in the control plane's namespace.
	InGuest bool `json:"inGuest,omitempty"`
	// What needs it.
	Reason string `json:"reason,omitempty"`
}
