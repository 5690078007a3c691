package kubernetes

import (
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

const (
	konnectivityVersion   = "v0.36.0"
	konnectivityUser      = "system:konnectivity-server"
	konnectivityAgentPort = 8091
	tunnelDir             = "/run/konnectivity/"
	tunnelSocket          = tunnelDir + "socket"
	// keepalive is short enough for a NAT not to forget an idle tunnel.
	keepalive = "1m"
)

// addKonnectivityServer gives each API server a tunnel server of its own, which
// every agent connects to.
func addKonnectivityServer(p *controlplane.Plane, c *controlplane.Component, files map[string]string, serving *pki.Need, endpoint *corev1.Service) {
	if !p.Spec.Kubernetes.Konnectivity.On() {
		return
	}
	const file = "egress.yaml"
	files[file] = p.Text(egressSelection())
	c.Containers[0].Flags = append(c.Containers[0].Flags, wired("egress-selector-config-file", configDir+file))

	// It shares the API server's certificate, but reads it only once.
	serving.Pairs[0].Reloaded = false
	serving.Kubeconfigs = controlplane.Kubeconfig(loopbackURL, konnectivityUser)

	c.Volumes = append(c.Volumes, controlplane.Scratch("tunnel", tunnelDir))
	c.PublicPorts = append(c.PublicPorts, konnectivityAgentPort)
	endpoint.Spec.Ports = append(endpoint.Spec.Ports, controlplane.Port("konnectivity", p.Spec.Endpoint.KonnectivityPort, konnectivityAgentPort))
	c.Containers = append(c.Containers, controlplane.Container{
		Name:      "konnectivity-server",
		Image:     "registry.k8s.io/kas-network-proxy/proxy-server:" + konnectivityVersion,
		Command:   []string{"/proxy-server"},
		Resources: controlplane.Requests("10m", "32Mi"),
		VolumeMounts: []corev1.VolumeMount{
			{Name: "serving", MountPath: servingDir, ReadOnly: true},
			{Name: "tunnel", MountPath: tunnelDir},
		},
		Lifecycle: &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: drainSeconds}}},
		// No readiness: it has no agents until there are workers, and must not hold back the API server.
		Health: controlplane.Health{Port: 8092, Scheme: corev1.URISchemeHTTP, Live: "/healthz"},
		Flags: []controlplane.Flag{
			wired("uds-name", tunnelSocket),
			wired("server-port", "0"),
			wired("server-count", strconv.Itoa(int(p.Replicas(layout.APIServer)))),
			wired("cluster-cert", servingDir+controlplane.CertFile),
			wired("cluster-key", servingDir+controlplane.KeyFile),
			wired("kubeconfig", servingDir+layout.KubeconfigKey),
			wired("agent-namespace", metav1.NamespaceSystem),
			wired("agent-service-account", konnectivityAgentName),
			wired("authentication-audience", konnectivityUser),
			// A kubelet is dialled by its own node's agent, since workers may not reach one another.
			tunable("proxy-strategies", "destHost,default"),
			tunable("keepalive-time", keepalive),
			// Every agent's token is reviewed at once when a server starts.
			tunable("kubeconfig-qps", "100"),
			tunable("kubeconfig-burst", "200"),
		},
		Reserved: []string{"mode", "agent-port", "health-port", "server-id", "cluster-ca-cert"},
	})
}

type egress struct {
	Name       string `json:"name"`
	Connection struct {
		ProxyProtocol string `json:"proxyProtocol"`
		Transport     struct {
			UDS struct {
				Name string `json:"udsName"`
			} `json:"uds"`
		} `json:"transport"`
	} `json:"connection"`
}

// egressSelection tunnels "controlplane" as well as "cluster" traffic, because
// that is what a webhook with a URL counts as: a guest must not be able to have
// the API server dial into the management cluster.
var egressSelection = sync.OnceValues(func() (string, error) {
	selections := []egress{{Name: "cluster"}, {Name: "controlplane"}}
	for i := range selections {
		selections[i].Connection.ProxyProtocol = "GRPC"
		selections[i].Connection.Transport.UDS.Name = tunnelSocket
	}
	return manifest.Marshal(struct {
		metav1.TypeMeta
		Selections []egress `json:"egressSelections"`
	}{metav1.TypeMeta{APIVersion: "apiserver.k8s.io/v1beta1", Kind: "EgressSelectorConfiguration"}, selections})
})
