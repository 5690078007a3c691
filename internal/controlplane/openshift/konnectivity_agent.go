package openshift

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane"
)

// konnectivityAgent carries the API server's requests for the aggregated APIs,
// which count as the guest's but run in the management cluster.
func konnectivityAgent(p *plane) {
	tunnel := p.Konnectivity
	if !tunnel.On() {
		return
	}
	const name, keys = "konnectivity-agent", "/etc/konnectivity/agent"
	c := program(name, p.image(tunnelImage), controlplane.Requests("40m", "25Mi"), "/bin/proxy-agent")
	c.Health = controlplane.Health{Port: tunnel.AgentHealthPort, Scheme: corev1.URISchemeHTTP, Live: "/healthz", Ready: "/readyz"}
	// It is unready while no server answers, which a restart would not mend.
	c.StartupProbe = &corev1.Probe{
		ProbeHandler: httpGet(corev1.URISchemeHTTP, tunnel.AgentHealthPort, "/healthz"), PeriodSeconds: 5, TimeoutSeconds: 5, FailureThreshold: 60,
	}
	c.Flags = []controlplane.Flag{
		tunable("logtostderr", "true"),
		wired("ca-cert", tunnelCAFile),
		wired("agent-cert", keys+"/"+controlplane.CertFile),
		wired("agent-key", keys+"/"+controlplane.KeyFile),
		wired("proxy-server-host", agentService+"."+p.Namespace+".svc"),
		wired("proxy-server-port", number(tunnel.AgentPort)),
		wired("health-server-port", number(tunnel.AgentHealthPort)),
		wired("agent-identifiers",
			identifier(openShiftAPIServerName, p.OpenShiftAPIServer.ClusterIP)+"&"+identifier(oauthAPIServerName, p.OAuthAPIServer.ClusterIP)),
		tunable("keepalive-time", keepalive),
		tunable("probe-interval", "5s"),
		tunable("sync-interval", "5s"),
		tunable("sync-interval-cap", "30s"),
		tunable("v", "3"),
	}
	p.run(controlplane.Component{
		Name:         name,
		ServiceLinks: p.OpenShiftAPIServer.ClusterIP == "" || p.OAuthAPIServer.ClusterIP == "",
		Containers:   []controlplane.Container{c},
		Volumes: []controlplane.Volume{
			{Name: "konnectivity-ca", MountPath: tunnelCADir, Keys: tunnelBundle},
			{Name: "agent-certs", MountPath: keys, Keys: tunnelClient(name)},
		},
	})
}

// identifier names a Service's address as one that the agent reaches. Where the
// management cluster allocates it, the kubelet fills it in; the server matches
// a host as text, whatever its family.
func identifier(service, address string) string {
	switch {
	case address == "":
		return "host=$(" + strings.ToUpper(strings.ReplaceAll(service, "-", "_")) + "_SERVICE_HOST)"
	case strings.Contains(address, ":"):
		return "ipv6=" + address
	default:
		return "ipv4=" + address
	}
}
