package keystore

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type fixture struct {
	*testing.T
	namespace  string
	config     layout.KeeperConfig
	secrets    typedcore.SecretInterface
	configMaps typedcore.ConfigMapInterface
	claims     typedcore.PersistentVolumeClaimInterface
}

func newFixture(t *testing.T) *fixture {
	server := testenv.Management(t)
	namespace, core := server.Namespace(t), server.Client.CoreV1()
	return &fixture{t, namespace, layout.KeeperConfig{
		ID: "acme", CertificateLifetime: api.Duration(time.Hour), Fixed: layout.Fixed{layout.FixedPKI: string(api.ManagedPKI)},
		Needs: []pki.Need{
			{Name: "client", Pairs: []pki.Pair{{Signer: pki.ClusterCA, Name: "client", CertKey: "tls.crt", PrivateKey: "tls.key"}}},
			{Name: "trust", Public: true, Trust: map[string][]pki.Authority{"ca.crt": {pki.ClusterCA}}},
			{Name: "random", Generated: map[string]pki.Generator{"a": pki.Token, "b": pki.Token}},
		},
	}, core.Secrets(namespace), core.ConfigMaps(namespace), core.PersistentVolumeClaims(namespace)}
}

func (f *fixture) store(intercept testenv.Interceptor) Store {
	config := testenv.Management(f).Config
	if intercept != nil {
		config = testenv.Intercepted(config, intercept)
	}
	client, err := kube.New(config)
	require.NoError(f, err)
	return Store{Client: client, Namespace: f.namespace}
}

func (f *fixture) ensure() error {
	_, err := f.store(nil).Ensure(f.Context(), f.config, pki.Everything)
	return err
}

// readOnly is a store that fails the test if it writes.
func (f *fixture) readOnly(intercept testenv.Interceptor) Store {
	return f.store(func(request *http.Request) (*http.Response, error) {
		assert.Equal(f, http.MethodGet, request.Method, request.URL.Path)
		if intercept == nil {
			return nil, nil
		}
		return intercept(request)
	})
}

func (f *fixture) secret(name string) *corev1.Secret {
	secret, err := f.secrets.Get(f.Context(), name, metav1.GetOptions{})
	require.NoError(f, err)
	return secret
}

func (f *fixture) create(name string, data map[string][]byte) {
	_, err := f.secrets.Create(f.Context(), &corev1.Secret{ObjectMeta: manifest.Meta("", name), Data: data}, metav1.CreateOptions{})
	require.NoError(f, err)
}

func (f *fixture) remove(names ...Name) {
	for _, name := range names {
		remove := f.secrets.Delete
		if name.Kind == ConfigMap {
			remove = f.configMaps.Delete
		}
		require.NoError(f, remove(f.Context(), name.Name, metav1.DeleteOptions{}))
	}
}

func TestCallsOfAFirstAndARepeatedRun(t *testing.T) {
	f := newFixture(t)
	var calls atomic.Int32
	count := func(*http.Request) (*http.Response, error) { calls.Add(1); return nil, nil }
	_, err := f.store(count).Ensure(t.Context(), f.config, pki.AddMissing)
	require.NoError(t, err)
	assert.EqualValues(t, 3+2+len(f.config.Needs), calls.Swap(0), "three lists, the roots, the stamp and each need")
	assert.Empty(t, f.secret(RootsName).OwnerReferences)
	assert.True(t, *f.secret(RootsName).Immutable)

	result, err := f.readOnly(count).Ensure(t.Context(), f.config, pki.Everything)
	require.NoError(t, err)
	assert.EqualValues(t, 3, calls.Load())
	assert.WithinDuration(t, time.Now().Add(time.Hour), result.EarliestExpiry, time.Minute)
}

func TestCase9RacingWritersMakeOneCA(t *testing.T) {
	f := newFixture(t)
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			_, err := f.store(nil).Ensure(t.Context(), f.config, []pki.Scope{pki.Everything, pki.AddMissing}[i%2])
			assert.NoError(t, err)
		})
	}
	group.Wait()
	_, err := f.readOnly(nil).Ensure(t.Context(), f.config, pki.Everything)
	require.NoError(t, err)
	assert.NotContains(t, f.secret("client").Annotations, ReplacedAnnotation, "no loser replaced the winner's leaf")
}

func TestCase9AFailedReadCreatesNothing(t *testing.T) {
	f := newFixture(t)
	for _, status := range []int{0, http.StatusNotFound, http.StatusForbidden, http.StatusInternalServerError} {
		_, err := f.readOnly(func(request *http.Request) (*http.Response, error) {
			switch {
			case !strings.Contains(request.URL.Path, "/secrets"):
				return nil, nil
			case status == 0:
				return nil, errors.New("no route")
			}
			return &http.Response{StatusCode: status, Body: http.NoBody}, nil
		}).Ensure(t.Context(), f.config, pki.Everything)
		assert.ErrorContains(t, err, "list the keys", status)
	}
}

func TestLostRootsAreNeverMadeAnew(t *testing.T) {
	leaves := []Name{{Secret, "client"}, {ConfigMap, "trust"}}
	for witness, lost := range map[string][]Name{
		"ConfigMap " + StampName:            leaves,
		"Secret client":                     {stampName, leaves[1]},
		"PersistentVolumeClaim data-etcd-0": append([]Name{stampName}, leaves...),
	} {
		t.Run(witness, func(t *testing.T) {
			f := newFixture(t)
			// kubectl makes the claims before the keeper runs, so that they alone prove nothing.
			_, err := f.claims.Create(t.Context(), &corev1.PersistentVolumeClaim{
				Name: "data-etcd-0", Labels: map[string]string{layout.AppLabel: layout.Etcd},
				Spec: corev1.PersistentVolumeClaimSpec{
					AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
					Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
				},
			}, metav1.CreateOptions{})
			require.NoError(t, err)
			require.NoError(t, f.ensure())
			backup := f.secret(RootsName).Data
			refused := func(message string) {
				_, err := f.readOnly(nil).Ensure(t.Context(), f.config, pki.Everything)
				require.ErrorIs(t, err, ErrRefused)
				assert.ErrorContains(t, err, message)
				assert.ErrorIs(t, f.readOnly(nil).Check(t.Context()), ErrRefused)
			}

			f.remove(append(lost, rootsName)...)
			refused("Secret pki-roots is missing")

			other, err := pki.NewRoots("acme", time.Now())
			require.NoError(t, err)
			f.create(RootsName, other.Data())
			refused("has fingerprint " + other.Fingerprint())

			f.remove(rootsName)
			f.create(RootsName, backup)
			require.NoError(t, f.ensure())
		})
	}
}

func TestALeafAloneProvesThatThereWereRoots(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.ensure())
	f.remove(rootsName, stampName, Name{ConfigMap, "trust"})
	assert.ErrorContains(t, f.ensure(), "Secret client shows that the cluster had roots")
}

func TestNewerRootsAreRefused(t *testing.T) {
	f := newFixture(t)
	f.create(RootsName, map[string][]byte{"format": []byte("2")})
	err := f.ensure()
	require.ErrorIs(t, err, ErrRefused)
	assert.ErrorContains(t, err, `format "2"`)
}

func TestAStrangersSecretIsNotOverwritten(t *testing.T) {
	f := newFixture(t)
	theirs := map[string][]byte{"tls.key": []byte("theirs")}
	f.create("client", theirs)
	result, err := f.store(nil).Ensure(t.Context(), f.config, pki.Everything)
	require.ErrorIs(t, err, ErrRefused)
	assert.ErrorContains(t, err, "Secret client was not made by Planewright")
	assert.Equal(t, theirs, f.secret("client").Data)
	assert.Len(t, result.Needs, 2, "the other needs are met")
}

func TestExternalPKIGetsOnlyGeneratedValues(t *testing.T) {
	f := newFixture(t)
	f.config.Fixed[layout.FixedPKI] = string(api.ExternalPKI)
	f.create("random", map[string][]byte{"a": []byte("theirs")})
	require.NoError(t, f.ensure())

	all, err := f.secrets.List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	require.Len(t, all.Items, 1)
	assert.Equal(t, "theirs", string(all.Items[0].Data["a"]))
	assert.NotEmpty(t, all.Items[0].Data["b"])
	_, err = f.readOnly(nil).Ensure(t.Context(), f.config, pki.Everything)
	require.NoError(t, err)
	_, err = f.readOnly(nil).Roots(t.Context())
	assert.ErrorIs(t, err, ErrNoRoots)
}
