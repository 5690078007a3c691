package guestobjects

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// infrastructureSource is where control-plane-operator reads the status that it
// writes to the guest's Infrastructure, which no apply can set.
const infrastructureSource = "user-manifest-cluster-infrastructure-02-config"

const configAPI = "config.openshift.io"

func clusterConfig(kind string) manifest.Ref {
	return manifest.Ref{APIVersion: configAPI + "/v1", Kind: kind, Name: "cluster"}
}

type dnsSpec struct {
	BaseDomain string `json:"baseDomain"`
}

type ingressSpec struct {
	Domain string `json:"domain"`
}

type proxySpec struct {
	TrustedCA named `json:"trustedCA"`
}

func configuration(p *controlplane.Plane) guest.Bundle {
	o := p.Spec.OpenShift
	infrastructure := infrastructureOf(p.Spec)
	p.Add(&corev1.ConfigMap{ObjectMeta: manifest.Meta("", infrastructureSource), Data: map[string]string{"data": p.YAML(infrastructure)}})
	terms := guest.Terms{Name: "openshift-configuration", Requires: []string{
		"dnses." + configAPI, "infrastructures." + configAPI, "ingresses." + configAPI, "networks." + configAPI, "proxies." + configAPI,
	}}
	return p.Bundle(terms, infrastructure,
		withSpec(clusterConfig("DNS"), ours, dnsSpec{o.BaseDomain}),
		withSpec(clusterConfig("Ingress"), ours, ingressSpec{o.Ingress.Domain}),
		// Administrators widen the pod range and migrate the network type here.
		withSpec(clusterConfig("Network"), editable, networkOf(p.Spec)),
		withSpec(clusterConfig("Proxy"), handedOver, proxySpec{}))
}

type infrastructure struct {
	header
	Spec   infrastructureSpec   `json:"spec"`
	Status infrastructureStatus `json:"status"`
}

func (i *infrastructure) DeepCopyObject() runtime.Object { return deepCopy(i) }

// infrastructureSpec leaves out cloudConfig, so that an administrator's stands.
type infrastructureSpec struct {
	PlatformSpec typed `json:"platformSpec"`
}

type infrastructureStatus struct {
	APIServerInternalURI   string `json:"apiServerInternalURI"`
	APIServerURL           string `json:"apiServerURL"`
	EtcdDiscoveryDomain    string `json:"etcdDiscoveryDomain"`
	InfrastructureName     string `json:"infrastructureName"`
	ControlPlaneTopology   string `json:"controlPlaneTopology"`
	InfrastructureTopology string `json:"infrastructureTopology"`
	Platform               string `json:"platform"`
	PlatformStatus         typed  `json:"platformStatus"`
}

func infrastructureOf(spec *api.Cluster) *infrastructure {
	o, url := spec.OpenShift, spec.Endpoint.URL()
	// The operators of any other platform expect details in its status, such as a region, that no spec has.
	reported := typed{"None"}
	if o.Platform == "IBMCloud" {
		reported.Type = o.Platform
	}
	return &infrastructure{
		header: headerOf(clusterConfig("Infrastructure"), ours),
		Spec:   infrastructureSpec{typed{o.Platform}},
		Status: infrastructureStatus{
			APIServerInternalURI: url, APIServerURL: url,
			EtcdDiscoveryDomain: o.BaseDomain, InfrastructureName: "kubernetes",
			ControlPlaneTopology: "External", InfrastructureTopology: "HighlyAvailable",
			Platform: o.Platform, PlatformStatus: reported,
		},
	}
}

type networkSpec struct {
	ClusterNetwork []podRange `json:"clusterNetwork"`
	ServiceNetwork []string   `json:"serviceNetwork"`
	NetworkType    string     `json:"networkType"`
	// An empty policy forbids external IPs, with which a Service could intercept any traffic.
	ExternalIP struct {
		Policy struct{} `json:"policy"`
	} `json:"externalIP"`
}

type podRange struct {
	CIDR       string `json:"cidr"`
	HostPrefix int    `json:"hostPrefix"`
}

func networkOf(spec *api.Cluster) networkSpec {
	network := networkSpec{ServiceNetwork: spec.Network.ServiceCIDRs, NetworkType: spec.OpenShift.NetworkType}
	for _, cidr := range spec.Network.PodCIDRs {
		prefix, _ := netip.ParsePrefix(cidr) // Validate reports a bad range
		perNode := 23
		if prefix.Addr().Is6() {
			perNode = 64
		}
		network.ClusterNetwork = append(network.ClusterNetwork, podRange{cidr, max(perNode, prefix.Bits())})
	}
	return network
}

const clusterVersionBundle = "openshift-cluster-version"

var clusterVersionRef = manifest.Ref{APIVersion: configAPI + "/v1", Kind: "ClusterVersion", Name: "version"}

var clusterVersionParcel = guest.Static(clusterVersionBundle, func() []manifest.Object {
	return []manifest.Object{withSpec(clusterVersionRef, handedOver, struct{}{})}
})

// clusterVersion starts cluster-version-operator, and with it the rest of the release.
func clusterVersion(p *controlplane.Plane) guest.Bundle {
	return fixedBundle(p, clusterVersionParcel, guest.Terms{
		Name:     clusterVersionBundle,
		Requires: []string{"clusterversions." + configAPI},
		Fills:    []guest.Fill{generated("cluster-uuid", clusterVersionRef, "spec", "clusterID")},
	})
}
