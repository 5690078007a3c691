package kubernetes

import (
	"strings"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const controllerManagerUser = "system:kube-controller-manager"

func controllerManager(p *controlplane.Plane) {
	flags := []controlplane.Flag{
		wired("use-service-account-credentials", "true"),
		wired("service-account-private-key-file", keysDir+"token.key"),
		wired("root-ca-file", keysDir+"ca.crt"),
		wired("cluster-signing-cert-file", keysDir+"ca.crt"),
		wired("cluster-signing-key-file", keysDir+"ca.key"),
		// Asked to look its CAs up, it exits if it starts before the API server can be reached.
		wired("client-ca-file", keysDir+"ca.crt"),
		tunable("authentication-skip-lookup", "true"),
		// The last two serve `kubeadm join`.
		extendable("controllers", "*,bootstrapsigner,tokencleaner"),
		wired("service-cluster-ip-range", controlplane.FromFixed(layout.FixedServiceCIDRs)),
		wired("cluster-cidr", strings.Join(p.Spec.Network.PodCIDRs, ",")),
		tunable("allocate-node-cidrs", "true"),
	}
	controller{
		name:     layout.ControllerManager,
		user:     controllerManagerUser,
		health:   controlplane.Health{Port: 10257, Live: "/healthz", Ready: "/healthz"},
		requests: controlplane.Requests("25m", "128Mi"),
		keys: pki.Need{
			Trust:       map[string][]pki.Authority{"ca.crt": {pki.ClusterCA}},
			SigningKeys: map[string]pki.Authority{"ca.key": pki.ClusterCA},
			Roots:       map[string]pki.Root{"token.key": pki.TokenSigningKey},
		},
		flags: append(flags, p.NodeMaskFlags()...),
		fixed: []string{layout.FixedServiceCIDRs},
	}.run(p)
}
