package guestobjects

import (
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	alertsBundle  = "openshift-alerts"
	monitoringAPI = "monitoring.coreos.com"
	// nextKubernetes is that of OpenShift 4.18, which is both the next release
	// and the next with extended support. A test ties it to the supported range.
	nextKubernetes = "1.31"
)

type rulesSpec struct {
	Groups []ruleGroup `json:"groups"`
}

type ruleGroup struct {
	Name  string `json:"name"`
	Rules []rule `json:"rules"`
}

type rule struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	For         string            `json:"for,omitempty"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

var alertsParcel = guest.Static(alertsBundle, func() []manifest.Object {
	return []manifest.Object{
		prometheusRule("api-usage", ruleGroup{"pre-release-lifecycle", []rule{
			removedAPIAlert("APIRemovedInNextReleaseInUse", "=", "next release"),
			removedAPIAlert("APIRemovedInNextEUSReleaseInUse", "=~", "next release with extended support"),
		}}),
		prometheusRule("podsecurity", ruleGroup{"pod-security-violation", []rule{
			podSecurityAlert("=", "a user's namespace"),
			podSecurityAlert("!=", "the platform's namespace {{ $labels.ocp_namespace }}"),
		}}),
	}
})

// alerts are those of the API server's operator, which a hosted cluster does not run.
func alerts(p *controlplane.Plane) guest.Bundle {
	return fixedBundle(p, alertsParcel, guest.Terms{Name: alertsBundle, Requires: []string{"prometheusrules." + monitoringAPI}, After: []string{BaseBundle}})
}

func prometheusRule(name string, group ruleGroup) manifest.Object {
	ref := manifest.Ref{APIVersion: monitoringAPI + "/v1", Kind: "PrometheusRule", Namespace: apiServerNamespace, Name: name}
	return withSpec(ref, nil, rulesSpec{[]ruleGroup{group}})
}

func notice(name, expression, summary, description string) rule {
	return rule{
		Alert: name, Expr: expression,
		Labels:      map[string]string{"namespace": apiServerNamespace, "severity": "info"},
		Annotations: map[string]string{"summary": summary, "description": description},
	}
}

func removedAPIAlert(name, match, release string) rule {
	const (
		api = "group,version,resource"
		// The garbage collector and the quota controller watch every API.
		requests = `rate(apiserver_request_total{system_client!="kube-controller-manager",system_client!="cluster-policy-controller"}[4h])`
		resource = "{{ $labels.resource }}.{{ $labels.version }}.{{ $labels.group }}"
	)
	removed := `apiserver_requested_deprecated_apis{removed_release` + match + `"` + nextKubernetes + `"}`
	alert := notice(name,
		"group by ("+api+",removed_release) ("+removed+") * on ("+api+") group_left () sum by ("+api+") ( "+requests+" ) > 0",
		"A client uses an API that the "+release+" removes.",
		"Kubernetes {{ $labels.removed_release }} no longer serves "+resource+". Move its clients off it before upgrading; "+
			"`oc get apirequestcounts "+resource+" -o yaml` lists them.")
	alert.For = "1h"
	return alert
}

func podSecurityAlert(match, where string) rule {
	denied := `pod_security_evaluations_total{decision="deny",mode="audit",resource="pod",ocp_namespace` + match + `""}`
	return notice("PodSecurityViolation",
		"sum(increase("+denied+"[1d])) by (policy_level, ocp_namespace) > 0\n",
		"A pod failed its Pod Security audit.",
		"In the last day, a pod in "+where+" did not meet the {{ $labels.policy_level }} level. The API server's audit log names it.")
}
