package addon_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/keeper"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

// kept is a real keeper between two real API servers. The PKI is external, so
// that the keeper can be given the guest's kubeconfig.
type kept struct {
	management, guest *testenv.Server
	cluster           *render.Cluster
}

func keep(t *testing.T) *kept {
	k := &kept{management: testenv.Management(t), guest: testenv.Guest(t)}
	k.apply(t, nil, nil)
	kubeconfig, err := os.ReadFile(k.guest.Kubeconfig)
	require.NoError(t, err)
	k.supply(t, k.cluster.Keeper.GuestKubeconfig, map[string]string{layout.KubeconfigKey: string(kubeconfig)})

	client, err := kube.New(k.management.Config)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		keeper.New(keeper.Options{Client: client, Namespace: k.cluster.Namespace, Log: slog.New(slog.DiscardHandler), Repair: time.Second}).Run(ctx)
	})
	t.Cleanup(func() { stop(); running.Wait() })
	return k
}

func (k *kept) apply(t *testing.T, c *addon.Catalog, addons []api.Addon, flags ...string) {
	t.Helper()
	spec := specWith(addons...)
	spec.PKI, spec.Endpoint.Type = api.ExternalPKI, api.ClusterIP
	k.cluster = rendered(t, c, spec)
	_, err := k.management.Kubectl(t, []byte(yamlOf(t, k.cluster.Objects)), append([]string{"apply", "-f", "-"}, flags...)...)
	require.NoError(t, err)
}

func (k *kept) supply(t *testing.T, name string, data map[string]string) {
	t.Helper()
	_, err := k.management.Client.CoreV1().Secrets(k.cluster.Namespace).Create(t.Context(), &corev1.Secret{Name: name, StringData: data}, metav1.CreateOptions{})
	require.NoError(t, err)
}

// reports waits until the keeper's status is about the set that is applied now, and passes a check.
func (k *kept) reports(t *testing.T, check func(*assert.CollectT, layout.KeeperStatus)) {
	t.Helper()
	index := find[*corev1.ConfigMap](t, k.cluster.Objects, "ConfigMap "+k.cluster.Namespace+"/"+guest.IndexName).Data[guest.IndexKey]
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		report, err := k.management.Client.CoreV1().ConfigMaps(k.cluster.Namespace).Get(t.Context(), layout.KeeperStatusName, metav1.GetOptions{})
		require.NoError(c, err)
		var status layout.KeeperStatus
		require.NoError(c, json.Unmarshal([]byte(report.Data[layout.KeeperStatusKey]), &status))
		require.Equal(c, guest.Digest([]byte(index)), status.IndexDigest)
		require.NotRegexp(c, "bundle addon|not ready|only in part", status.Problem)
		check(c, status)
	}, 90*time.Second, 100*time.Millisecond)
}

func (k *kept) inGuest(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	output, err := k.guest.Kubectl(t, []byte(stdin), args...)
	require.NoError(t, err)
	return output
}

func TestAKeeperInstallsAndRemovesAddons(t *testing.T) {
	k := keep(t)
	serverSide := []string{"--server-side", "--force-conflicts"}
	applied := func(name string) func(*assert.CollectT, layout.KeeperStatus) {
		return func(c *assert.CollectT, status layout.KeeperStatus) {
			assert.NotContains(c, status.Waiting, addon.BundleName(name))
		}
	}
	const volume = "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n"
	c := load(t, files{
		"widget/all.yaml": addontest.CRD(widgets, "Widget", 1<<20, "v1") + workload("", "") + volume + "---\n{apiVersion: widget.example/v1, kind: Widget, metadata: {name: shipped}}",
		"gadget/all.yaml": addontest.CRD("gadgets.gadget.example", "Gadget", 1<<20, "v1"),
	})

	t.Run("Case17 a CRD of 1 MB arrives after either kind of apply", func(t *testing.T) {
		k.apply(t, c, []api.Addon{use("widget")})
		k.reports(t, applied("widget"))
		assert.Greater(t, len(k.inGuest(t, "", "get", "crd", widgets, "--output=json")), 1_000_000)
		k.apply(t, c, []api.Addon{use("widget"), use("gadget")}, serverSide...)
		k.reports(t, applied("gadget"))
		assert.Greater(t, len(k.inGuest(t, "", "get", "crd", "gadgets.gadget.example", "--output=json")), 1_000_000)
	})

	t.Run("Case21 switching one off keeps and reports CRDs, namespaces and volumes", func(t *testing.T) {
		k.inGuest(t, "{apiVersion: widget.example/v1, kind: Widget, metadata: {name: mine, namespace: widget}, note: precious}", "create", "-f", "-")
		k.apply(t, c, nil, serverSide...)
		k.reports(t, func(c *assert.CollectT, status layout.KeeperStatus) {
			assert.Subset(c, status.Kept, []string{"CustomResourceDefinition " + widgets, "Namespace widget", "PersistentVolumeClaim widget/data", "Widget widget/shipped"})
		})
		_, err := k.guest.Client.AppsV1().Deployments("widget").Get(t.Context(), "app", metav1.GetOptions{})
		assert.True(t, apierrors.IsNotFound(err), err)
		assert.Equal(t, "precious", k.inGuest(t, "", "get", "widget", "mine", "--namespace=widget", "--output=jsonpath={.note}"))
	})

	const policies, sets = "policies.policy.open-cluster-management.io", "policysets.policy.open-cluster-management.io"
	schema := func(t *testing.T, name string) string {
		return k.inGuest(t, "", "get", "crd", name, "--output=jsonpath={.metadata.annotations}{.spec.versions}")
	}
	t.Run("an add-on waits for its APIs and its external certificate", func(t *testing.T) {
		waitsFor := func(what string) func(*assert.CollectT, layout.KeeperStatus) {
			return func(c *assert.CollectT, status layout.KeeperStatus) {
				assert.Contains(c, status.Waiting[addon.BundleName(propagator)], what)
			}
		}
		k.inGuest(t, addontest.CRD(policies, "Policy", 0, "v1"), "create", "-f", "-")
		k.apply(t, nil, []api.Addon{use(propagator)}, serverSide...)
		k.reports(t, waitsFor("placementdecisions.cluster.open-cluster-management.io"))

		const name = "addon.open-cluster-management.propagator-webhook-server-cert"
		k.inGuest(t, addontest.Presumed(bundleOf(t, k.cluster, addon.BundleName(propagator)).Requires...), "create", "-f", "-")
		k.reports(t, waitsFor(name))

		ca := someCA()
		k.supply(t, name, map[string]string{"ca.crt": ca, "tls.crt": "certificate", "tls.key": "key"})
		k.reports(t, applied(propagator))
		secret, err := k.guest.Client.CoreV1().Secrets("open-cluster-management").Get(t.Context(), "propagator-webhook-server-cert", metav1.GetOptions{})
		require.NoError(t, err)
		assert.Equal(t, "key", string(secret.Data["tls.key"]))
		hooks, err := k.guest.Client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(t.Context(), "propagator-webhook-validating-configuration", metav1.GetOptions{})
		require.NoError(t, err)
		assert.Equal(t, ca, string(hooks.Webhooks[0].ClientConfig.CABundle))
	})

	t.Run("a minimal CRD never replaces a fuller one, and gives way to one", func(t *testing.T) {
		assert.Contains(t, schema(t, policies), "note")
		assert.Contains(t, schema(t, sets), "create-only")

		k.apply(t, load(t, files{propagator + "/crd.yaml": addontest.CRD(sets, "PolicySet", 0, "v1beta1")}), []api.Addon{use(propagator)}, serverSide...)
		k.reports(t, applied(propagator))
		assert.Contains(t, schema(t, sets), "note")
		assert.NotContains(t, schema(t, sets), "create-only")

		k.apply(t, nil, []api.Addon{use(propagator)}, serverSide...)
		k.reports(t, applied(propagator))
		assert.Contains(t, schema(t, sets), "note")
	})
}
