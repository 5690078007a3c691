package controlplane

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// neverPrune speaks to every tool that may be managing the set.
var neverPrune = map[string]string{
	"argocd.argoproj.io/sync-options":   "Prune=false,Delete=false",
	"kustomize.toolkit.fluxcd.io/prune": "disabled",
	manifest.Keep:                       "true",
}

func (p *Plane) namespace() *corev1.Namespace {
	labels := map[string]string{layout.ClusterLabel: p.ID}
	if !p.Spec.AdoptsToolkit() {
		labels["pod-security.kubernetes.io/enforce"] = "restricted"
	}
	return &corev1.Namespace{Name: p.Namespace, Labels: labels, Annotations: neverPrune}
}

func (p *Plane) fixedSettings() layout.Fixed {
	distribution, encryption := "Kubernetes", "keeper"
	if openShift := p.Spec.OpenShift; openShift != nil {
		distribution = "OpenShift"
		switch {
		case openShift.AdoptToolkit:
			// The toolkit leaves encryption to the user, who may turn KMS on later.
			encryption = layout.EncryptionAsInToolkit
		case openShift.KMS != nil:
			encryption = "kms"
		}
	}
	servers, peers := p.etcdURLs()
	fixed := layout.Fixed{
		layout.FixedEncryption:   encryption,
		layout.FixedFormat:       layout.FixedFormatVersion,
		layout.FixedDistribution: distribution,
		layout.FixedPKI:          string(p.Spec.PKI),
		layout.FixedServiceCIDRs: strings.Join(p.Spec.Network.ServiceCIDRs, ","),
		layout.FixedDNSDomain:    p.Spec.Network.DNSDomain,
		layout.FixedEtcdServers:  strings.Join(servers, ","),
		layout.FixedEtcdPeers:    strings.Join(peers, ","),
		layout.FixedEtcdPrefix:   p.etcdPrefix(),
	}
	fixed[fixed.DigestKey()] = "true"
	return fixed
}

func (p *Plane) fixedSettingsObject() *corev1.ConfigMap {
	return &corev1.ConfigMap{
		Name: layout.FixedSettingsName, Annotations: neverPrune,
		Immutable: new(true),
		Data:      p.Fixed,
	}
}
