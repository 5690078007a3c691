package kubernetes

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const controllerManagerUser = "system:kube-controller-manager"

func controllerManager(p *controlplane.Plane) {
	pods := p.Spec.Network.PodCIDRs
	flags := []controlplane.Flag{
		wired("use-service-account-credentials", "true"),
		wired("service-account-private-key-file", keysDir+"token.key"),
		wired("root-ca-file", keysDir+"ca.crt"),
		wired("cluster-signing-cert-file", keysDir+"ca.crt"),
		wired("cluster-signing-key-file", keysDir+"ca.key"),
		// The last two serve `kubeadm join`.
		extendable("controllers", "*,bootstrapsigner,tokencleaner"),
		wired("service-cluster-ip-range", controlplane.FromFixed(layout.FixedServiceCIDRs)),
		wired("cluster-cidr", strings.Join(pods, ",")),
		tunable("allocate-node-cidrs", "true"),
	}
	for _, text := range pods {
		if prefix, err := netip.ParsePrefix(text); err == nil && prefix.Addr().Is6() {
			flags = append(flags, tunable("node-cidr-mask-size-ipv6", strconv.Itoa(nodeMaskIPv6(prefix.Bits()))))
		}
	}
	controller{
		name:     "kube-controller-manager",
		user:     controllerManagerUser,
		health:   controlplane.Health{Port: 10257, Live: "/healthz", Ready: "/healthz"},
		requests: controlplane.Requests("50m", "128Mi"),
		keys: pki.Need{
			Trust:       map[string][]pki.Authority{"ca.crt": {pki.ClusterCA}},
			SigningKeys: map[string]pki.Authority{"ca.key": pki.ClusterCA},
			Roots:       map[string]pki.Root{"token.key": pki.TokenSigningKey},
		},
		flags: flags,
		fixed: []string{layout.FixedServiceCIDRs},
	}.run(p)
}

// nodeMaskIPv6 is the usual /64 where the range allows: the allocator refuses a
// mask more than 16 bits longer than the range, and a shorter one leaves few nodes.
func nodeMaskIPv6(rangeBits int) int {
	return min(max(64, rangeBits+8), rangeBits+16, 120)
}
