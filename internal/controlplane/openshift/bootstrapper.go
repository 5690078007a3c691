package openshift

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane"
)

// extractManifests takes what cluster-version-operator needs before it can
// start, less its own Deployment, and the machine config CRDs, without which an
// upgrade waits for ever.
const extractManifests = `set -eu
mkdir -p /tmp/output/manifests /tmp/output/bootstrap
/usr/bin/cluster-version-operator render --output-dir /tmp/output --release-image "$RELEASE_IMAGE"
for file in /tmp/output/manifests/* /release-manifests/*machine-config*machineconfig*.crd.yaml; do
  case "$file" in
    *cluster-version-operator*deployment.yaml | *NoUpgrade.crd.yaml) ;;
    *) cp "$file" /work ;;
  esac
done
`

// applyManifests applies on the server, since the bundle of public authorities
// is too large for the annotation of a client-side apply.
const applyManifests = `set -eu
oc create configmap openshift-global-ca --namespace openshift-controller-manager --dry-run=client --output yaml \
  --from-file ca-bundle.crt=/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem > /work/openshift-global-ca.yaml
until oc apply --server-side --force-conflicts -f /work; do sleep 5; done
touch /tmp/applied
`

// manifestsBootstrapper brings to the guest what only the release's images
// hold. As a Deployment it runs again for each new release.
func manifestsBootstrapper(p *plane) {
	const name, credentials = "manifests-bootstrapper", "/etc/openshift"
	extract := script("release-manifests", p.ReleaseImage, extractManifests, variable("RELEASE_IMAGE", p.ReleaseImage))
	extract.VolumeMounts = []corev1.VolumeMount{{Name: "work", MountPath: "/work"}}

	apply := script("bootstrapper", p.image("cli"), lasting(applyManifests), variable("KUBECONFIG", credentials+"/"+kubeconfigFile))
	apply.StartupProbe = &corev1.Probe{
		Exec:          &corev1.ExecAction{Command: []string{"test", "-e", "/tmp/applied"}},
		PeriodSeconds: 5, TimeoutSeconds: 5, FailureThreshold: 120,
	}
	p.run(controlplane.Component{
		Name: name, Replicas: 1,
		InitContainers: []controlplane.Container{extract},
		Containers:     []controlplane.Container{apply},
		Volumes:        []controlplane.Volume{controlplane.Scratch("work", "/work"), p.adminVolume("kubeconfig", credentials)},
	})
}
