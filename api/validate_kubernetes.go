package api

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The supported minor versions of Kubernetes 1.
const (
	OldestMinor = 31
	NewestMinor = 37
)

func (k *Kubernetes) validate(faults *Faults, path *field.Path) {
	switch version, minor := path.Child("version"), k.Minor(); {
	case !faults.require(version, k.Version):
	case minor == 0 || strings.Contains(k.Version, "+"):
		faults.Add(version, "must name a release in full, with its patch number, such as v1.34.3")
	case minor < OldestMinor || minor > NewestMinor:
		faults.Add(version, "v1.%d is not supported; the range is v1.%d to v1.%d", minor, OldestMinor, NewestMinor)
	}
	if k.KubeProxy.ConntrackMaxPerCore < 0 {
		faults.Add(path.Child("kubeProxy", "conntrackMaxPerCore"), "cannot be negative")
	}
	if k.TokenIssuer != "" {
		faults.checkHTTPS(path.Child("tokenIssuer"), k.TokenIssuer)
	}
	if k.OIDC != nil {
		k.OIDC.validate(faults, path.Child("oidc"))
	}
}

func (o *OIDC) validate(faults *Faults, path *field.Path) {
	faults.checkHTTPS(path.Child("issuerURL"), o.IssuerURL)
	faults.require(path.Child("clientID"), o.ClientID)
	faults.checkExact(path.Child("clientID"), o.ClientID)
	faults.checkExact(path.Child("usernameClaim"), o.UsernameClaim)
	faults.checkExact(path.Child("groupsClaim"), o.GroupsClaim)
	if o.CA != "" {
		faults.checkCertificates(path.Child("ca"), o.CA)
	}
	validateIdentityPrefix(faults, path.Child("usernamePrefix"), o.UsernamePrefix)
	validateIdentityPrefix(faults, path.Child("groupsPrefix"), o.GroupsPrefix)
	if _, unnamed := o.RequiredClaims[""]; unnamed {
		faults.Add(path.Child("requiredClaims"), "has a claim without a name")
	}
}

func validateIdentityPrefix(faults *Faults, path *field.Path, prefix string) {
	for _, reserved := range []string{"system:", "planewright:"} {
		if strings.HasPrefix(prefix, reserved) || strings.HasPrefix(reserved, prefix) {
			faults.Add(path, "would let a token claim a name that starts with %s", reserved)
		}
	}
}
