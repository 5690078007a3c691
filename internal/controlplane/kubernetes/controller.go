package kubernetes

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

// controller is what the controller manager and the scheduler have in common:
// a client of the API server, with an elected leader and a port for probes and metrics.
type controller struct {
	name, user string
	health     controlplane.Health
	requests   corev1.ResourceRequirements
	keys       pki.Need
	flags      []controlplane.Flag
	fixed      []string
}

func (c controller) run(p *controlplane.Plane) {
	const kubeconfig = keysDir + layout.KubeconfigKey
	c.keys.Name = c.name + "-keys"
	c.keys.Kubeconfigs = controlplane.Kubeconfig(internalURL, c.user)
	c.keys.Pairs = controlplane.TLSPair(pki.Leaf{Signer: pki.ClusterCA, Name: c.name, Hosts: localhost, Reloaded: true})
	component := controlplane.Component{
		Name:            c.name,
		AfterAPIServers: true,
		Containers: []controlplane.Container{{
			Image: upstreamImage(p, c.name), Command: []string{c.name}, Resources: c.requests,
			Flags: append(c.flags,
				wired("kubeconfig", kubeconfig),
				wired("authentication-kubeconfig", kubeconfig),
				wired("authorization-kubeconfig", kubeconfig),
				wired("tls-cert-file", keysDir+controlplane.CertFile),
				wired("tls-private-key-file", keysDir+controlplane.KeyFile),
				// When etcd changes its leader a write can hang for seven seconds, and with
				// the default of ten to renew in, that would restart the controllers.
				tunable("leader-elect-lease-duration", "30s"),
				tunable("leader-elect-renew-deadline", "20s"),
				tunable("profiling", "false")),
			// A roll-out runs two at once, even with one replica, so the election stays on.
			Reserved: []string{"leader-elect", "master", "secure-port", "bind-address", "authorization-always-allow-paths"},
			Health:   c.health,
			Fixed:    c.fixed,
		}},
		Volumes: []controlplane.Volume{{Name: "keys", MountPath: keysDir, Keys: &c.keys}},
	}
	pushmetrics.Attach(p, &component, internalURL, "https://localhost:"+strconv.Itoa(int(c.health.Port))+"/metrics")
	p.Run(component)
}
