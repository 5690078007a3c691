package keeper

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/pki/keystore"
	"github.com/planewright/planewright/internal/testenv"
)

const (
	day           = 24 * time.Hour
	servingSecret = "kube-apiserver-serving"
	apiServerKeys = "kube-apiserver-keys"
)

var controllersAndAPIServer = []string{layout.APIServer, "kube-controller-manager", "kube-scheduler"}

// keys maps each Secret that the keeper made to its resourceVersion.
func (f *fixture) keys(t require.TestingT) map[string]string {
	list, err := f.management.List[corev1.SecretList](f.Context(), f.namespace, metav1.ListOptions{LabelSelector: keystore.Label})
	require.NoError(t, err)
	versions := map[string]string{}
	for _, secret := range list.Items {
		versions[secret.Name] = secret.ResourceVersion
	}
	return versions
}

// rolled names the workloads that the keeper has restarted.
func (f *fixture) rolled(t require.TestingT) (names []string) {
	workloads, err := New(Options{Client: f.management, Namespace: f.namespace}).workloads(f.Context())
	require.NoError(t, err)
	for _, w := range workloads {
		if w.template.Annotations[layout.KeysAnnotation] != "" {
			names = append(names, w.Name)
		}
	}
	return names
}

// runPod stands in for the controllers and the kubelet. With no start time the pod stays Pending.
func (f *fixture) runPod(name string, template corev1.PodTemplateSpec, started time.Time) {
	pod := &corev1.Pod{ObjectMeta: manifest.Meta(f.namespace, name), Spec: template.Spec}
	pod.Labels = template.Labels
	pods := testenv.Management(f).Client.CoreV1().Pods(f.namespace)
	pod, err := pods.Create(f.Context(), pod, metav1.CreateOptions{})
	require.NoError(f, err)
	if started.IsZero() {
		return
	}
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{
		Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(started)}},
	}}}
	_, err = pods.UpdateStatus(f.Context(), pod, metav1.UpdateOptions{})
	require.NoError(f, err)
}

func (f *fixture) template(deployment string) corev1.PodTemplateSpec {
	return get[appsv1.Deployment](f, f.management, f.namespace, deployment).Spec.Template
}

func (f *fixture) awaitTouched(pod string) {
	f.Helper()
	f.eventually(func(c *assert.CollectT) {
		assert.Contains(c, get[corev1.Pod](c, f.management, f.namespace, pod).Annotations, touchedAnnotation)
	})
}

func (f *fixture) servingNames(t require.TestingT) []string {
	certificate, err := pki.ParseCertificate(get[corev1.Secret](t, f.management, f.namespace, servingSecret).Data["tls.crt"])
	require.NoError(t, err)
	return certificate.DNSNames
}

func (f *fixture) awaitRenewal() {
	f.Helper()
	f.eventually(func(c *assert.CollectT) {
		assert.WithinDuration(c, f.keeper.Now().Add(365*day), f.status(c).EarliestExpiry, time.Hour)
	})
}

func TestCase8ANewHostReissuesOneLeafOnce(t *testing.T) {
	f := newFixture(t)
	f.boot()
	f.runPod("api", f.template(layout.APIServer), time.Now())
	before, admin := f.keys(t), f.secret(layout.AdminKubeconfig).Data[layout.KubeconfigKey]

	f.spec.Endpoint.Host = "b.example"
	f.apply()
	f.awaitReady()
	after := f.keys(t)
	for name := range before {
		assert.Equal(t, name == servingSecret || name == layout.AdminKubeconfig, before[name] != after[name], name)
	}
	assert.Contains(t, f.servingNames(t), "b.example")
	assert.NotContains(t, f.servingNames(t), "a.example")
	assert.Equal(t, strings.Replace(string(admin), "a.example", "b.example", 1), string(f.secret(layout.AdminKubeconfig).Data[layout.KubeconfigKey]),
		"same CA and same client certificate")
	f.awaitTouched("api")
	assert.Equal(t, []string{layout.APIServer}, f.rolled(t), "its konnectivity server reads the certificate only once")

	f.apply()
	f.idle()
	assert.Equal(t, after, f.keys(t))
}

func TestCase9ARestartWritesNothing(t *testing.T) {
	f := newFixture(t)
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("a", "1")))
	f.boot()
	assert.Empty(t, f.rolled(t), "never at first boot")
	f.stop()
	f.apply()
	f.writes.Store(0)
	f.start()
	f.awaitReady()
	f.idle()
	assert.Zero(t, f.writes.Load())

	// Nor does repairing the guest cost the management cluster anything.
	f.eventually(func(c *assert.CollectT) {
		f.reads.Store(0)
		f.idle()
		assert.Zero(c, f.reads.Load())
	})
}

func TestCase14LeavesAreRenewedAndRolledIn(t *testing.T) {
	f := newFixture(t)
	f.resync = time.Second
	f.boot()
	before, held := f.keys(t), f.secret(apiServerKeys).Data

	// Nothing that is wrong with the guest or the carriers stops it.
	remove[corev1.ConfigMap](t, f.management, f.namespace, guest.IndexName)
	remove[corev1.Secret](t, f.management, f.namespace, guestKubeconfig)
	f.awaitProblem(guest.IndexName + " is missing")
	f.ahead.Store(int64(340 * day))
	f.awaitRenewal()

	for name, version := range f.keys(t) {
		assert.Equal(t, name == keystore.RootsName, version == before[name], name)
	}
	renewed := f.secret(apiServerKeys).Data
	for _, key := range []string{"ca.crt", "token.key", "encryption.yaml"} {
		require.NotEmpty(t, held[key])
		assert.Equal(t, held[key], renewed[key], key)
	}
	assert.ElementsMatch(t, controllersAndAPIServer, f.rolled(t))
}

func TestRenewalKeepsItsOwnTime(t *testing.T) {
	f := newFixture(t)
	f.spec.CertificateLifetime = api.MinCertificateLifetime
	f.boot()
	f.stop()
	expiry := f.status(t).EarliestExpiry
	f.ahead.Store(int64(time.Until(expiry) - 43*time.Second))
	f.start()
	f.eventually(func(c *assert.CollectT) { assert.True(c, f.status(c).EarliestExpiry.After(expiry)) })
	assert.True(t, f.keeper.Now().After(expiry.Add(-40*time.Second)), "not before a third is left")
}

func TestARollOutlivesACrash(t *testing.T) {
	f := newFixture(t)
	f.boot()
	f.stop()
	f.intercept.Store(new(testenv.Interceptor(func(request *http.Request) (*http.Response, error) {
		if request.Method == http.MethodPatch {
			return nil, errors.New("cut off")
		}
		return nil, nil
	})))
	f.ahead.Store(int64(300 * day))
	f.start()
	f.awaitProblem("cut off")
	f.stop()
	require.Empty(t, f.rolled(t))
	renewed := f.keys(t)

	f.intercept.Store(nil)
	f.start()
	f.awaitReady()
	assert.ElementsMatch(t, controllersAndAPIServer, f.rolled(t))
	assert.Equal(t, renewed, f.keys(t))
}

func TestADeletedSecretComesBackAndRollsItsUsers(t *testing.T) {
	f := newFixture(t)
	f.boot()
	held := f.secret(apiServerKeys).Data
	remove[corev1.Secret](t, f.management, f.namespace, apiServerKeys)
	f.eventually(func(c *assert.CollectT) { assert.Contains(c, f.keys(c), apiServerKeys) })

	// The pod is older than any Secret, so a running keeper might roll it before the deletion.
	f.stop()
	f.runPod("api", f.template(layout.APIServer), time.Now().Add(-time.Hour))
	remove[corev1.Secret](t, f.management, f.namespace, apiServerKeys)
	f.start()
	f.eventually(func(c *assert.CollectT) { assert.Equal(c, []string{layout.APIServer}, f.rolled(c)) })
	assert.Equal(t, held["encryption.yaml"], f.secret(apiServerKeys).Data["encryption.yaml"])
}

func TestLostRootsStopTheKeeper(t *testing.T) {
	f := newFixture(t)
	f.boot()
	backup, keys := f.secret(keystore.RootsName), f.keys(t)
	remove[corev1.Secret](t, f.management, f.namespace, keystore.RootsName)
	f.awaitProblem("restore the Secret from a backup")
	delete(keys, keystore.RootsName)
	assert.Equal(t, keys, f.keys(t))

	backup.ResourceVersion, backup.UID = "", ""
	put(t, f.management, backup)
	f.awaitReady()
}

// That is how the namespace stands while a rejected set arrives, and again while the right one replaces it.
func TestARejectedSetsCarriersAreNotDeliveredBesideTheRightConfiguration(t *testing.T) {
	f := newFixture(t)
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("a", "1")))
	f.boot()

	f.spec.Network.DNSDomain = "other.local"
	f.deliver(f.bundle(guest.Terms{Name: "b"}, f.note("b", "2")))
	f.apply(layout.FixedSettingsName, layout.KeeperConfigName)
	f.eventually(func(c *assert.CollectT) { assert.Equal(c, f.indexDigest, f.status(c).IndexDigest) })
	f.idle()
	require.Equal(t, map[string]string{"a": "1"}, f.notes(t))
	f.awaitProblem(guest.IndexName + " is from a set with other fixed settings")

	f.spec.Network.DNSDomain = ""
	f.apply()
	f.awaitNotes(map[string]string{"b": "2"})
}

func TestOtherFixedSettingsChangeNothingButStillRenew(t *testing.T) {
	f := newFixture(t)
	f.resync = time.Second
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("a", "1")))
	f.boot()
	keys, names := f.keys(t), f.servingNames(t)

	f.spec.Network.DNSDomain, f.spec.Endpoint.Host = "other.local", "b.example"
	f.deliver(f.bundle(guest.Terms{Name: "b"}, f.note("b", "2")))
	f.apply(layout.FixedSettingsName)
	f.awaitProblem("the applied set changes network.dnsDomain")
	f.idle()
	assert.Equal(t, keys, f.keys(t))
	assert.Equal(t, map[string]string{"a": "1"}, f.notes(t))

	f.ahead.Store(int64(340 * day))
	f.awaitRenewal()
	assert.Equal(t, names, f.servingNames(t))
}

func TestHibernationLeavesTheGuestAloneAndStillRenews(t *testing.T) {
	f := newFixture(t)
	f.resync, f.spec.Hibernated = time.Second, true
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("a", "1")))
	f.boot()
	f.ahead.Store(int64(340 * day))
	f.awaitRenewal()
	assert.Empty(t, f.notes(t))

	f.spec.Hibernated = false
	f.apply()
	f.awaitNotes(map[string]string{"a": "1"})
}

func TestExternalPKIIssuesNothing(t *testing.T) {
	f := newFixture(t)
	f.spec.PKI = api.ExternalPKI
	f.boot()
	assert.Empty(t, f.keys(t))
}

func TestNewerFormatsAreRefused(t *testing.T) {
	for name, key := range map[string]string{
		layout.KeeperConfigName: layout.KeeperConfigKey, guest.IndexName: guest.IndexKey,
		layout.KeeperStatusName: layout.KeeperStatusKey, InventoryName: inventoryKey,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			const newer = `{"format":2}`
			f.apply()
			if meta := manifest.Meta(f.namespace, name); name == InventoryName {
				put(t, f.management, &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{key: newer}})
			} else {
				put(t, f.management, &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{key: newer}})
			}
			f.start()
			if name != layout.KeeperStatusName {
				f.awaitProblem(name + " has format 2")
				return
			}
			f.eventually(func(c *assert.CollectT) { assert.NotEmpty(c, f.keys(c)) })
			f.idle()
			assert.Equal(t, 2, f.status(t).Format)
			assert.Equal(t, http.StatusServiceUnavailable, f.probe())
		})
	}
}
