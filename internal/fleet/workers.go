package fleet

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
)

// kubeletLag is how many minor versions a kubelet may be behind the API server.
const kubeletLag = 3

// workerRule is what a change needs of every worker.
type workerRule struct {
	field *field.Path
	needs string
	// breach says how a node falls short, or nothing.
	breach func(*corev1.Node) string
}

// guardWorkers looks at the guest's nodes when a change that concerns them is first asked for. A guest that never ran has none.
func (p *proposal) guardWorkers(ctx context.Context, faults *api.Faults) error {
	if p.cluster.Spec.Kubernetes == nil || p.live.report.Version == "" {
		return nil
	}
	rules := slices.Concat(p.skewRule(), p.podRangeRule())
	if len(rules) == 0 || p.live.configMap == nil || p.live.config.Hibernated || !p.accessible() {
		for _, rule := range rules {
			faults.Add(rule.field, "the workers cannot be checked before the cluster runs under this service; apply it without this change first")
		}
		return nil
	}
	breaches := make([][]string, len(rules))
	err := p.eachNode(ctx, func(node *corev1.Node) {
		for i, rule := range rules {
			if breach := rule.breach(node); breach != "" {
				breaches[i] = append(breaches[i], fmt.Sprintf("%s (%s)", node.Name, breach))
			}
		}
	})
	for i, nodes := range breaches {
		if len(nodes) > 0 {
			const shown = 10
			faults.Add(rules[i].field, "%s %d of the workers: %s", rules[i].needs, len(nodes), strings.Join(nodes[:min(len(nodes), shown)], ", "))
		}
	}
	return err
}

func (p *proposal) skewRule() []workerRule {
	wanted := minorOf(p.cluster.Keeper.Version)
	// There is no way back from a version that was reached, so it must pass even with no guest to ask.
	if wanted.compare(minorOf(newest(p.record.Settled, p.record.Reached, p.live.config.Version))) <= 0 {
		return nil
	}
	oldest := wanted.plus(-kubeletLag)
	return []workerRule{{
		field: p.versionField(),
		needs: fmt.Sprintf("%s needs kubelets of %s or newer; first upgrade or remove", p.cluster.Keeper.Version, oldest),
		breach: func(node *corev1.Node) string {
			if runs := minorOf(node.Status.NodeInfo.KubeletVersion); runs != (minor{}) && runs.compare(oldest) < 0 {
				return runs.String()
			}
			return ""
		},
	}}
}

// podRangeRule holds because the controller manager exits on finding a node whose range is outside its own.
func (p *proposal) podRangeRule() []workerRule {
	wanted := p.cluster.Spec.Network.PodCIDRs
	leftOut := func(ranges []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(ranges), func(inner string) bool {
			return slices.ContainsFunc(wanted, func(outer string) bool { return contains(outer, inner) })
		}), " ")
	}
	if leftOut(p.record.PodRanges) == "" {
		return nil
	}
	return []workerRule{{
		field:  field.NewPath("network", "podCIDRs"),
		needs:  "must hold the range of every worker; first remove",
		breach: func(node *corev1.Node) string { return leftOut(node.Spec.PodCIDRs) },
	}}
}

func contains(outer, inner string) bool {
	wide, _ := netip.ParsePrefix(outer)
	narrow, _ := netip.ParsePrefix(inner)
	return wide.Overlaps(narrow) && wide.Bits() <= narrow.Bits()
}

func (s *site) eachNode(ctx context.Context, visit func(*corev1.Node)) error {
	guest, err := s.dialGuest(ctx)
	if err != nil {
		return err
	}
	defer guest.Close()
	for options := (metav1.ListOptions{Limit: 100}); ; {
		nodes, err := guest.List[corev1.NodeList](ctx, "", options)
		if err != nil {
			return guestFailed(err, "check the workers")
		}
		for i := range nodes.Items {
			visit(&nodes.Items[i])
		}
		if options.Continue = nodes.Continue; options.Continue == "" {
			return nil
		}
	}
}
