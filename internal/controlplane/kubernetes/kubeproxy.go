package kubernetes

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	kubeProxyName = "kube-proxy"
	// kubeProxyFiles is not named kube-proxy, because `kubeadm upgrade node` would take that for its own.
	kubeProxyFiles = "kube-proxy-kubeconfig"
	kubeProxyDir   = "/var/lib/kube-proxy/"
)

// kubeProxy is configured by flags, not by a file: with a file it would ignore extraArgs.
func kubeProxy(p *controlplane.Plane) {
	settings := p.Spec.Kubernetes.KubeProxy
	if !settings.On() {
		return
	}
	const kubeconfigFile, lock = "kubeconfig.conf", "/run/xtables.lock"
	kubeconfig := p.YAML(accountKubeconfig(p.Spec.Endpoint.URL()))
	proxy := p.BuildContainer(controlplane.Container{
		Name:            kubeProxyName,
		Image:           upstreamImage(p, kubeProxyName),
		Command:         []string{kubeProxyName},
		Env:             []corev1.EnvVar{controlplane.FieldVariable("NODE_NAME", "spec.nodeName")},
		Resources:       controlplane.Requests("25m", "64Mi"),
		SecurityContext: &corev1.SecurityContext{Privileged: new(true), AllowPrivilegeEscalation: new(true), ReadOnlyRootFilesystem: new(false)},
		VolumeMounts: []corev1.VolumeMount{
			{Name: "config", MountPath: kubeProxyDir, ReadOnly: true},
			{Name: "lock", MountPath: lock},
			{Name: "modules", MountPath: "/lib/modules", ReadOnly: true},
		},
		Flags: []controlplane.Flag{
			wired("kubeconfig", kubeProxyDir+kubeconfigFile),
			wired("hostname-override", "$(NODE_NAME)"),
			wired("cluster-cidr", strings.Join(p.Spec.Network.PodCIDRs, ",")),
			wired("conntrack-max-per-core", strconv.Itoa(int(settings.ConntrackMaxPerCore))),
		},
		Reserved: []string{"config", "master"},
	})
	pod := corev1.PodTemplateSpec{
		Annotations: controlplane.ConfigHash([]byte(kubeconfig)),
		Spec: corev1.PodSpec{
			Containers: []corev1.Container{proxy},
			Volumes: []corev1.Volume{
				{Name: "config", VolumeSource: controlplane.ConfigMapSource(kubeProxyFiles)},
				{Name: "lock", HostPath: &corev1.HostPathVolumeSource{Path: lock, Type: new(corev1.HostPathFileOrCreate)}},
				{Name: "modules", HostPath: &corev1.HostPathVolumeSource{Path: "/lib/modules"}},
			},
		},
	}
	p.GuestPod(&pod.Spec)
	p.Deliver(p.BundleWith(kubeProxyAccess, guest.Terms{Name: kubeProxyName, AfterVersion: p.Version},
		systemConfigMap(kubeProxyFiles, map[string]string{kubeconfigFile: kubeconfig}),
		onEveryNode(kubeProxyName, pod)))
}

var kubeProxyAccess = guest.Static("kube-proxy-access", func() []manifest.Object {
	return []manifest.Object{
		rbac.ServiceAccount(metav1.NamespaceSystem, kubeProxyName),
		rbac.ClusterRoleBinding("planewright:node-proxier", "system:node-proxier", rbac.Account(metav1.NamespaceSystem, kubeProxyName)),
	}
})

// accountKubeconfig reaches the endpoint with a pod's own token, since the
// `kubernetes` Service works only once kube-proxy does.
func accountKubeconfig(server string) clientcmdv1.Config {
	const name = "default"
	return clientcmdv1.Config{
		APIVersion: "v1", Kind: "Config", CurrentContext: name,
		Clusters:  []clientcmdv1.NamedCluster{{Name: name, Cluster: clientcmdv1.Cluster{Server: server, CertificateAuthority: accountCA}}},
		AuthInfos: []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: clientcmdv1.AuthInfo{TokenFile: accountToken}}},
		Contexts:  []clientcmdv1.NamedContext{{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}}},
	}
}
