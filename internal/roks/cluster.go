package roks

import (
	"encoding/base64"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/planewright/planewright/api"
)

// convertCluster sets what every toolkit cluster has.
func (c *Conversion) convertCluster() {
	f := &c.file
	c.Spec = &api.Cluster{
		OpenShift: &api.OpenShift{
			AdoptToolkit: true, ReleaseImage: f.ReleaseImage, Release: f.Release,
			BaseDomain: f.BaseDomain, Platform: f.PlatformType, CloudProvider: f.CloudProvider, NetworkType: f.NetworkType,
			Ingress: c.ingress(),
			FeatureGates: api.FeatureGates{
				Enabled: f.ExtraFeatureGatesEnabled, Disabled: f.ExtraFeatureGatesDisabled,
				Kubernetes: slices.Concat(f.DefaultFeatureGates, f.ExtraFeatureGates),
			},
			APIServer: c.apiServer(),
			OpenShiftAPIServer: api.AggregatedAPIServer{
				ClusterIP: f.OpenShiftAPIClusterIP, CABundle: c.pem("openshiftAPIServerCABundle", f.OpenShiftAPIServerCABundle),
			},
			OAuthAPIServer: api.AggregatedAPIServer{
				ClusterIP: f.OAuthAPIClusterIP, CABundle: c.pem("oauthAPIServerCABundle", f.OAuthAPIServerCABundle),
			},
			ControlPlaneOperator: api.ControlPlaneOperator{Image: f.ControlPlaneOperatorImage, Controllers: f.ControlPlaneOperatorControllers},
		},
		Endpoint:    api.Endpoint{Host: f.ExternalAPIDNSName, Port: f.ExternalAPIPort, Type: api.NodePort, Address: f.ExternalAPIAddress},
		Network:     api.Network{ServiceCIDRs: commaSeparated(f.ServiceCIDR), PodCIDRs: commaSeparated(f.PodCIDR)},
		Etcd:        api.Etcd{External: &api.ExternalEtcd{Endpoints: []string{"https://" + net.JoinHostPort(f.EtcdClientName, "2379")}}},
		PKI:         api.ExternalPKI,
		RestartDate: f.RestartDate,
		Placement:   api.Placement{PriorityClassName: f.MasterPriorityClass, Dedicated: true},
	}
	if f.Replicas != nil {
		c.Spec.Replicas = *f.Replicas
	}
	if strings.ContainsAny(f.EtcdClientName, ":/@?# \n") {
		c.fault("etcdClientName", "must be the name of etcd's Service, with no scheme or port")
	}
	for i := range c.Spec.OpenShift.FeatureGates.Kubernetes {
		key := fmt.Sprintf("defaultFeatureGates[%d]", i)
		if extra := i - len(f.DefaultFeatureGates); extra >= 0 {
			key = fmt.Sprintf("extraFeatureGates[%d]", extra)
		}
		c.from(fmt.Sprintf("openshift.featureGates.kubernetes[%d]", i), key)
	}
}

func (c *Conversion) apiServer() api.APIServer {
	f := &c.file
	server := api.APIServer{Port: f.InternalAPIPort}
	if f.APINodePort != f.ExternalAPIPort {
		server.NodePort = f.APINodePort
	}
	if f.APIServerAuditEnabled {
		server.AuditWebhook = &api.AuditWebhook{}
	}
	for i, named := range f.NamedCerts {
		server.NamedCertificates = append(server.NamedCertificates, api.NamedCertificate{Hosts: []string{named.Domain}, PathPrefix: named.Prefix})
		native, key := fmt.Sprintf("openshift.apiServer.namedCertificates[%d]", i), fmt.Sprintf("namedCerts[%d]", i)
		c.from(native+".hosts[0]", key+".namedCertDomain")
		c.from(native+".pathPrefix", key+".namedCertPrefix")
		c.from(native+".certificate", key+".namedCertPrefix")
		if named.Prefix == "" {
			c.fault(key+".namedCertPrefix", "is required")
		}
	}
	return server
}

func (c *Conversion) ingress() api.Ingress {
	f := &c.file
	ingress := api.Ingress{Domain: f.IngressSubdomain}
	switch f.RouterServiceType {
	case "LoadBalancer":
		ingress.Type, ingress.Scope = api.LoadBalancer, f.EndpointPublishingStrategyScope
		return ingress
	case "Private":
		ingress.Type = api.ClusterIP
	case "":
	default:
		c.warn("routerServiceType", "ignored, as by the toolkit, unless it is LoadBalancer or Private")
	}
	c.ignoreWithout("routerServiceType: LoadBalancer", setting{"endpointPublishingStrategyScope", f.EndpointPublishingStrategyScope != ""})
	return ingress
}

func (c *Conversion) pem(key, encoded string) string {
	decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded), ""))
	if err != nil {
		c.fault(key, "must be PEM certificates in base64, as `base64 -w0 ca.crt` prints them")
		return ""
	}
	return string(decoded)
}

func commaSeparated(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
