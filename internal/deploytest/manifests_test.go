package deploytest

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const serviceUser = "system:serviceaccount:planewright:planewright-service"

var installOnce sync.Once

// installed returns the shared API server, with the monitoring overlay applied and its admission policy in force.
func installed(t *testing.T) *testenv.Server {
	t.Helper()
	server := testenv.Management(t)
	installOnce.Do(func() {
		for _, kind := range []string{"ServiceMonitor", "PrometheusRule"} {
			kubectl(t, server, fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]s}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`, kind, strings.ToLower(kind)+"s"), "create", "-f", "-")
		}
		server.AwaitCRDs(t)
		kubectl(t, server, "", "apply", "--warnings-as-errors", "-k", testenv.Root("deploy/overlays/monitoring"))
		kubectl(t, server, "", "apply", "-f", testenv.Root("deploy/examples"))
		awaitAdmission(t, server)
	})
	return server
}

func kubectl(t *testing.T, server *testenv.Server, stdin string, args ...string) string {
	t.Helper()
	output, err := server.Kubectl(t, []byte(stdin), args...)
	require.NoError(t, err)
	return output
}

func kustomize(t *testing.T, dir string) string {
	t.Helper()
	output, err := testenv.Kubectl(t, os.DevNull, nil, "kustomize", dir)
	require.NoError(t, err)
	return output
}

// objectIn decodes the document of that kind and name.
func objectIn[T any](t *testing.T, documents, kind, name string) *T {
	t.Helper()
	for document := range strings.SplitSeq(documents, "\n---\n") {
		var identity struct {
			Kind     string
			Metadata struct{ Name string }
		}
		require.NoError(t, yaml.Unmarshal([]byte(document), &identity))
		if identity.Kind == kind && identity.Metadata.Name == name {
			object := new(T)
			require.NoError(t, yaml.Unmarshal([]byte(document), object))
			return object
		}
	}
	require.Failf(t, "missing object", "%s %s", kind, name)
	return nil
}

// The namespace warns of any pod template that is not restricted.
func TestEveryVariantPassesStrictValidationAndRestrictedAdmission(t *testing.T) {
	server := installed(t)
	for _, dir := range []string{
		testenv.Root("deploy"), testenv.Root("deploy/overlays/render-only"), testenv.Root("deploy/overlays/monitoring"),
		testenv.Overlay(t, "resources: [DEPLOY]\ncomponents: [DEPLOY/components/tls]"),
	} {
		output := kubectl(t, server, "", "apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-k", dir)
		assert.Contains(t, output, "deployment.apps/planewright ")
	}
}

func TestOneImageSettingReachesTheServiceAndItsKeepers(t *testing.T) {
	name, _, _ := strings.Cut(render.DefaultImage, ":")
	dir := testenv.Overlay(t, "resources: [DEPLOY]\nimages: [{name: "+name+", newName: registry.example/planewright, newTag: v1}]")
	pod := objectIn[appsv1.Deployment](t, kustomize(t, dir), "Deployment", "planewright").Spec.Template
	assert.Equal(t, "registry.example/planewright:v1", pod.Spec.Containers[0].Image)
	assert.Equal(t, "registry.example/planewright:v1", pod.Annotations["planewright.io/image"])
}

func TestRenderOnlyHasNoRightsOverClusters(t *testing.T) {
	documents := kustomize(t, testenv.Root("deploy/overlays/render-only"))
	assert.Equal(t, 1, strings.Count(documents, "RoleBinding\n"))
	assert.NotNil(t, objectIn[struct{}](t, documents, "ClusterRoleBinding", "planewright-proxy"))
	assert.NotContains(t, documents, "--in-cluster")
}
