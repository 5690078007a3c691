package guestobjects

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// Namespaces of the guest.
const (
	apiServerNamespace         = "openshift-kube-apiserver"
	configNamespace            = "openshift-config"
	managedConfigNamespace     = "openshift-config-managed"
	controllerManagerNamespace = "openshift-controller-manager"
	routeControllerNamespace   = "openshift-route-controller-manager"
	ingressOperatorNamespace   = "openshift-ingress-operator"
)

const monitoredLabel = "openshift.io/cluster-monitoring"

var baseParcel = guest.Static(BaseBundle+"-common", func() []manifest.Object {
	return slices.Concat(namespaces(), definitions(), controllerRoles(), []manifest.Object{
		// The service CA operator writes its data.
		&corev1.ConfigMap{
			Namespace: controllerManagerNamespace, Name: "openshift-service-ca",
			Annotations: map[string]string{"service.beta.openshift.io/inject-cabundle": "true"},
		},
	})
})

func base(p *controlplane.Plane) guest.Bundle {
	version, _ := release(p, "")
	return p.BundleWith(baseParcel, guest.Terms{Name: BaseBundle},
		&corev1.ConfigMap{
			ObjectMeta: manifest.Meta(configNamespace, "openshift-install"),
			Data:       map[string]string{"invoker": "ROKS", "version": version},
		},
		&corev1.ConfigMap{
			ObjectMeta: manifest.Meta(metav1.NamespaceSystem, "cluster-config-v1"),
			Data:       map[string]string{"install-config": p.YAML(standInInstallConfig())},
		})
}

func namespaces() []manifest.Object {
	monitored := map[string]string{monitoredLabel: "true"}
	// These hold no pods for users' monitoring to find.
	hosted := map[string]string{"openshift.io/user-monitoring": "false"}
	return []manifest.Object{
		namespace("openshift-apiserver", hosted, nil),
		namespace("openshift-authentication", hosted, nil),
		namespace("openshift-kube-controller-manager", hosted, nil),
		namespace(apiServerNamespace, monitored, nil),
		namespace("openshift-ingress", map[string]string{monitoredLabel: "true", "network.openshift.io/policy-group": "ingress"}, nil),
		namespace(routeControllerNamespace, monitored, map[string]string{"openshift.io/node-selector": "", "workload.openshift.io/allowed": "management"}),
		namespace(controllerManagerNamespace, nil, nil),
		namespace("openshift-cluster-version", nil, nil),
		namespace("openshift-etcd", nil, nil),
		namespace("openshift-etcd-operator", nil, nil),
		namespace("openshift-kube-scheduler", nil, nil),
		// These are the release's. Making them first lets our objects in them wait for nothing.
		namespace(configNamespace, nil, handedOver),
		namespace(managedConfigNamespace, nil, handedOver),
		namespace(ingressOperatorNamespace, nil, handedOver),
	}
}

func namespace(name string, labels, annotations map[string]string) *corev1.Namespace {
	return &corev1.Namespace{Name: name, Labels: labels, Annotations: annotations}
}

// installConfig is the part of the installer's file that the network, ingress
// and image registry operators read.
type installConfig struct {
	APIVersion   string `json:"apiVersion"`
	ControlPlane struct {
		Replicas int `json:"replicas"`
	} `json:"controlPlane"`
	Networking struct {
		MachineCIDR string `json:"machineCIDR"`
	} `json:"networking"`
	Platform struct {
		None struct{} `json:"none"`
	} `json:"platform"`
}

// standInInstallConfig is the same for all clusters, since no installer made their machines.
func standInInstallConfig() installConfig {
	config := installConfig{APIVersion: "v1"}
	config.ControlPlane.Replicas = 1
	config.Networking.MachineCIDR = "10.0.0.0/16"
	return config
}
