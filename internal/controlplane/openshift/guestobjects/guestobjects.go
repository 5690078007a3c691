// Package guestobjects describes what an OpenShift guest needs and its release
// does not bring: configuration, RBAC, aggregated APIs, the tunnel's agent and metrics.
//
// The base bundle waits for nothing, and lets the hosted controllers start.
// They then serve or install the APIs that the other bundles wait for, each
// bundle for its own, so that one missing operator holds back nothing else.
package guestobjects

import (
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// BaseBundle holds the guest's namespaces, RBAC and first CRDs.
const BaseBundle = "openshift-base"

// What the control plane's components keep in the management cluster for the guest.
const (
	// generatedSecret has the keys cluster-uuid, browser-client-secret and registry-http-secret.
	generatedSecret = "cluster-secrets"
	// registrySecret has the key http-secret, if the spec gives that value.
	registrySecret = "image-registry"
	// nodeAgentSecret has the client certificate of the guest's konnectivity agents.
	nodeAgentSecret = "konnectivity-node-agent"

	// These ConfigMaps have the key caKey.
	aggregatedAPICA = "aggregated-api-ca"
	konnectivityCA  = "konnectivity-ca-bundle"
	oauthServerCA   = "oauth-openshift"
	caKey           = "ca.crt"
)

// Describe adds the guest's objects to the plane.
func Describe(p *controlplane.Plane) {
	o := p.Spec.OpenShift
	p.Deliver(base(p), configuration(p), clusterVersion(p), aggregatedAPIs(p), router(p), alerts(p))
	if o.OAuth != nil {
		deliverOAuth(p)
	}
	if o.ImageRegistry != nil {
		p.Deliver(imageRegistry(p))
	}
	if o.Konnectivity.On() {
		p.Deliver(nodeAgent(p))
	}
	deliverMetrics(p)
}

// fixedBundle holds only objects that do not depend on the spec.
func fixedBundle(p *controlplane.Plane, static func() (*guest.Parcel, error), terms guest.Terms) guest.Bundle {
	return guest.Bundle{Terms: terms, Parcels: []*guest.Parcel{p.Parcel(static())}}
}

// generated is a value that the keeper made. A cluster that had one before keeps its own.
func generated(key string, object manifest.Ref, path ...string) guest.Fill {
	return guest.Fill{Object: object, Path: path, From: guest.Source{Secret: generatedSecret, Key: key}, KeepLive: true}
}

// release returns the version and the image of one tag. The management
// components report a release that is missing or lacks the tag.
func release(p *controlplane.Plane, tag string) (version, image string) {
	if pinned := p.Spec.OpenShift.Release; pinned != nil {
		return pinned.Version, pinned.Images[tag]
	}
	return "", ""
}
