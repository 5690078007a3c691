package wiring

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
	"github.com/planewright/planewright/internal/testenv/service"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// put applies a spec through the service, and reads back what its namespace then holds.
func put(t *testing.T, id string, body []byte) *site {
	t.Helper()
	management := testenv.Management(t)
	cluster := must(new(render.Renderer).Read(t.Context(), render.Request{ID: id, Body: body}))(t)
	if name := cluster.Spec.Placement.PriorityClassName; name != "" {
		class := &schedulingv1.PriorityClass{ObjectMeta: manifest.Meta("", name)}
		_, _ = management.Client.SchedulingV1().PriorityClasses().Create(t.Context(), class, metav1.CreateOptions{}) // it may exist
	}
	if name := cluster.Spec.Etcd.Storage.ClassName; name != "" {
		class := &storagev1.StorageClass{ObjectMeta: manifest.Meta("", name), Provisioner: "example.com/none"}
		_, _ = management.Client.StorageV1().StorageClasses().Create(t.Context(), class, metav1.CreateOptions{}) // it may exist
	}
	outcome := service.Put(t, management, id, "", body)

	s := readSite(t, management, cluster.Namespace, outcome.Prerequisites)
	s.publicHosts = []string{cluster.Spec.Endpoint.Host}
	if section := cluster.Spec.OpenShift; section != nil && section.OAuth != nil {
		s.publicHosts = append(s.publicHosts, section.OAuth.Host)
	}
	// The next spec may ask for the same node ports.
	for _, published := range s.services {
		require.NoError(t, management.Client.CoreV1().Services(s.namespace).Delete(t.Context(), published.Name, metav1.DeleteOptions{}))
	}
	return s
}

func example(t *testing.T, name string) []byte {
	return must(os.ReadFile(testenv.Root("examples", name+".yaml")))(t)
}

func TestEveryExampleIsWired(t *testing.T) {
	files := must(filepath.Glob(testenv.Root("examples", "*.yaml")))(t)
	require.NotEmpty(t, files)
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(name, func(t *testing.T) {
			r := check(put(t, name, example(t, name)))
			assert.Empty(t, r.faults)
			assert.Greater(t, r.paths, 25)
			t.Logf("%d paths, %d connections", r.paths, len(r.connections))
			assert.Subset(t, r.connections, expectedConnections[name])
		})
	}
}

// expectedConnections show that the check saw what it is meant for.
var expectedConnections = map[string][]string{
	"minimal": {
		"admin-kubeconfig -> kube-apiserver/kube-apiserver",
		"etcd/etcd -> etcd/etcd",
		"kube-apiserver/kube-apiserver -> etcd/etcd",
		"guest konnectivity-agent/konnectivity-agent -> kube-apiserver/konnectivity-server",
	},
	"openshift": {
		"admin-kubeconfig -> kube-apiserver/kube-apiserver",
		"aggregator -> openshift-apiserver/openshift-apiserver",
		"aggregator -> openshift-oauth-apiserver/oauth-apiserver",
		"kube-apiserver/kube-apiserver -> openshift-oauth-apiserver/oauth-apiserver",
		"kube-apiserver/kube-apiserver -> kube-apiserver/konnectivity-server",
		"openshift-apiserver/openshift-apiserver -> etcd/etcd",
		"openshift-apiserver/socks5-proxy -> kube-apiserver/konnectivity-server",
		"oauth-openshift/openshift-oauthserver -> oauth-openshift/openshift-oauthserver",
		"konnectivity-agent/konnectivity-agent -> kube-apiserver/konnectivity-server",
		"guest konnectivity-agent/konnectivity-agent -> kube-apiserver/konnectivity-server",
	},
	"openshift-full": {"cluster-version-operator/metrics-pusher -> cluster-version-operator/cluster-version-operator"},
}

func TestOpenShiftIsWiredWithOtherSettings(t *testing.T) {
	for name, settings := range map[string]string{
		"other-ports": "  apiServer: {port: 2040}\n  konnectivity: {serverPort: 9000, agentPort: 9001}\nreplicas: 1\n",
		"no-tunnel":   "  konnectivity: {enabled: false}\n",
		"shared-etcd": "etcd:\n  external:\n    endpoints: ['https://etcd.example:2379']\n" +
			"    ca: {secretRef: {name: etcd, key: a}}\n    certificate: {secretRef: {name: etcd, key: b}}\n    key: {secretRef: {name: etcd, key: c}}\n",
	} {
		t.Run(name, func(t *testing.T) {
			assert.Empty(t, check(put(t, name, append(example(t, "openshift"), settings...))).faults)
		})
	}
}

func TestBrokenWiringIsFound(t *testing.T) {
	s := put(t, "broken", example(t, "openshift"))
	otherCA := s.data["Secret etcd-client"]["ca.crt"]
	for _, broken := range []struct{ object, key, content, want string }{
		{"Secret kube-apiserver", "service-account.key", "", "which is no key of a mounted volume"},
		{"Secret oauth-openshift-providers", "0-clientSecret", "", "clientSecret.file names"},
		{"ConfigMap konnectivity-ca-bundle", "ca.crt", otherCA, "unknown authority"},
		{"ConfigMap openshift-apiserver", "aggregator-client-ca.crt", otherCA, "aggregator -> openshift-apiserver/openshift-apiserver: client"},
		{"Secret openshift-apiserver", "server.key", s.data["Secret kube-apiserver"]["server.key"], "does not match"},
		{"Secret admin-kubeconfig", "kubeconfig", strings.ReplaceAll(s.data["Secret admin-kubeconfig"]["kubeconfig"], "api.acme", "oauth.acme"), "not oauth.acme.example"},
	} {
		whole := s.data[broken.object][broken.key]
		require.NotEmpty(t, whole, broken.object)
		s.data[broken.object][broken.key] = broken.content
		assert.Contains(t, strings.Join(check(s).faults, "\n"), broken.want)
		s.data[broken.object][broken.key] = whole
	}
}
