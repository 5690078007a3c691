package roks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planewright/planewright/api"
)

// origin says which key of the toolkit's a native field came from.
type origin struct{ native, key string }

func (c *Conversion) from(native, key string) { c.origins = append(c.origins, origin{native, key}) }

var fixedOrigins = []origin{
	{"id", "clusterID"},
	{"endpoint.host", "externalAPIDNSName"},
	{"endpoint.port", "externalAPIPort"},
	{"endpoint.address", "externalAPIAddress"},
	{"endpoint.konnectivityPort", "konnectivityServerNodePort"},
	{"network.serviceCIDRs", "serviceCIDR"},
	{"network.serviceCIDRs[0]", "serviceCIDR"},
	{"network.podCIDRs", "podCIDR"},
	{"network.podCIDRs[0]", "podCIDR"},
	{"etcd.external.endpoints[0]", "etcdClientName"},
	{"placement.priorityClassName", "masterPriorityClass"},
	{"openshift.releaseImage", "releaseImage"},
	{"openshift.release", "release"},
	{"openshift.baseDomain", "baseDomain"},
	{"openshift.platform", "platformType"},
	{"openshift.cloudProvider", "cloudProvider"},
	{"openshift.networkType", "networkType"},
	{"openshift.ingress.domain", "ingressSubdomain"},
	{"openshift.ingress.type", "routerServiceType"},
	{"openshift.ingress.scope", "endpointPublishingStrategyScope"},
	{"openshift.featureGates.enabled", "extraFeatureGatesEnabled"},
	{"openshift.featureGates.disabled", "extraFeatureGatesDisabled"},
	{"openshift.apiServer.port", "internalAPIPort"},
	{"openshift.apiServer.nodePort", "apiNodePort"},
	{"openshift.openshiftAPIServer.clusterIP", "openshiftAPIClusterIP"},
	{"openshift.openshiftAPIServer.caBundle", "openshiftAPIServerCABundle"},
	{"openshift.openshiftAPIServer.noProxy", "openshiftAPIServerNoProxyHosts"},
	{"openshift.oauthAPIServer.clusterIP", "oauthAPIClusterIP"},
	{"openshift.oauthAPIServer.caBundle", "oauthAPIServerCABundle"},
	{"openshift.oauthAPIServer.noProxy", "oauthAPIServerNoProxyHosts"},
	{"openshift.oauth.host", "externalOauthDNSName"},
	{"openshift.oauth.port", withOAuth},
	{"openshift.oauth.identityProviders", providersKey},
	{"openshift.konnectivity.host", "konnectivityServerURL"},
	{"openshift.konnectivity.serverPort", "konnectivityServerClusterPort"},
	{"openshift.konnectivity.agentPort", "konnectivityAgentClusterPort"},
	{"openshift.konnectivity.serverHealthPort", "konnectivityServerHealthPort"},
	{"openshift.konnectivity.agentHealthPort", "konnectivityAgentHealthPort"},
	{"openshift.konnectivity.adminPort", "konnectivityServerAdminPort"},
	{"openshift.controlPlaneOperator.image", "controlPlaneOperatorImage"},
	{"openshift.controlPlaneOperator.controllers", "controlPlaneOperatorControllers"},
	{"openshift.kms.image", "kmsImage"},
	{"openshift.kms.region", "kpRegion"},
	{"openshift.kms.keyInfo", withKMS},
	{"openshift.kms.apiKey", "kpAPIKey"},
	{"openshift.portieris.image", "portierisImage"},
	{"openshift.imageRegistry.httpSecret", "imageRegistryHTTPSecret"},
	{"openshift.clusterMetrics.image", withMetrics},
}

// Explain returns the file's own faults and those of its spec, by the toolkit's keys.
func (c *Conversion) Explain(native api.Faults) api.Faults {
	all := slices.Clone(c.faults)
	if len(native) == 0 {
		return all
	}
	// The most exact origin comes first, and so wins.
	origins := slices.Concat(fixedOrigins, c.origins)
	slices.SortStableFunc(origins, func(a, b origin) int { return cmp.Compare(len(b.native), len(a.native)) })
	// Details name other fields too, and offer references, which a toolkit file cannot hold.
	pairs := []string{", as a value or a secretRef", ""}
	for _, o := range origins {
		if strings.Contains(o.native, ".") {
			pairs = append(pairs, " "+o.native, " "+o.key)
		}
	}
	details := strings.NewReplacer(pairs...)
	var translated api.Faults
	for _, fault := range native {
		switch {
		case slices.Contains(c.faults, fault):
		case strings.HasPrefix(fault.Field, "images.mirrors"):
			translated = append(translated, api.Fault{Field: "releaseImage", Detail: "lacks originReleasePrefix, and REPOSITORY-TAG is no valid repository for its components"})
		default:
			translated = append(translated, api.Fault{Field: keyOf(fault.Field, origins), Detail: details.Replace(fault.Detail)})
		}
	}
	all.Merge(translated)
	return all
}

func keyOf(native string, origins []origin) string {
	for _, o := range origins {
		if rest, below := strings.CutPrefix(native, o.native); below && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return o.key + rest
		}
	}
	return native
}
