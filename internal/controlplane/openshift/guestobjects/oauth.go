package guestobjects

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// oauthServingCert is the ConfigMap by which the console and the OAuth proxies trust the OAuth server.
const (
	oauthServingCert    = "oauth-serving-cert"
	oauthServingCertKey = "ca-bundle.crt"
	oauthTrustBundle    = "openshift-oauth-trust"
)

type oauthClient struct {
	header
	GrantMethod           string   `json:"grantMethod"`
	RedirectURIs          []string `json:"redirectURIs"`
	RespondWithChallenges bool     `json:"respondWithChallenges,omitempty"`
}

func (c *oauthClient) DeepCopyObject() runtime.Object { return deepCopy(c) }

func newOAuthClient(name string, redirectURIs ...string) *oauthClient {
	ref := manifest.Ref{APIVersion: "oauth.openshift.io/v1", Kind: "OAuthClient", Name: name}
	return &oauthClient{header: headerOf(ref, nil), GrantMethod: "auto", RedirectURIs: redirectURIs}
}

var oauthTrustParcel = guest.Static(oauthTrustBundle, func() []manifest.Object {
	return []manifest.Object{&corev1.ConfigMap{ObjectMeta: manifest.Meta(managedConfigNamespace, oauthServingCert)}}
})

func deliverOAuth(p *controlplane.Plane) {
	url := p.Spec.OpenShift.OAuthURL()
	browser := newOAuthClient("openshift-browser-client", url+"/oauth/token/display")
	challenging := newOAuthClient("openshift-challenging-client", url+"/oauth/token/implicit")
	challenging.RespondWithChallenges = true
	p.Deliver(p.Bundle(guest.Terms{
		Name:     "openshift-oauth-clients",
		Requires: []string{"oauthclients.oauth.openshift.io"},
		Fills:    []guest.Fill{generated("browser-client-secret", manifest.RefOf(browser), "secret")},
	}, browser, challenging, newOAuthClient("openshift-cli-client", "http://127.0.0.1/callback", "http://[::1]/callback")))

	if p.Spec.PKI == api.ExternalPKI {
		p.Require(api.Prerequisite{
			Kind: "ConfigMap", Name: oauthServingCert, Keys: []string{oauthServingCertKey}, InGuest: true,
			Reason: "in " + managedConfigNamespace + ", for the console to trust the OAuth server; pki is External",
		})
		return
	}
	p.Deliver(fixedBundle(p, oauthTrustParcel, guest.Terms{Name: oauthTrustBundle, After: []string{BaseBundle}, Fills: []guest.Fill{{
		Object: manifest.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: managedConfigNamespace, Name: oauthServingCert},
		Path:   []string{"data", oauthServingCertKey},
		From:   guest.Source{ConfigMap: oauthServerCA, Key: caKey},
	}}}))
}
