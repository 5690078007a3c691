package openshift

import (
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/pki"
)

// clusterVersionOperator installs the release's operators into the guest.
func clusterVersionOperator(p *plane) {
	const name, servingDir, payloads = "cluster-version-operator", "/etc/tls/serving-cert", "etc-cvo-updatepayloads"
	const kubeconfig = kubeconfigDir + "/" + kubeconfigFile
	main := program(name, p.ReleaseImage, controlplane.Requests("20m", "70Mi"), name)
	main.Args = []string{"start"}
	main.Env = []corev1.EnvVar{controlplane.FieldVariable("NODE_NAME", "spec.nodeName"), clusterProfile}
	main.VolumeMounts = []corev1.VolumeMount{readOnly(payloads, "/etc/cvo/updatepayloads")}
	main.Flags = []controlplane.Flag{
		wired("release-image", p.Spec.Images.Mirrored(p.ReleaseImage)),
		// The release changes with the spec, after the API servers.
		wired("enable-auto-update", "false"),
		wired("kubeconfig", kubeconfig),
		wired("listen", "127.0.0.1:9099"),
		wired("serving-cert-file", servingDir+"/"+serverCert),
		wired("serving-key-file", servingDir+"/"+serverKey),
		tunable("v", "4"),
	}
	c := controlplane.Component{
		Name: name, Selector: map[string]string{"k8s-app": name}, Replicas: 1,
		Containers: []controlplane.Container{main},
		Volumes: []controlplane.Volume{
			controlplane.Scratch("work", ""),
			controlplane.Scratch(payloads, ""),
			p.adminVolume("kubeconfig", kubeconfigDir),
			{Name: "serving-cert", MountPath: servingDir, Keys: &pki.Need{
				Name: name, Pairs: []pki.Pair{pair("server", pki.Leaf{Signer: pki.ClusterCA, Name: name, Hosts: localhost})},
			}},
			{Name: "config", Keys: bundles(name, trust{initialCAFile: clusterCA})},
		},
	}
	pushmetrics.Sidecar(p.Plane, &c, pushmetrics.Source{
		URL: "https://localhost:9099/metrics", CAFile: trustDir + initialCAFile, Kubeconfig: kubeconfig,
		Mounts: []corev1.VolumeMount{readOnly("kubeconfig", kubeconfigDir), readOnly("config", path.Clean(trustDir))},
	})
	p.run(c)
}
