//go:build conformance

package openshift_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/conformance"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/release"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
	"github.com/planewright/planewright/internal/testenv/service"
)

func reference(t *testing.T, directory, file string) []byte {
	text, err := os.ReadFile(testenv.Shared(t, "reference", "roks", directory, file))
	require.NoError(t, err)
	return text
}

// takeover is a namespace that the toolkit installed, and the same file for Planewright.
type takeover struct {
	*testenv.Server
	*render.Cluster
	file []byte
}

// installWithToolkit makes the edits, pairs of old and new text, in both the toolkit's input and its output.
func installWithToolkit(t *testing.T, server *testenv.Server, name, id string, edits ...string) takeover {
	pinned, err := release.Parse(reference(t, "release-4.17.3", "image-references"))
	require.NoError(t, err)
	block, err := yaml.Marshal(map[string]*api.Release{"release": pinned})
	require.NoError(t, err)
	// No namespace is ever finalized here, so each run takes an id of its own.
	// The API server rejects the toolkit's spelling of workingDir.
	editor := strings.NewReplacer(append(edits, "c7a8rnl20rees1f3dmdg", id, "workDir:", "workingDir:")...)
	edited := func(file string) []byte { return []byte(editor.Replace(string(reference(t, name, file)))) }
	s := takeover{Server: server, file: append(block, edited("cluster.yaml")...)}
	s.Cluster, err = new(render.Renderer).Read(t.Context(), render.Request{Body: s.file, FromROKS: true})
	require.NoError(t, err)

	s.kubectl(t, nil, "create", "namespace", s.Cluster.Namespace)
	s.kubectl(t, edited("management.yaml"), "apply", "-f", "-")
	t.Cleanup(func() { // frees the addresses for the next run
		services := s.Client.CoreV1().Services(s.Cluster.Namespace)
		all, err := services.List(context.Background(), metav1.ListOptions{})
		require.NoError(t, err)
		for _, one := range all.Items {
			assert.NoError(t, services.Delete(context.Background(), one.Name, metav1.DeleteOptions{}))
		}
	})
	return s
}

func (s takeover) kubectl(t *testing.T, stdin []byte, args ...string) string {
	t.Helper()
	output, err := s.Kubectl(t, stdin, append(args, "-n", s.Cluster.Namespace)...)
	require.NoError(t, err, output)
	return output
}

var waysToApply = map[string]func(*testing.T, takeover){
	"kubectl": func(t *testing.T, s takeover) {
		s.kubectl(t, []byte(text(t, s.Objects...)), "apply", "--validate=strict", "-f", "-")
	},
	"server-side": func(t *testing.T, s takeover) {
		// A client-side apply owns even the fields that the API server defaulted.
		s.kubectl(t, []byte(text(t, s.Objects...)), "apply", "--server-side", "--force-conflicts", "--validate=strict", "-f", "-")
	},
	"put": func(t *testing.T, s takeover) {
		s.kubectl(t, nil, "label", "namespace", s.Cluster.Namespace, layout.ClusterLabel+"="+s.ID)
		service.Put(t, s.Server, s.ID, "?from=roks", s.file)
		for _, change := range service.Put(t, s.Server, s.ID, "?from=roks", s.file).Changes {
			assert.EqualValues(t, "unchanged", change.Action, change.Name)
		}
	},
}

// startManagement has what the references expect of a management cluster.
func startManagement(t *testing.T) *testenv.Server {
	server := testenv.Start(t, "service-cluster-ip-range", "172.19.0.0/16")
	_, err := server.Client.SchedulingV1().PriorityClasses().Create(t.Context(),
		&schedulingv1.PriorityClass{ObjectMeta: manifest.Meta("", "cruiser-mcp-xs")}, metav1.CreateOptions{})
	require.NoError(t, err)
	return server
}

func TestConformanceOfApplyingOverTheToolkit(t *testing.T) {
	server := startManagement(t)
	for _, name := range []string{"minimal", "standard", "konnectivity"} {
		for way, apply := range waysToApply {
			t.Run(name+"/"+way, func(t *testing.T) {
				s := installWithToolkit(t, server, name, name+"-"+way)
				before := s.kept(t)
				apply(t, s)
				assert.Subset(t, s.kept(t), before)
				s.requireNothingLeftInPods(t)
			})
		}
	}
}

// The references hold no secret values: they misspell kpAPIKey, and their provider names a file.
const apiKey, clientSecret = "plain-api-key", "plain-client-secret"

var plainSecrets = []string{
	"kmsAPIKey: abcdefghijklmnopqrstuvwxyz", "kpAPIKey: " + apiKey,
	"name: API_KEY\n          value: null", "name: API_KEY\n          value: " + apiKey,
	`file: "/etc/oauth-openshift-secrets/clientSecret"`, "file: ''",
	"  value: ''", "  value: " + clientSecret,
}

func TestConformanceOfMovingTheToolkitsPlainSecretsIntoSecrets(t *testing.T) {
	server := startManagement(t)
	for way, apply := range waysToApply {
		t.Run(way, func(t *testing.T) {
			s := installWithToolkit(t, server, "standard", way, plainSecrets...)
			before := s.kubectl(t, nil, "get", "deployments,configmaps", "-o", "yaml")
			apply(t, s)
			after := s.kubectl(t, nil, "get", "deployments,configmaps", "-o", "yaml")
			for _, secret := range []string{apiKey, clientSecret} {
				assert.Contains(t, before, secret)
				assert.NotContains(t, after, secret)
			}
			s.requireNothingLeftInPods(t)
			// The kubelet expands only variables that come earlier.
			assert.Regexp(t, `\bAPI_KEY_FROM_SECRET\b.* API_KEY\b`, s.kubectl(t, nil, "get", "deployment/kube-apiserver",
				"-o", `jsonpath={.spec.template.spec.containers[?(@.name=="kms")].env[*].name}`))
		})
	}
}

func (s takeover) plan(t *testing.T, query string, body []byte) *httptest.ResponseRecorder {
	s.kubectl(t, nil, "label", "--overwrite", "namespace", s.Cluster.Namespace, layout.ClusterLabel+"="+s.ID)
	return service.Call(t, s.Server, http.MethodPost, "/plans/"+s.ID+query, body)
}

func TestConformanceOfPlanningOverTheToolkit(t *testing.T) {
	s := installWithToolkit(t, startManagement(t), "standard", "planned", plainSecrets...)
	withoutKMS := bytes.Replace(s.file, []byte("kpInfo:"), []byte("kpInfos:"), 1)

	t.Run("the plan hides the toolkit's plain secrets", func(t *testing.T) {
		plan := s.plan(t, "?from=roks", s.file)
		require.Equal(t, http.StatusOK, plan.Code, plan.Body.String())
		assert.Contains(t, plan.Body.String(), "API_KEY_FROM_SECRET")
		assert.Contains(t, plan.Body.String(), "/etc/oauth-openshift-providers/")
		assert.NotContains(t, plan.Body.String(), apiKey)
		assert.NotContains(t, plan.Body.String(), clientSecret)
	})
	t.Run("KMS cannot be dropped", func(t *testing.T) {
		plan := s.plan(t, "?from=roks", withoutKMS)
		assert.Equal(t, http.StatusConflict, plan.Code)
		assert.Contains(t, plan.Body.String(), "kpInfo in a toolkit file")
	})
	t.Run("a native spec is refused", func(t *testing.T) {
		plan := s.plan(t, "", []byte("{kubernetes: {version: v1.34.3}, endpoint: {host: 127.0.0.1}}"))
		assert.Equal(t, http.StatusConflict, plan.Code)
		assert.Contains(t, plan.Body.String(), "from=roks")
	})
	t.Run("a resume cannot drop KMS", func(t *testing.T) {
		service.Put(t, s.Server, s.ID, "?from=roks", s.file)
		deleted := service.Call(t, s.Server, http.MethodDelete, "/clusters/"+s.ID+"/manifests", nil)
		require.Equal(t, http.StatusOK, deleted.Code, deleted.Body.String())
		plan := s.plan(t, "?from=roks&resume=true", withoutKMS)
		assert.Equal(t, http.StatusConflict, plan.Code)
		assert.Contains(t, plan.Body.String(), "kpInfo in a toolkit file")
		service.Put(t, s.Server, s.ID, "?from=roks&resume=true", s.file)
	})
}

// kept lists what must outlast the takeover: the objects themselves, addresses and secrets.
func (s takeover) kept(t *testing.T) []string {
	const fields = `jsonpath={range .items[*]}{.kind} {.metadata.name} {.metadata.uid} {.spec.clusterIP} {.spec.ports[*].nodePort}` +
		` {.data.v4-0-config-system-session}{"\n"}{end}`
	return strings.Split(s.kubectl(t, nil, "get", "deployments,services,secrets", "-o", fields), "\n")
}

// requireNothingLeftInPods compares each live pod template with that of a fresh create.
func (s takeover) requireNothingLeftInPods(t *testing.T) {
	deployments := s.Client.AppsV1().Deployments(s.Cluster.Namespace)
	for _, object := range s.Objects {
		if wanted, isDeployment := object.(*appsv1.Deployment); isDeployment {
			live, err := deployments.Get(t.Context(), wanted.Name, metav1.GetOptions{})
			require.NoError(t, err)
			fresh := wanted.DeepCopy()
			fresh.Name += "-fresh"
			fresh, err = deployments.Create(t.Context(), fresh, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			require.NoError(t, err)
			was, err := conformance.Documents(&corev1.Pod{ObjectMeta: manifest.Meta("", live.Name), Spec: fresh.Spec.Template.Spec})
			require.NoError(t, err)
			is, err := conformance.Documents(&corev1.Pod{ObjectMeta: manifest.Meta("", live.Name), Spec: live.Spec.Template.Spec})
			require.NoError(t, err)
			assert.Empty(t, conformance.Compare(was, is))
			assert.Equal(t, fresh.Spec.Template.Spec.Containers[0].Name, live.Spec.Template.Spec.Containers[0].Name)
		}
	}
}
