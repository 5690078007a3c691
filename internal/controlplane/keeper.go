package controlplane

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

func (p *Plane) keeper() Component {
	return Component{
		Name:           layout.Keeper,
		Replicas:       1,
		Awake:          true,
		ServiceAccount: layout.Keeper,
		Containers: []Container{{
			Image:     p.Image,
			Command:   []string{"planewright", "keeper"},
			Resources: Requests("25m", "32Mi"),
			ReadinessProbe: &corev1.Probe{
				PeriodSeconds: 2, TimeoutSeconds: 5,
				HTTPGet: &corev1.HTTPGetAction{Path: layout.KeeperReadyPath, Port: intstr.FromInt32(layout.KeeperProbePort)},
			},
			Flags:    []Flag{Wired("namespace", p.Namespace)},
			Reserved: []string{"kubeconfig"},
			Health:   Health{Port: layout.KeeperProbePort, Scheme: corev1.URISchemeHTTP, Live: layout.KeeperLivePath},
		}},
		Objects: []manifest.Object{
			rbac.ServiceAccount("", layout.Keeper),
			rbac.Role("", layout.Keeper,
				rbac.Allow("", "secrets configmaps", "get list watch create update patch"),
				rbac.Allow("", "services", "get list watch"),
				rbac.Allow("", "pods persistentvolumeclaims", "get list watch patch"),
				rbac.Allow("apps", "deployments statefulsets", "get list watch patch")),
			rbac.RoleBinding("", layout.Keeper, layout.Keeper, rbac.Account(p.Namespace, layout.Keeper)),
		},
	}
}

func (p *Plane) keeperConfig(workloads []workload) layout.KeeperConfig {
	config := layout.KeeperConfig{
		Format:              layout.KeeperConfigFormat,
		ID:                  p.ID,
		Fixed:               p.Fixed,
		CertificateLifetime: p.Spec.CertificateLifetime,
		Version:             p.Version,
		Endpoint:            p.Spec.Endpoint.URL(),
		Hibernated:          p.Spec.Hibernated,
		GuestKubeconfig:     p.GuestKubeconfig,
		Needs:               p.needs,
	}
	for _, w := range workloads {
		if w.object.GetName() == layout.APIServer {
			config.APIServerImage = w.pod.Spec.Containers[0].Image
		}
	}
	return config
}

func (p *Plane) keeperConfigObject(config layout.KeeperConfig) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: manifest.Meta("", layout.KeeperConfigName),
		Data:       map[string]string{layout.KeeperConfigKey: p.YAML(config)},
	}
}
