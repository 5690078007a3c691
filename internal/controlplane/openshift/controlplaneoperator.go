package openshift

import (
	"path"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/manifest"
)

func controlPlaneOperator(p *plane) {
	const name, credentials = "control-plane-operator", "/etc/kubernetes/kubeconfig"
	main := program(name, p.ControlPlaneOperator.Image, controlplane.Requests("5m", "64Mi"), "/usr/bin/"+name)
	main.Env = []corev1.EnvVar{
		controlplane.FieldVariable("POD_NAMESPACE", "metadata.namespace"),
		variable("OPENSHIFT_RELEASE_VERSION", p.Version),
		variable("KUBERNETES_VERSION", p.release.KubernetesVersion),
	}
	main.Flags = []controlplane.Flag{
		wired("initial-ca-file", trustDir+initialCAFile),
		wired("target-kubeconfig", credentials+"/"+kubeconfigFile),
		wired("namespace", "$(POD_NAMESPACE)"),
	}
	for _, controller := range p.ControlPlaneOperator.Controllers {
		main.Flags = append(main.Flags, extendable("controllers", controller))
	}
	p.run(controlplane.Component{
		Name: name, Replicas: 1, ServiceAccount: name,
		Containers: []controlplane.Container{main},
		Volumes: []controlplane.Volume{
			p.adminVolume("kubeconfig", credentials),
			{Name: "config", MountPath: path.Clean(trustDir), Keys: bundles(name, trust{initialCAFile: clusterCA})},
		},
		Objects: []manifest.Object{
			rbac.ServiceAccount("", name),
			rbac.Role("", name, operatorRules...),
			rbac.RoleBinding("", name, name, rbac.Account(p.Namespace, name)),
		},
	})
}

var operatorRules = []rbacv1.PolicyRule{
	{APIGroups: []string{""}, Resources: []string{"configmaps", "pods"}, Verbs: []string{"get", "patch", "update", "create", "list", "watch"}},
	{APIGroups: []string{"apps"}, Resources: []string{"deployments"}, Verbs: []string{"get", "patch", "update", "list", "watch"}},
}
