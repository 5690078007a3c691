package pushmetrics_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func renderWith(t *testing.T, fields string) *render.Cluster {
	t.Helper()
	body := "kubernetes: {version: v1.34.3}\nendpoint: {host: api.acme.example}\n" + fields
	cluster, err := new(render.Renderer).Read(t.Context(), render.Request{ID: "acme", Body: []byte(body)})
	require.NoError(t, err)
	return cluster
}

// sidecars are the pushers by the name of their workload.
func sidecars(cluster *render.Cluster) map[string]corev1.Container {
	found := map[string]corev1.Container{}
	for _, object := range cluster.Objects {
		if deployment, ok := object.(*appsv1.Deployment); ok {
			for _, container := range deployment.Spec.Template.Spec.Containers {
				if container.Name == "metrics-pusher" {
					found[deployment.Name] = container
				}
			}
		}
	}
	return found
}

func gatewayObjects(t *testing.T, cluster *render.Cluster) manifest.Set {
	t.Helper()
	objects, err := guest.Objects(slices.DeleteFunc(slices.Clone(cluster.Bundles), func(b guest.Bundle) bool { return b.Name != pushmetrics.Bundle }))
	require.NoError(t, err)
	return objects
}

func TestNothingIsPushedUnlessAsked(t *testing.T) {
	cluster := renderWith(t, "")
	assert.Empty(t, sidecars(cluster))
	assert.Empty(t, gatewayObjects(t, cluster))
}

func TestEachComponentPushesAsAJobAndSeesOnlyThePushersKey(t *testing.T) {
	pushers := sidecars(renderWith(t, "metrics: {push: true}\ncomponents: {metrics-pusher: {extraArgs: [--frequency=1m]}}"))
	require.Len(t, pushers, 3)
	for component, source := range map[string]string{
		"kube-apiserver":          "--source-path=/metrics",
		"kube-controller-manager": "--source-url=https://localhost:10257/metrics",
		"kube-scheduler":          "--source-url=https://localhost:10259/metrics",
	} {
		assert.ElementsMatch(t, []string{
			"--destination-path=/api/v1/namespaces/planewright-metrics/services/push-gateway:http/proxy/metrics/job/" + component,
			"--kubeconfig=/etc/metrics-pusher/kubeconfig", "--frequency=1m", source,
		}, pushers[component].Args)
		assert.Equal(t, []corev1.VolumeMount{{Name: "metrics-pusher", MountPath: "/etc/metrics-pusher", ReadOnly: true}}, pushers[component].VolumeMounts)
	}
}

func TestTheGatewayTakesOverridesAndMirrorsButNoPullSecret(t *testing.T) {
	objects := gatewayObjects(t, renderWith(t, `metrics: {push: true}
images: {pullSecrets: [management], mirrors: [{source: quay.io, mirror: mirror.example}]}
components: {push-gateway: {resources: {limits: {memory: 1Gi}}}}`))
	at := slices.IndexFunc(objects, func(o manifest.Object) bool { return manifest.RefOf(o).Kind == "Deployment" })
	require.NotEqual(t, -1, at)
	pod := objects[at].(*appsv1.Deployment).Spec.Template.Spec
	assert.Equal(t, "mirror.example/prometheus/pushgateway:v1.11.3", pod.Containers[0].Image)
	assert.Equal(t, "1Gi", pod.Containers[0].Resources.Limits.Memory().String())
	assert.Empty(t, pod.ImagePullSecrets)
}
