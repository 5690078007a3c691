package openshift

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane"
)

const renderConfigAPIs = `set -eu
mkdir -p /tmp/manifests /tmp/output
cp /features/cluster-featuregate.yaml /tmp/manifests/99_feature-gate.yaml
/usr/bin/render --asset-output-dir /tmp/output --rendered-manifest-dir /tmp/manifests \
  --cluster-profile="$CLUSTER_PROFILE" --payload-version="$RELEASE_VERSION"
cp /tmp/output/manifests/* /tmp/manifests/* /work
`

const applyConfigAPIs = `until oc apply -f /work; do sleep 1; done
until oc replace --subresource=status -f /work/99_feature-gate.yaml; do sleep 1; done
`

// clusterProfile selects the release's manifests for a control plane outside its cluster.
var clusterProfile = corev1.EnvVar{Name: "CLUSTER_PROFILE", Value: "ibm-cloud-managed"}

// addConfigBootstrap brings the release's configuration CRDs and its feature
// gates to the guest. It runs beside the API server, which is not ready without them.
func (s *apiServerPod) addConfigBootstrap(p *plane) {
	const work, features, credentials = "bootstrap-manifests", "cluster-featuregate", "/var/secrets/localhost-kubeconfig"
	render := script("config-bootstrap", p.image("cluster-config-api"), renderConfigAPIs, clusterProfile, variable("RELEASE_VERSION", p.Version))
	render.WorkingDir = "/tmp"
	render.VolumeMounts = []corev1.VolumeMount{{Name: work, MountPath: "/work"}, readOnly(features, "/features")}

	apply := script("initialize-manifests", p.image("cli"), lasting(applyConfigAPIs), variable("KUBECONFIG", credentials+"/"+kubeconfigFile))
	apply.WorkingDir = "/work"
	apply.VolumeMounts = []corev1.VolumeMount{readOnly(work, "/work"), readOnly(loopbackVolume, credentials)}

	s.InitContainers = append(s.InitContainers, render)
	s.Containers = append(s.Containers, apply)
	s.Volumes = append(s.Volumes, controlplane.Scratch(work, ""), controlplane.Volume{
		Name: features, ObjectName: features, Files: map[string]string{"cluster-featuregate.yaml": p.YAML(featureGate(p))},
	})
}

func featureGate(p *plane) settings {
	spec := settings{}
	if gates := p.FeatureGates; len(gates.Enabled)+len(gates.Disabled) > 0 {
		gates.Kubernetes = nil
		spec = settings{"featureSet": "CustomNoUpgrade", "customNoUpgrade": gates}
	}
	return settings{"apiVersion": "config.openshift.io/v1", "kind": "FeatureGate", "metadata": settings{"name": "cluster"}, "spec": spec}
}
