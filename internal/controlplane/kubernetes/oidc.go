package kubernetes

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
)

type authenticationConfiguration struct {
	metav1.TypeMeta
	JWT []jwtAuthenticator `json:"jwt"`
}

type jwtAuthenticator struct {
	Issuer struct {
		URL                  string   `json:"url"`
		Audiences            []string `json:"audiences"`
		CertificateAuthority string   `json:"certificateAuthority,omitempty"`
	} `json:"issuer"`
	ClaimValidationRules []requiredClaim `json:"claimValidationRules,omitempty"`
	ClaimMappings        struct {
		Username prefixedClaim `json:"username"`
		Groups   prefixedClaim `json:"groups,omitzero"`
	} `json:"claimMappings"`
}

type requiredClaim struct {
	Claim         string `json:"claim"`
	RequiredValue string `json:"requiredValue"`
}

type prefixedClaim struct {
	Claim  string `json:"claim"`
	Prefix string `json:"prefix"`
}

func addOIDC(p *controlplane.Plane, apiServer *controlplane.Container, files map[string]string) {
	oidc := p.Spec.Kubernetes.OIDC
	if oidc == nil {
		return
	}
	var jwt jwtAuthenticator
	jwt.Issuer.URL, jwt.Issuer.Audiences, jwt.Issuer.CertificateAuthority = oidc.IssuerURL, []string{oidc.ClientID}, oidc.CA
	jwt.ClaimMappings.Username = prefixedClaim{oidc.UsernameClaim, oidc.UsernamePrefix}
	if oidc.GroupsClaim != "" {
		jwt.ClaimMappings.Groups = prefixedClaim{oidc.GroupsClaim, oidc.GroupsPrefix}
	}
	for _, claim := range slices.Sorted(maps.Keys(oidc.RequiredClaims)) {
		jwt.ClaimValidationRules = append(jwt.ClaimValidationRules, requiredClaim{claim, oidc.RequiredClaims[claim]})
	}
	apiVersion := "apiserver.config.k8s.io/v1"
	// v1 came with 1.34, but during an upgrade the pods of the minor before read this file too.
	if p.Spec.Kubernetes.Minor() <= 34 {
		apiVersion += "beta1"
	}
	const file = "authentication.yaml"
	files[file] = p.YAML(authenticationConfiguration{
		APIVersion: apiVersion, Kind: "AuthenticationConfiguration",
		JWT: []jwtAuthenticator{jwt},
	})
	apiServer.Flags = append(apiServer.Flags, wired("authentication-config", configDir+file))
	// The API server does not start with both the file and these.
	apiServer.Reserved = append(apiServer.Reserved, "oidc-issuer-url", "oidc-client-id", "oidc-ca-file", "oidc-signing-algs",
		"oidc-username-claim", "oidc-username-prefix", "oidc-groups-claim", "oidc-groups-prefix", "oidc-required-claim")
}
