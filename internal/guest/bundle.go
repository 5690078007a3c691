// Package guest carries objects that are meant for a guest cluster through the
// management cluster: the renderer wraps them, and the keeper unwraps them.
package guest

import (
	"github.com/planewright/planewright/internal/manifest"
)

// Bundle is guest objects that are applied, or held back, together.
// Holding one back neither delays the others nor prunes what it applied before.
type Bundle struct {
	Terms
	Parcels []*Parcel
}

// Terms are what the keeper must know about a bundle besides its objects.
type Terms struct {
	Name string `json:"name"`
	// Requires lists APIs, named as CRDs are (plural.group), that the guest must serve first.
	Requires []string `json:"requires,omitempty"`
	// After lists bundles that must have been applied first.
	After []string `json:"after,omitempty"`
	// AfterVersion holds it until all API servers run that version's minor.
	AfterVersion string `json:"afterVersion,omitempty"`
	// Fills hold it until their sources exist.
	Fills []Fill `json:"fills,omitempty"`
}

// Fill puts a value that is known only at run time into a guest object. It
// stands beside the object, not as a marker inside it, so that no user's text
// can be taken for one.
type Fill struct {
	Object manifest.Ref `json:"object"`
	// Path is member names and list positions. Missing members are created.
	Path []string `json:"path"`
	From Source   `json:"from"`
	// Base64 encodes the value, as a Secret's data and a caBundle need.
	Base64 bool `json:"base64,omitempty"`
	// KeepLive prefers a value that the guest's object already has at Path.
	KeepLive bool `json:"keepLive,omitempty"`
}

// Source is one of: a key of a Secret or ConfigMap in the control plane's
// namespace, the cluster IP of a Service there, or the address of a host.
type Source struct {
	Secret    string `json:"secret,omitempty"`
	ConfigMap string `json:"configMap,omitempty"`
	Key       string `json:"key,omitempty"`
	Service   string `json:"service,omitempty"`
	Host      string `json:"host,omitempty"`
	// IPv6 resolves Host to an IPv6 address, not an IPv4 one.
	IPv6 bool `json:"ipv6,omitempty"`
}
