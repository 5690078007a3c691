package guestobjects_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/openshift"
	"github.com/planewright/planewright/internal/keeper"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

// openShiftKinds are what OpenShift's operators and servers would bring, by plural.group.
var openShiftKinds = map[string]string{
	"clusterversions.config.openshift.io": "ClusterVersion", "dnses.config.openshift.io": "DNS",
	"infrastructures.config.openshift.io": "Infrastructure", "ingresses.config.openshift.io": "Ingress",
	"networks.config.openshift.io": "Network", "proxies.config.openshift.io": "Proxy",
	"configs.imageregistry.operator.openshift.io": "Config", "oauthclients.oauth.openshift.io": "OAuthClient",
	"ingresscontrollers.operator.openshift.io": "IngressController",
	"prometheusrules.monitoring.coreos.com":    "PrometheusRule", "servicemonitors.monitoring.coreos.com": "ServiceMonitor",
}

// stage is a real keeper between a management API server and an empty guest.
type stage struct {
	*testing.T
	management, guest *testenv.Server
	namespace         string
}

func (s stage) apply(server *testenv.Server, documents []byte) {
	s.Helper()
	output, err := server.Kubectl(s, documents, "apply", "--server-side", "-f", "-")
	require.NoError(s, err, output)
}

func (s stage) applyKinds(set manifest.Set, kinds ...string) {
	s.Helper()
	set = slices.DeleteFunc(slices.Clone(set), func(object manifest.Object) bool { return !slices.Contains(kinds, manifest.RefOf(object).Kind) })
	documents, err := set.AppendYAML(nil)
	require.NoError(s, err)
	s.apply(s.management, documents)
}

func (s stage) serveOpenShiftKinds() {
	var documents []byte
	for name, kind := range openShiftKinds {
		plural, group, _ := strings.Cut(name, ".")
		scope := "Cluster"
		if group == "monitoring.coreos.com" || kind == "IngressController" {
			scope = "Namespaced"
		}
		documents = fmt.Appendf(documents, `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %s}
spec: {group: %s, scope: %s, names: {plural: %s, kind: %s}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
`, name, group, scope, plural, kind)
	}
	s.apply(s.guest, documents)
}

// runKeeper runs one until exactly these bundles wait and nothing fails.
func (s stage) runKeeper(waiting ...string) {
	s.Helper()
	configMaps := s.management.Client.CoreV1().ConfigMaps(s.namespace)
	_ = configMaps.Delete(s.Context(), layout.KeeperStatusName, metav1.DeleteOptions{}) // an earlier keeper's report
	client, err := kube.New(s.management.Config)
	require.NoError(s, err)
	ctx, stop := context.WithCancel(s.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	options := keeper.Options{Client: client, Namespace: s.namespace, Log: slog.New(slog.DiscardHandler), Repair: 300 * time.Millisecond}
	running.Go(func() { keeper.New(options).Run(ctx) })
	require.EventuallyWithT(s, func(t *assert.CollectT) {
		report, err := configMaps.Get(ctx, layout.KeeperStatusName, metav1.GetOptions{})
		require.NoError(t, err)
		var status layout.KeeperStatus
		require.NoError(t, json.Unmarshal([]byte(report.Data[layout.KeeperStatusKey]), &status))
		assert.Empty(t, status.Problem)
		assert.NotEmpty(t, status.IndexDigest)
		assert.ElementsMatch(t, waiting, slices.Collect(maps.Keys(status.Waiting)))
	}, time.Minute, 100*time.Millisecond)
}

// resource takes plural.group and [namespace/]name.
func (s stage) resource(kind, object string) (dynamic.ResourceInterface, string) {
	namespace, name, namespaced := strings.Cut(object, "/")
	if !namespaced {
		namespace, name = "", object
	}
	return dynamic.NewForConfigOrDie(s.guest.Config).Resource(schema.ParseGroupResource(kind).WithVersion("v1")).Namespace(namespace), name
}

func (s stage) field(kind, object string, path ...string) any {
	s.Helper()
	resource, name := s.resource(kind, object)
	live, err := resource.Get(s.Context(), name, metav1.GetOptions{})
	require.NoError(s, err)
	value, _, err := unstructured.NestedFieldNoCopy(live.Object, path...)
	require.NoError(s, err)
	return value
}

func (s stage) edit(kind, object, patch string) {
	s.Helper()
	resource, name := s.resource(kind, object)
	_, err := resource.Patch(s.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: "administrator"})
	require.NoError(s, err)
}

func TestKeeperBringsAGuestUpFromEmpty(t *testing.T) {
	s := stage{T: t, management: testenv.Management(t), guest: testenv.Guest(t)}
	s.namespace = s.management.Namespace(t)
	kubeconfig, err := os.ReadFile(s.guest.Kubeconfig)
	require.NoError(t, err)
	set := describe(t, s.namespace, fullSpec(), func(p *controlplane.Plane) {
		openshift.Describe(p)
		p.GuestKubeconfig = "test-guest"
		p.Add(&corev1.Secret{ObjectMeta: manifest.Meta("", p.GuestKubeconfig), Data: map[string][]byte{layout.KubeconfigKey: kubeconfig}})
	}).Objects

	// The Services come last: the APIServices that wait for them would hide the stand-in for OAuthClient.
	s.applyKinds(set, "ConfigMap", "Secret")
	s.runKeeper("openshift-alerts", "openshift-apis", "openshift-cluster-version", "openshift-configuration",
		"openshift-image-registry", "openshift-oauth-clients", "openshift-router", "openshift-scraping")
	agents, err := s.guest.Client.AppsV1().DaemonSets("kube-system").Get(t.Context(), "konnectivity-agent", metav1.GetOptions{})
	require.NoError(t, err)
	keys, err := s.guest.Client.CoreV1().Secrets("kube-system").Get(t.Context(), "konnectivity-agent", metav1.GetOptions{})
	require.NoError(t, err)
	assert.Contains(t, string(keys.Data["tls.key"]), "PRIVATE KEY")
	assert.Equal(t, string(keys.Data["tls.crt"]), agents.Spec.Template.Annotations[layout.KeysAnnotation])
	assert.Contains(t, s.field("configmaps", "openshift-config-managed/oauth-serving-cert", "data", "ca-bundle.crt"), "CERTIFICATE")

	// As in a cluster that the toolkit installed, some objects are there already, from a client-side apply.
	s.serveOpenShiftKinds()
	const installed = `---
apiVersion: oauth.openshift.io/v1
kind: OAuthClient
metadata: {name: openshift-browser-client}
secret: earlier
---
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {namespace: openshift-ingress-operator, name: default}
spec: {defaultCertificate: {name: theirs}}
`
	require.Eventually(t, func() bool {
		_, err := s.guest.Kubectl(t, []byte(installed), "apply", "-f", "-")
		return err == nil
	}, time.Minute, 200*time.Millisecond)
	s.runKeeper("openshift-apis")
	assert.Equal(t, "earlier", s.field("oauthclients.oauth.openshift.io", "openshift-browser-client", "secret"))
	assert.Equal(t, "theirs", s.field("ingresscontrollers.operator.openshift.io", "openshift-ingress-operator/default", "spec", "defaultCertificate", "name"))
	assert.Len(t, s.field("clusterversions.config.openshift.io", "version", "spec", "clusterID"), 36)
	assert.NotEmpty(t, s.field("configs.imageregistry.operator.openshift.io", "cluster", "spec", "httpSecret"))

	s.edit("dnses.config.openshift.io", "cluster", `{"spec": {"baseDomain": "wrong.example"}}`)
	s.edit("proxies.config.openshift.io", "cluster", `{"spec": {"trustedCA": {"name": "corporate"}}}`)
	s.edit("networks.config.openshift.io", "cluster", `{"spec": {"networkType": "Calico"}}`)
	s.edit("configs.imageregistry.operator.openshift.io", "cluster", `{"spec": {"storage": {"emptyDir": null, "pvc": {}}}}`)
	s.edit("ingresscontrollers.operator.openshift.io", "openshift-ingress-operator/default", `{"spec": {"nodePlacement": {"tolerations": []}}}`)
	s.runKeeper("openshift-apis")
	assert.Equal(t, "acme.example", s.field("dnses.config.openshift.io", "cluster", "spec", "baseDomain"), "repaired")
	assert.Equal(t, "corporate", s.field("proxies.config.openshift.io", "cluster", "spec", "trustedCA", "name"))
	assert.Equal(t, "Calico", s.field("networks.config.openshift.io", "cluster", "spec", "networkType"))
	assert.Equal(t, map[string]any{"pvc": map[string]any{}}, s.field("configs.imageregistry.operator.openshift.io", "cluster", "spec", "storage"))
	assert.Empty(t, s.field("ingresscontrollers.operator.openshift.io", "openshift-ingress-operator/default", "spec", "nodePlacement", "tolerations"))

	// The stand-in makes way. No OAuth API server runs here, so its clients wait again.
	output, err := s.guest.Kubectl(t, nil, "delete", "crd/oauthclients.oauth.openshift.io")
	require.NoError(t, err, output)
	s.applyKinds(set, "Service")
	s.runKeeper("openshift-oauth-clients")
	assert.NotEmpty(t, s.field("apiservices.apiregistration.k8s.io", "v1.route.openshift.io", "spec", "caBundle"))
	service, err := s.management.Client.CoreV1().Services(s.namespace).Get(t.Context(), "openshift-apiserver", metav1.GetOptions{})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(s.field("endpoints", "default/openshift-apiserver", "subsets")), "ip:"+service.Spec.ClusterIP+"]")
}
