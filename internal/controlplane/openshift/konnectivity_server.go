package openshift

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const (
	// agentService takes agents, and tunnelService the API servers' requests.
	agentService  = "konnectivity-server"
	tunnelService = "konnectivity-server-local"
	tunnelImage   = "apiserver-network-proxy"
	tunnelCADir   = "/etc/konnectivity/ca"
	tunnelCAFile  = tunnelCADir + "/" + controlplane.CAFile
	keepalive     = "30s"
)

var tunnelBundle = bundles("konnectivity-ca-bundle", trust{controlplane.CAFile: tunnelCA})

func tunnelClient(name string) *pki.Need { return tunnelKeys(name, nil) }

func tunnelKeys(name string, hosts []string) *pki.Need {
	return &pki.Need{Name: name, Pairs: controlplane.TLSPair(pki.Leaf{Signer: pki.TunnelCA, Name: name, Hosts: hosts})}
}

// addKonnectivityServer gives each API server a tunnel server, which every agent connects to.
func (s *apiServerPod) addKonnectivityServer(p *plane) {
	tunnel := p.Konnectivity
	if !tunnel.On() {
		return
	}
	s.addEgress(p)
	s.Containers = append(s.Containers, konnectivityServer(p))
	s.Volumes = append(s.Volumes,
		controlplane.Volume{Name: "konnectivity-ca", Keys: tunnelBundle},
		controlplane.Volume{Name: "server-certs", Keys: tunnelKeys("konnectivity-server", p.ServiceHosts(tunnelService))},
		controlplane.Volume{Name: "cluster-certs", Keys: tunnelKeys("konnectivity-cluster", append(p.ServiceHosts(agentService), tunnel.Host))})
	s.PublicPorts = append(s.PublicPorts, tunnel.AgentPort)

	agents := controlplane.Service(agentService, layout.APIServer, controlplane.Port("", tunnel.AgentPort, tunnel.AgentPort))
	if public := p.Spec.Endpoint.KonnectivityPort; p.Spec.Endpoint.Type == api.NodePort {
		agents.Spec.Type, agents.Spec.Ports[0].NodePort = corev1.ServiceTypeNodePort, public
	} else {
		// A load balancer of its own would have another address than the endpoint's.
		s.endpoint.Spec.Ports = append(s.endpoint.Spec.Ports, controlplane.Port("konnectivity", public, tunnel.AgentPort))
	}
	s.Objects = append(s.Objects, agents,
		controlplane.Service(tunnelService, layout.APIServer, controlplane.Port("", tunnel.ServerPort, tunnel.ServerPort)))
}

// addEgress sends what the API server dials in the guest through the tunnel.
func (s *apiServerPod) addEgress(p *plane) {
	const directory, file, client = "/etc/kubernetes/apiserver-egress-config/", "egress-config.yaml", "konnectivity-client"
	s.keys.Trust = trust{controlplane.CAFile: tunnelCA}
	s.keys.Pairs = append(s.keys.Pairs, pair(client, pki.Leaf{Signer: pki.TunnelCA, Name: client}))
	direct := settings{"proxyProtocol": "Direct"}
	tunnelled := settings{"proxyProtocol": "HTTPConnect", "transport": settings{"tcp": settings{
		"url": "https://" + tunnelService + "." + p.Namespace + ".svc:" + number(p.Konnectivity.ServerPort),
		"tlsConfig": settings{
			"caBundle": secretDir + controlplane.CAFile, "clientCert": secretDir + client + ".crt", "clientKey": secretDir + client + ".key",
		},
	}}}
	s.addFlags(wired("egress-selector-config-file", directory+file))
	s.Volumes = append(s.Volumes, controlplane.Volume{
		Name: "apiserver-egress-config", MountPath: directory, ObjectName: "kube-apiserver-egress-config",
		Files: map[string]string{file: p.YAML(settings{
			"apiVersion": "apiserver.k8s.io/v1beta1", "kind": "EgressSelectorConfiguration",
			"egressSelections": []settings{
				{"name": "controlplane", "connection": direct},
				{"name": "etcd", "connection": direct},
				{"name": "cluster", "connection": tunnelled},
			},
		})},
	})
}

func konnectivityServer(p *plane) controlplane.Container {
	const server, cluster = "/etc/konnectivity/server", "/etc/konnectivity/cluster"
	tunnel := p.Konnectivity
	c := program("konnectivity-server", p.image(tunnelImage), controlplane.Requests("10m", "50Mi"), "/bin/proxy-server")
	c.VolumeMounts = []corev1.VolumeMount{readOnly("cluster-certs", cluster), readOnly("konnectivity-ca", tunnelCADir), readOnly("server-certs", server)}
	c.Lifecycle = outlast(drainSeconds)
	// Its /readyz fails until there are agents, and would hold back the API server.
	c.Health = controlplane.Health{Port: tunnel.ServerHealthPort, Scheme: corev1.URISchemeHTTP, Live: "/healthz", Ready: "/healthz"}
	c.Flags = []controlplane.Flag{
		tunable("logtostderr", "true"),
		tunable("log-file-max-size", "0"),
		wired("server-key", server+"/"+controlplane.KeyFile),
		wired("server-cert", server+"/"+controlplane.CertFile),
		wired("server-ca-cert", tunnelCAFile),
		wired("cluster-key", cluster+"/"+controlplane.KeyFile),
		wired("cluster-cert", cluster+"/"+controlplane.CertFile),
		wired("cluster-ca-cert", tunnelCAFile),
		wired("server-port", number(tunnel.ServerPort)),
		wired("agent-port", number(tunnel.AgentPort)),
		wired("health-port", number(tunnel.ServerHealthPort)),
		wired("admin-port", number(tunnel.AdminPort)),
		wired("mode", "http-connect"),
		// The aggregated APIs are reached through the agents beside them, and all else through the guest's.
		wired("proxy-strategies", "destHost,defaultRoute"),
		tunable("cipher-suites", cipherSuites),
		tunable("keepalive-time", keepalive),
		tunable("frontend-keepalive-time", keepalive),
		wired("server-count", number(p.Replicas(layout.APIServer))),
		tunable("v", "3"),
	}
	return c
}
