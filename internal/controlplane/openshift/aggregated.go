package openshift

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
)

// securePort is where OpenShift's servers and controllers listen by default.
const securePort = 8443

// aggregatedHosts are an aggregated API's names in both clusters. The API
// server asks for that of the guest's Service, in the namespace default.
func (p *plane) aggregatedHosts(name string) []string {
	return append(p.ServiceHosts(name), name+".default.svc")
}

// runAggregated adds a server of OpenShift's APIs, with its Service and its way into the guest.
func (p *plane) runAggregated(c controlplane.Component, server api.AggregatedAPIServer) {
	service := controlplane.Service(c.Name, c.Name, controlplane.Port("https", 443, securePort))
	service.Spec.ClusterIP = server.ClusterIP
	c.Objects = append(c.Objects, service)
	c.MinReadySeconds = 15
	if p.Konnectivity.On() {
		p.addSocksProxy(&c, server.NoProxy)
	}
	p.run(c)
}

// addSocksProxy lets a server reach the guest's webhooks and registry through konnectivity.
func (p *plane) addSocksProxy(c *controlplane.Component, direct []string) {
	const (
		address, defaultTunnelPort = "socks5://127.0.0.1:8090", 8090
		credentials, ca, client    = "/etc/kubernetes/secrets/kubeconfig", "oas-konnectivity-proxy-ca", "oas-konnectivity-proxy-cert"
	)
	main := &c.Containers[0]
	main.Env = append(main.Env, variable("HTTP_PROXY", address), variable("HTTPS_PROXY", address), variable("NO_PROXY", p.noProxy(direct)))

	proxy := program("socks5-proxy", p.image("hypershift"), controlplane.Requests("10m", "10Mi"),
		"/usr/bin/control-plane-operator", "konnectivity-socks5-proxy")
	proxy.Args = []string{"run"}
	if port := p.Konnectivity.ServerPort; port != defaultTunnelPort {
		proxy.Flags = []controlplane.Flag{wired("konnectivity-port", number(port))}
	}
	proxy.Env = []corev1.EnvVar{variable("KUBECONFIG", credentials+"/"+kubeconfigFile)}
	proxy.Lifecycle = outlast(drainSeconds)
	proxy.VolumeMounts = []corev1.VolumeMount{
		readOnly("kubeconfig", credentials), readOnly(ca, "/etc/konnectivity/proxy-ca"), readOnly(client, "/etc/konnectivity/proxy-client"),
	}
	c.Containers = append(c.Containers, proxy)
	c.Volumes = append(c.Volumes, p.adminVolume("kubeconfig", ""),
		controlplane.Volume{Name: ca, Keys: tunnelBundle},
		controlplane.Volume{Name: client, Keys: tunnelClient("konnectivity-client")})
}

// noProxy always holds the API server and etcd, which the guest's agents cannot reach.
func (p *plane) noProxy(given []string) string {
	hosts := slices.Clone(given)
	if len(hosts) == 0 {
		hosts = []string{"quay.io", "registry.redhat.io"}
	}
	apiServer := internalService
	if p.AdoptToolkit {
		apiServer = layout.APIServer
	}
	for _, host := range append(p.etcdHosts(), apiServer) {
		if !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return strings.Join(hosts, ",")
}
