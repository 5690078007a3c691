package render_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// spec completes a few lines of YAML to a Kubernetes spec.
func spec(lines string) []byte {
	for section, content := range map[string]string{"kubernetes:": " {version: v1.34.3}", "endpoint:": " {host: api.acme.example}"} {
		if !strings.Contains("\n"+lines, "\n"+section) {
			lines += "\n" + section + content
		}
	}
	return []byte(lines)
}

func read(t testing.TB, id string, body []byte) *render.Cluster {
	t.Helper()
	cluster, err := new(render.Renderer).Read(t.Context(), render.Request{ID: id, Body: body})
	require.NoError(t, err)
	return cluster
}

func rendered(t testing.TB, lines string) *render.Cluster {
	t.Helper()
	return read(t, "acme", spec(lines))
}

func refused(t *testing.T, id, lines string) api.Faults {
	t.Helper()
	_, err := new(render.Renderer).Read(t.Context(), render.Request{ID: id, Body: spec(lines)})
	var faults api.Faults
	require.ErrorAs(t, err, &faults)
	return faults
}

func text(t testing.TB, set manifest.Set) string {
	t.Helper()
	encoded, err := set.YAML()
	require.NoError(t, err)
	return encoded
}

func guestSet(t testing.TB, cluster *render.Cluster) manifest.Set {
	t.Helper()
	set, err := cluster.Guest()
	require.NoError(t, err)
	return set
}

func find[T manifest.Object](t *testing.T, set manifest.Set, name string) (found T) {
	t.Helper()
	for _, object := range set {
		if typed, ok := object.(T); ok && typed.GetName() == name {
			return typed
		}
	}
	require.Failf(t, "not in the set", "%T %s", found, name)
	return found
}

// pods returns the pod templates by workload name.
func pods(set manifest.Set) map[string]corev1.PodTemplateSpec {
	templates := map[string]corev1.PodTemplateSpec{}
	for _, object := range set {
		switch workload := object.(type) {
		case *appsv1.Deployment:
			templates[workload.Name] = workload.Spec.Template
		case *appsv1.StatefulSet:
			templates[workload.Name] = workload.Spec.Template
		case *appsv1.DaemonSet:
			templates[workload.Name] = workload.Spec.Template
		}
	}
	return templates
}

func mainContainer(cluster *render.Cluster, workload string) corev1.Container {
	return pods(cluster.Objects)[workload].Spec.Containers[0]
}

// examples returns the shipped specs that need no catalog, by name.
func examples(t testing.TB) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob(testenv.Root("examples", "*.yaml"))
	require.NoError(t, err)
	bodies := map[string][]byte{}
	for _, path := range paths {
		body, err := os.ReadFile(path)
		require.NoError(t, err)
		bodies[strings.TrimSuffix(filepath.Base(path), ".yaml")] = body
	}
	require.NotEmpty(t, bodies)
	return bodies
}

// requireSameInBothEncodings reads the YAML back and compares it with the JSON.
func requireSameInBothEncodings(t *testing.T, set manifest.Set) {
	t.Helper()
	for _, object := range set {
		want, err := manifest.JSON(object)
		require.NoError(t, err)
		got, err := yaml.YAMLToJSONStrict([]byte(text(t, manifest.Set{object})))
		require.NoError(t, err)
		require.JSONEq(t, string(want), string(got))
	}
}
