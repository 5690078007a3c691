package api

import (
	"encoding/json"
	"net/netip"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The supported minor versions of OpenShift 4.
const (
	OldestOpenShiftMinor = 17
	NewestOpenShiftMinor = 17
)

// APIServerSecretPath is where OpenShift's API server mounts the Secret kube-apiserver.
const APIServerSecretPath = "/etc/kubernetes/secret"

// Ports that the API server's KMS and Portieris sidecars listen on.
const (
	KMSHealthPort = 8081
	PortierisPort = 8000
)

func (c *Cluster) validateOpenShift(faults *Faults, path *field.Path) {
	o := c.OpenShift
	faults.checkImage(path.Child("releaseImage"), o.ReleaseImage)
	if o.Release != nil {
		o.Release.validate(faults, path.Child("release"), o.ReleaseImage)
	}
	if o.AdoptToolkit {
		c.validateAdoption(faults, path.Child("adoptToolkit"))
	}
	faults.checkName(path.Child("baseDomain"), o.BaseDomain)
	checkChoice(faults, path.Child("platform"), o.Platform, platforms...)
	if o.CloudProvider != "" {
		checkChoice(faults, path.Child("cloudProvider"), o.CloudProvider, "external")
	}
	faults.check(path.Child("networkType"), content.IsLabelValue(o.NetworkType))
	if o.Ingress.Domain != "" && o.Ingress.Domain != "apps."+o.BaseDomain {
		faults.checkName(path.Child("ingress", "domain"), o.Ingress.Domain)
	}
	if o.Ingress.Type != "" {
		checkChoice(faults, path.Child("ingress", "type"), o.Ingress.Type, LoadBalancer, NodePort, ClusterIP)
	}
	checkChoice(faults, path.Child("ingress", "scope"), o.Ingress.Scope, "External", "Internal")
	o.FeatureGates.validate(faults, path.Child("featureGates"))
	c.validateAPIServer(faults, path.Child("apiServer"))
	o.validatePorts(faults, path)
	o.OpenShiftAPIServer.validate(faults, path.Child("openshiftAPIServer"), c.PKI)
	o.OAuthAPIServer.validate(faults, path.Child("oauthAPIServer"), c.PKI)
	if address := o.OAuthAPIServer.ClusterIP; address != "" && address == o.OpenShiftAPIServer.ClusterIP {
		faults.Add(path.Child("oauthAPIServer", "clusterIP"), "must differ from openshift.openshiftAPIServer.clusterIP")
	}
	if o.OAuth != nil {
		c.validateOAuth(faults, path.Child("oauth"))
	}
	if o.Konnectivity.On() && o.Konnectivity.Host != c.Endpoint.Host {
		faults.checkHost(path.Child("konnectivity", "host"), o.Konnectivity.Host)
	}
	o.validateExtras(faults, path)
}

func (c *Cluster) validateAdoption(faults *Faults, path *field.Path) {
	switch etcd := c.Etcd.External; {
	case c.PKI != ExternalPKI || etcd == nil:
		faults.Add(path, "needs pki: External and etcd.external, so that the cluster keeps its keys and data")
	case etcd.CA.IsZero() != etcd.Key.IsZero() || etcd.Certificate.IsZero() != etcd.Key.IsZero():
		faults.Add(field.NewPath("etcd", "external"), "takes all of ca, certificate and key, or none to use the toolkit's Secrets")
	}
}

// validateExtras checks the parts whose images are no part of a release.
func (o *OpenShift) validateExtras(faults *Faults, path *field.Path) {
	faults.checkImage(path.Child("controlPlaneOperator", "image"), o.ControlPlaneOperator.Image)
	for i, name := range o.ControlPlaneOperator.Controllers {
		faults.checkName(path.Child("controlPlaneOperator", "controllers").Index(i), name)
	}
	if o.KMS != nil {
		faults.checkImage(path.Child("kms", "image"), o.KMS.Image)
		faults.check(path.Child("kms", "region"), content.IsLabelValue(o.KMS.Region))
		if info := path.Child("kms", "keyInfo"); faults.require(info, o.KMS.KeyInfo) && !json.Valid([]byte(o.KMS.KeyInfo)) {
			faults.Add(info, "must be JSON text")
		}
	}
	if o.Portieris != nil {
		faults.checkImage(path.Child("portieris", "image"), o.Portieris.Image)
	}
	if o.ClusterMetrics != nil {
		faults.checkImage(path.Child("clusterMetrics", "image"), o.ClusterMetrics.Image)
	}
}

func (g FeatureGates) validate(faults *Faults, path *field.Path) {
	seen := map[string]bool{}
	checkNames := func(path *field.Path, names []string) {
		for i, name := range names {
			if !isFlagName("-" + name) {
				faults.Add(path.Index(i), "must be the name of one feature, such as BuildCSIVolumes")
			} else if seen[name] {
				faults.Add(path.Index(i), "is listed more than once")
			}
			seen[name] = true
		}
	}
	checkNames(path.Child("enabled"), g.Enabled)
	checkNames(path.Child("disabled"), g.Disabled)
	for i, gate := range g.Kubernetes {
		name, value, _ := strings.Cut(gate, "=")
		if _, err := strconv.ParseBool(value); err != nil || !isFlagName("-"+name) {
			faults.Add(path.Child("kubernetes").Index(i), "must be Name=true or Name=false")
		}
	}
}

func (c *Cluster) validateAPIServer(faults *Faults, path *field.Path) {
	server := c.OpenShift.APIServer
	if server.NodePort != 0 {
		faults.checkPort(path.Child("nodePort"), server.NodePort)
		if c.Endpoint.Type != NodePort {
			faults.Add(path.Child("nodePort"), "is used only with endpoint type NodePort")
		}
	}
	for i, named := range server.NamedCertificates {
		named.validate(faults, path.Child("namedCertificates").Index(i), c)
	}
	webhook, at := server.AuditWebhook, path.Child("auditWebhook")
	if webhook == nil {
		return
	}
	if webhook.Kubeconfig.IsZero() && (!c.AdoptsToolkit() || len(webhook.Policy) > 0) {
		faults.Add(at.Child("kubeconfig"), "is required, as a value or a secretRef")
	}
	var policy struct {
		APIVersion, Kind string
		Rules            []struct{}
	}
	if len(webhook.Policy) > 0 && (json.Unmarshal(webhook.Policy, &policy) != nil ||
		policy.APIVersion != "audit.k8s.io/v1" || policy.Kind != "Policy" || len(policy.Rules) == 0) {
		faults.Add(at.Child("policy"), "must be a mapping with apiVersion audit.k8s.io/v1, kind Policy and at least one rule")
	}
}

func (n NamedCertificate) validate(faults *Faults, path *field.Path, c *Cluster) {
	if len(n.Hosts) == 0 {
		faults.Add(path.Child("hosts"), "is required")
	}
	for i, host := range n.Hosts {
		at := path.Child("hosts").Index(i)
		faults.checkHost(at, strings.TrimPrefix(host, "*."))
		if name := c.ownNameUnder(host); name != "" && c.PKI == ManagedPKI {
			faults.Add(at, "cannot cover %s, whose clients trust only the cluster's own CA; use another name for the same address", name)
		}
	}
	file, inSecret := strings.CutPrefix(n.PathPrefix, APIServerSecretPath+"/")
	switch prefix := path.Child("pathPrefix"); {
	case n.PathPrefix == "" && n.Certificate.IsZero():
		faults.Add(path.Child("certificate"), "is required, as a value or a secretRef")
	case n.PathPrefix == "" && n.Key.IsZero():
		faults.Add(path.Child("key"), "is required, as a value or a secretRef")
	case n.PathPrefix == "":
	case c.PKI != ExternalPKI || !n.Certificate.IsZero() || !n.Key.IsZero():
		faults.Add(prefix, "is used only with pki: External, instead of certificate and key")
	case !inSecret || len(validation.IsConfigMapKey(file)) > 0:
		faults.Add(prefix, "must name a file directly in %s", APIServerSecretPath)
	}
}

// ownNameUnder returns the name, if any, by which the cluster's own clients
// dial the API server and which a certificate for host would be served for.
func (c *Cluster) ownNameUnder(host string) string {
	const inGuest = "kubernetes.default.svc"
	for _, name := range []string{c.Endpoint.Host, "localhost", "kube-apiserver-internal", inGuest, inGuest + "." + c.Network.DNSDomain} {
		if _, domain, _ := strings.Cut(name, "."); host == name || host == "*."+domain {
			return name
		}
	}
	return ""
}

// validatePorts keeps apart the containers of the API server's pod, which share an address.
func (o *OpenShift) validatePorts(faults *Faults, path *field.Path) {
	taken := map[int32]string{}
	if o.KMS != nil {
		taken[KMSHealthPort] = "the KMS plug-in"
	}
	if o.Portieris != nil {
		taken[PortierisPort] = "Portieris"
	}
	listen := func(path *field.Path, port int32) {
		const firstUnprivileged = 1024
		faults.checkRange(path, port, firstUnprivileged, 65535)
		if user, isTaken := taken[port]; isTaken {
			faults.Add(path, "%d is taken by %s", port, user)
		}
		taken[port] = path.String()
	}
	listen(path.Child("apiServer", "port"), o.APIServer.Port)
	if k, at := o.Konnectivity, path.Child("konnectivity"); k.On() {
		listen(at.Child("serverPort"), k.ServerPort)
		listen(at.Child("agentPort"), k.AgentPort)
		listen(at.Child("serverHealthPort"), k.ServerHealthPort)
		listen(at.Child("adminPort"), k.AdminPort)
		clear(taken)
		listen(at.Child("agentHealthPort"), k.AgentHealthPort)
	}
}

func (s AggregatedAPIServer) validate(faults *Faults, path *field.Path, mode PKIMode) {
	if address, err := netip.ParseAddr(s.ClusterIP); s.ClusterIP != "" && (err != nil || !address.IsGlobalUnicast() || address.Zone() != "") {
		faults.Add(path.Child("clusterIP"), "must be an address in the management cluster's service range")
	}
	switch bundle := path.Child("caBundle"); {
	case mode == ExternalPKI && faults.require(bundle, s.CABundle):
		faults.checkCertificates(bundle, s.CABundle)
	case mode != ExternalPKI && s.CABundle != "":
		faults.Add(bundle, "is used only with pki: External")
	}
	for i, host := range s.NoProxy {
		if host == "" || strings.ContainsFunc(host, func(r rune) bool { return r <= ' ' || r == ',' || r == '$' }) {
			faults.Add(path.Child("noProxy").Index(i), "must be one host, domain or address range")
		}
	}
}
