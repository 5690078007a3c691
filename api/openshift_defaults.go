package api

import (
	"cmp"
	"slices"
	"strings"
)

var platforms = []string{
	"None", "AWS", "AlibabaCloud", "Azure", "BareMetal", "EquinixMetal", "External", "GCP", "IBMCloud",
	"KubeVirt", "Libvirt", "Nutanix", "OpenStack", "PowerVS", "VSphere", "oVirt",
}

func (c *Cluster) defaultOpenShift() {
	o := c.OpenShift
	o.BaseDomain = canonicalHost(o.BaseDomain)
	o.Platform = choose(o.Platform, platforms...)
	o.CloudProvider = choose(o.CloudProvider, "", "external")
	// A running cluster's network type cannot change, not even in spelling.
	if o.NetworkType == "" || !o.AdoptToolkit {
		o.NetworkType = choose(o.NetworkType, "OVNKubernetes", "Calico")
	}
	if o.Release != nil {
		release := *o.Release // a cache may share it
		release.Version, release.KubernetesVersion = bareVersion(release.Version), bareVersion(release.KubernetesVersion)
		o.Release = &release
	}
	if o.Ingress.Domain = canonicalHost(o.Ingress.Domain); o.Ingress.Domain == "" && o.BaseDomain != "" {
		o.Ingress.Domain = "apps." + o.BaseDomain
	}
	if o.Ingress.Type != "" || !o.AdoptToolkit {
		o.Ingress.Type = choose(o.Ingress.Type, LoadBalancer, NodePort, ClusterIP)
	}
	o.Ingress.Scope = choose(o.Ingress.Scope, "External", "Internal")
	o.APIServer.Port = cmp.Or(o.APIServer.Port, defaultPort)
	for _, named := range o.APIServer.NamedCertificates {
		for i, host := range named.Hosts {
			named.Hosts[i] = canonicalHost(host)
		}
	}
	o.OpenShiftAPIServer.ClusterIP = canonicalHost(o.OpenShiftAPIServer.ClusterIP)
	o.OAuthAPIServer.ClusterIP = canonicalHost(o.OAuthAPIServer.ClusterIP)
	if o.OAuth != nil {
		o.OAuth.setDefaults(c.Endpoint)
	}
	if k := &o.Konnectivity; k.On() {
		k.Host = cmp.Or(canonicalHost(k.Host), c.Endpoint.Host)
		k.ServerPort = cmp.Or(k.ServerPort, 8090)
		k.AgentPort = cmp.Or(k.AgentPort, 8091)
		k.ServerHealthPort = cmp.Or(k.ServerHealthPort, 8092)
		k.AgentHealthPort = cmp.Or(k.AgentHealthPort, 8093)
		k.AdminPort = cmp.Or(k.AdminPort, 8095)
	}
}

// OAuthURL is the issuer that the API server announces. Without a hosted
// OAuth server it is the route that one in the guest would have.
func (o *OpenShift) OAuthURL() string {
	if o.OAuth == nil {
		return "https://oauth-openshift." + o.Ingress.Domain
	}
	return o.OAuth.URL()
}

// ConsoleURL is the route of the guest's web console.
func (o *OpenShift) ConsoleURL() string {
	return "https://console-openshift-console." + o.Ingress.Domain
}

// KubernetesGates lists the values of Kubernetes' --feature-gates.
func (o *OpenShift) KubernetesGates() []string {
	g := o.FeatureGates
	if o.AdoptToolkit {
		return g.Kubernetes
	}
	overridden := make(map[string]bool, len(g.Kubernetes))
	for _, gate := range g.Kubernetes {
		name, _, _ := strings.Cut(gate, "=")
		overridden[name] = true
	}
	flags := slices.Clone(g.Kubernetes)
	add := func(names []string, value string) {
		for _, name := range names {
			if !overridden[name] {
				flags = append(flags, name+value)
			}
		}
	}
	add(g.Enabled, "=true")
	add(g.Disabled, "=false")
	return flags
}
