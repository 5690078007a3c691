package api

import (
	"cmp"
	"net/netip"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// DefaultCertificateLifetime is a year.
const DefaultCertificateLifetime = Duration(365 * 24 * time.Hour)

// Default fills in what the spec leaves out, and gives names, addresses and
// choices one spelling, so that equal specs render to equal bytes.
func (c *Cluster) Default() {
	c.Replicas = cmp.Or(c.Replicas, 3)
	c.PKI = choose(c.PKI, ManagedPKI, ExternalPKI)
	c.CertificateLifetime = cmp.Or(c.CertificateLifetime, DefaultCertificateLifetime)
	if instant, ok := parseTime(c.RestartDate, instantLayouts...); ok && !c.AdoptsToolkit() {
		c.RestartDate = instant.UTC().Format(time.RFC3339Nano)
	}
	c.Endpoint.setDefaults()
	c.Network.setDefaults()
	c.Etcd.setDefaults(c.Replicas)
	c.Placement.setDefaults()
	for _, component := range c.Components {
		component.Probes.setDefaults()
	}
	if c.Kubernetes != nil {
		c.Kubernetes.setDefaults()
	}
	if c.OpenShift != nil {
		c.defaultOpenShift()
	}
}

// instantLayouts are RFC 3339, and what `date --rfc-3339=seconds` and `date +%FT%T%z` print.
var instantLayouts = []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700"}

func parseTime(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

// choose returns the choice that given spells, in any letter case. The first is the default.
func choose[T ~string](given T, choices ...T) T {
	for _, choice := range choices {
		if given == "" || strings.EqualFold(string(given), string(choice)) {
			return choice
		}
	}
	return given
}

func (e *Endpoint) setDefaults() {
	e.Host = canonicalHost(e.Host)
	e.Address = canonicalHost(e.Address)
	e.Port = cmp.Or(e.Port, defaultPort)
	e.KonnectivityPort = cmp.Or(e.KonnectivityPort, e.Port+1)
	e.Type = choose(e.Type, LoadBalancer, NodePort, ClusterIP)
	for i, name := range e.ExtraSANs {
		e.ExtraSANs[i] = canonicalHost(name)
	}
}

func canonicalHost(host string) string {
	host = strings.TrimSpace(host)
	if address, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(host, "["), "]")); err == nil {
		return address.Unmap().String()
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func (n *Network) setDefaults() {
	if len(n.ServiceCIDRs) == 0 {
		n.ServiceCIDRs = []string{"10.96.0.0/16"}
	}
	if len(n.PodCIDRs) == 0 {
		n.PodCIDRs = []string{"10.244.0.0/16"}
	}
	for _, ranges := range [][]string{n.ServiceCIDRs, n.PodCIDRs} {
		for i, text := range ranges {
			if prefix, err := netip.ParsePrefix(strings.TrimSpace(text)); err == nil {
				ranges[i] = prefix.String()
			}
		}
	}
	n.DNSDomain = canonicalHost(cmp.Or(n.DNSDomain, "cluster.local"))
}

func (e *Etcd) setDefaults(clusterReplicas int32) {
	if e.External != nil {
		return
	}
	members := int32(3)
	if clusterReplicas == 1 {
		members = 1
	}
	e.Replicas = cmp.Or(e.Replicas, members)
	if e.Storage.Size.Format == "" {
		e.Storage.Size = *resource.NewQuantity(8<<30, resource.BinarySI)
	}
}

func (p *Placement) setDefaults() {
	for i := range p.Tolerations {
		t := &p.Tolerations[i]
		t.Operator = choose(t.Operator, "", corev1.TolerationOpEqual, corev1.TolerationOpExists)
		t.Effect = choose(t.Effect, "", corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	}
}

func (p Probes) setDefaults() {
	for _, probe := range []*Probe{p.Startup, p.Liveness, p.Readiness} {
		if probe != nil {
			probe.Scheme = choose(probe.Scheme, "", corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
		}
	}
}

// bareVersion is a version without its v.
func bareVersion(version string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(version)), "v")
}

func (k *Kubernetes) setDefaults() {
	if k.Version != "" {
		k.Version = "v" + bareVersion(k.Version)
	}
	if oidc := k.OIDC; oidc != nil {
		oidc.UsernameClaim = cmp.Or(oidc.UsernameClaim, "sub")
		oidc.UsernamePrefix = cmp.Or(oidc.UsernamePrefix, "oidc:")
		oidc.GroupsPrefix = cmp.Or(oidc.GroupsPrefix, "oidc:")
	}
}
