package openshift

import (
	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
)

const (
	auditPolicyFile  = "policy.yaml"
	auditDir         = "/etc/kubernetes/audit/"
	auditWebhookFile = "webhook-kubeconfig"
)

// auditPolicy records who did what, but no bodies, and nothing about tokens,
// whose names are secret.
func auditPolicy(unloggedPaths ...string) settings {
	unlogged := func(group string, resources ...string) settings {
		return settings{"level": "None", "resources": []settings{{"group": group, "resources": resources}}}
	}
	omitted := []string{"RequestReceived"}
	return settings{
		"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": omitted,
		"rules": []settings{
			unlogged("", "events"),
			unlogged("oauth.openshift.io", "oauthaccesstokens", "oauthauthorizetokens"),
			{
				"level": "None", "userGroups": []string{"system:authenticated", "system:unauthenticated"},
				"nonResourceURLs": append([]string{"/api*", "/version", "/healthz"}, unloggedPaths...),
			},
			{"level": "Metadata", "omitStages": omitted},
		},
	}
}

var (
	apiServerAuditPolicy  = encodedOnce(func() settings { return auditPolicy("/readyz") })
	aggregatedAuditPolicy = encodedOnce(func() settings { return auditPolicy() })
)

// addAudit mounts kube-apiserver's audit policy, and the way to its webhook.
func (s *apiServerPod) addAudit(p *plane) {
	policy := controlplane.Volume{
		Name: "apiserver-cm", MountPath: auditDir, ObjectName: "apiserver-default-audit-cm",
		Files: map[string]string{auditPolicyFile: p.Text(apiServerAuditPolicy())},
	}
	webhook := p.APIServer.AuditWebhook
	if webhook == nil {
		s.Volumes = append(s.Volumes, policy)
		return
	}
	directory := auditDir
	if webhook.Kubeconfig.IsZero() {
		const supplied = "apiserver-audit-cm"
		p.Require(api.Prerequisite{
			Kind: "ConfigMap", Name: supplied, Keys: []string{auditPolicyFile, auditWebhookFile},
			Reason: "openshift.apiServer.auditWebhook has no kubeconfig",
		})
		policy.Files, policy.Source = nil, controlplane.ConfigMapSource(supplied)
	} else {
		directory = "/etc/kubernetes/audit-webhook/"
		s.Volumes = append(s.Volumes, controlplane.Volume{
			Name: "audit-webhook", MountPath: directory, Secrets: map[string]api.SecretValue{auditWebhookFile: webhook.Kubeconfig},
		})
		if len(webhook.Policy) > 0 {
			policy.Files[auditPolicyFile] = p.YAML(webhook.Policy)
		}
	}
	s.Volumes = append(s.Volumes, policy)
	s.wired["audit-webhook-config-file"] = []string{directory + auditWebhookFile}
	s.tunable["audit-webhook-mode"] = []string{"batch"}
}
