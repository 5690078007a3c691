package fleet

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
)

// guardToolkit protects a control plane of the ROKS toolkit, whose fixed settings are unknown or leave encryption open.
func (p *proposal) guardToolkit(faults *api.Faults, fixed layout.Fixed) {
	server, spec := p.live.workload(layout.APIServer), p.cluster.Spec
	switch {
	case fixed == nil && server != nil && server.Labels[layout.ClusterLabel] == "" && !spec.AdoptsToolkit():
		faults.Add(field.NewPath("openshift", "adoptToolkit"), "namespace %s holds a control plane that Planewright did not render, "+
			"and this spec would cut it off from its data; send the toolkit's file with ?from=roks, or what `planewright convert` makes of it", p.namespace)
	case spec.AdoptsToolkit() && spec.OpenShift.KMS == nil && p.record.KMS:
		faults.Add(field.NewPath("openshift", "kms"), "(kpInfo in a toolkit file) is missing, but the API server last ran with the KMS plug-in and could not read the guest's Secrets without it")
	}
}
