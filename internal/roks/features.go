package roks

import "github.com/planewright/planewright/api"

// The keys, and the flag, that switch on a feature.
const (
	withOAuth        = "externalOauthPort"
	withKMS          = "kpInfo"
	withPortieris    = "portierisEnabled"
	withKonnectivity = "konnectivityEnabled"
	withMetrics      = "roksMetricsImage"
	withRegistry     = "--include-registry (includeRegistry=true)"
)

func (c *Conversion) convertFeatures(includeRegistry bool) {
	f, o := &c.file, c.Spec.OpenShift
	if f.ExternalOAuthPort != 0 {
		o.OAuth = &api.OAuth{Host: f.ExternalOAuthDNSName, Port: f.ExternalOAuthPort, IdentityProviders: c.identityProviders()}
	} else {
		c.ignoreWithout(withOAuth, setting{"externalOauthDNSName", f.ExternalOAuthDNSName != ""}, setting{"identityProviders", f.IdentityProviders != ""})
	}
	if f.KPInfo != "" {
		o.KMS = &api.KMS{Image: f.KMSImage, Region: f.KPRegion, KeyInfo: f.KPInfo, APIKey: api.SecretValue{Value: f.KPAPIKey}}
	} else {
		c.ignoreWithout(withKMS, setting{"kmsImage", f.KMSImage != ""}, setting{"kpRegion", f.KPRegion != ""}, setting{"kpAPIKey", f.KPAPIKey != ""})
	}
	if f.PortierisEnabled {
		o.Portieris = &api.Portieris{Image: f.PortierisImage}
	} else {
		c.ignoreWithout(withPortieris, setting{"portierisImage", f.PortierisImage != ""})
	}
	if includeRegistry {
		o.ImageRegistry = &api.ImageRegistry{HTTPSecret: api.SecretValue{Value: f.ImageRegistryHTTPSecret}}
	} else {
		c.ignoreWithout(withRegistry, setting{"imageRegistryHTTPSecret", f.ImageRegistryHTTPSecret != ""})
	}
	if f.ROKSMetricsImage != "" {
		o.ClusterMetrics, c.Spec.Metrics.Push = &api.ClusterMetrics{Image: f.ROKSMetricsImage}, true
	}
	c.convertKonnectivity()
}

func (c *Conversion) convertKonnectivity() {
	f, o := &c.file, c.Spec.OpenShift
	if !f.KonnectivityEnabled {
		o.Konnectivity.Enabled = new(false)
		c.ignoreWithout(withKonnectivity,
			setting{"konnectivityServerURL", f.KonnectivityServerURL != ""},
			setting{"konnectivityServerNodePort", f.KonnectivityServerNodePort != 0},
			setting{"konnectivityServerClusterPort", f.KonnectivityServerClusterPort != 0},
			setting{"konnectivityAgentClusterPort", f.KonnectivityAgentClusterPort != 0},
			setting{"konnectivityServerHealthPort", f.KonnectivityServerHealthPort != 0},
			setting{"konnectivityAgentHealthPort", f.KonnectivityAgentHealthPort != 0},
			setting{"konnectivityServerAdminPort", f.KonnectivityServerAdminPort != 0},
			setting{"openshiftAPIServerNoProxyHosts", f.OpenShiftAPIServerNoProxyHosts != ""},
			setting{"oauthAPIServerNoProxyHosts", f.OAuthAPIServerNoProxyHosts != ""})
		return
	}
	c.Spec.Endpoint.KonnectivityPort = f.KonnectivityServerNodePort
	o.Konnectivity = api.Konnectivity{
		Host:       f.KonnectivityServerURL,
		ServerPort: f.KonnectivityServerClusterPort, AgentPort: f.KonnectivityAgentClusterPort,
		ServerHealthPort: f.KonnectivityServerHealthPort, AgentHealthPort: f.KonnectivityAgentHealthPort,
		AdminPort: f.KonnectivityServerAdminPort,
	}
	o.OpenShiftAPIServer.NoProxy = commaSeparated(f.OpenShiftAPIServerNoProxyHosts)
	o.OAuthAPIServer.NoProxy = commaSeparated(f.OAuthAPIServerNoProxyHosts)
}

// isOn reports whether the file switches on a feature of a component. The empty feature always is.
func (c *Conversion) isOn(feature string) bool {
	o := c.Spec.OpenShift
	switch feature {
	case withOAuth:
		return o.OAuth != nil
	case withKMS:
		return o.KMS != nil
	case withPortieris:
		return o.Portieris != nil
	case withKonnectivity:
		return o.Konnectivity.On()
	case withMetrics:
		return c.Spec.Metrics.Push
	default:
		return true
	}
}
