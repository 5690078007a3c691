package api

// Kubernetes configures the upstream distribution.
type Kubernetes struct {
	// A release from v1.31.0 to v1.37, such as v1.34.3.
	Version string `json:"version"`
	// Tunnels logs, exec, webhooks and aggregated APIs to workers behind NAT.
	Konnectivity Switch `json:"konnectivity,omitzero"`
	// kube-proxy in the guest.
	KubeProxy KubeProxy `json:"kubeProxy,omitzero"`
	// CoreDNS in the guest.
	CoreDNS Switch `json:"coreDNS,omitzero"`
	// The https URL that new service account tokens name as their issuer, for a
	// cloud's workload identity. Tokens of the default issuer, which is
	// https://kubernetes.default.svc.DOMAIN, stay valid.
	TokenIssuer string `json:"tokenIssuer,omitempty"`
	// Lets people sign in with an OpenID Connect provider.
	OIDC *OIDC `json:"oidc,omitempty"`
}

// Switch turns off something that is on by default.
type Switch struct {
	// Default true.
	Enabled *bool `json:"enabled,omitempty"`
}

// On reports whether the feature is wanted.
func (s Switch) On() bool { return s.Enabled == nil || *s.Enabled }

// KubeProxy configures kube-proxy.
type KubeProxy struct {
	Switch
	// Raises each node's connection tracking limit to this many entries a core.
	// Default 0, which leaves the node's limits alone.
	ConntrackMaxPerCore int32 `json:"conntrackMaxPerCore,omitempty"`
}

// OIDC names an OpenID Connect provider whose ID tokens the API server accepts.
type OIDC struct {
	// The provider's https URL, as in its tokens' iss claim.
	IssuerURL string `json:"issuerURL"`
	// The audience that tokens must have.
	ClientID string `json:"clientID"`
	// The PEM bundle that verifies the provider. Default: the image's public roots.
	CA string `json:"ca,omitempty"`
	// The claim that names the user. Default sub.
	UsernameClaim string `json:"usernameClaim,omitempty"`
	// Put before user names, so that no token can pose as a system user. Default oidc:.
	UsernamePrefix string `json:"usernamePrefix,omitempty" zero:"a token could then pose as a system user"`
	// The claim that lists the user's groups. Default: no groups.
	GroupsClaim string `json:"groupsClaim,omitempty"`
	// Put before group names, so that no token can claim system:masters. Default oidc:.
	GroupsPrefix string `json:"groupsPrefix,omitempty" zero:"a token could then claim system:masters"`
	// Claims that tokens must have, with their values.
	RequiredClaims map[string]string `json:"requiredClaims,omitempty"`
}
