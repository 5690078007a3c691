package keeper

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	guestKubeconfig = "test-guest"
	// tick is how often a test's keeper looks at the guest.
	tick = 150 * time.Millisecond
)

// fixture is a rendered control plane whose keeper runs with its own Role,
// and whose guest is a second API server.
type fixture struct {
	*testing.T
	id, namespace string
	spec          api.Cluster
	// bundles take the place of the rendered ones. They start with one that makes the guest's namespace id.
	bundles           []guest.Bundle
	management, guest *kube.Client

	// resync is the keeper's, and ahead is how far its clock is from the real one.
	resync time.Duration
	ahead  atomic.Int64
	// intercept, if set, sees the keeper's calls to the management cluster.
	intercept     atomic.Pointer[testenv.Interceptor]
	reads, writes atomic.Int32
	keeper        *Keeper
	stop          func()
	// These are the digests of what was last rendered.
	configDigest, indexDigest string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	id := "k" + rand.String(6)
	f := &fixture{T: t, id: id, namespace: render.DefaultNamespacePrefix + id, spec: api.Cluster{
		Kubernetes: &api.Kubernetes{Version: "v1.33.4"},
		Endpoint:   api.Endpoint{Host: "a.example", Type: api.ClusterIP},
		Replicas:   1,
	}}
	var err error
	f.management, err = kube.New(testenv.Management(t).Config)
	require.NoError(t, err)
	f.guest, err = kube.New(testenv.Guest(t).Config)
	require.NoError(t, err)
	f.bundles = []guest.Bundle{f.bundle(guest.Terms{Name: "base"}, &corev1.Namespace{ObjectMeta: manifest.Meta("", id)})}
	return f
}

func (f *fixture) bundle(terms guest.Terms, objects ...manifest.Object) guest.Bundle {
	if terms.Name != "base" {
		terms.After = append(terms.After, "base")
	}
	parcel, err := guest.Pack(terms.Name, objects...)
	require.NoError(f, err)
	return guest.Bundle{Terms: terms, Parcels: []*guest.Parcel{parcel}}
}

// deliver replaces all bundles but the first.
func (f *fixture) deliver(bundles ...guest.Bundle) { f.bundles = append(f.bundles[:1], bundles...) }

// note is a ConfigMap for the guest.
func (f *fixture) note(name, text string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: manifest.Meta(f.id, name), Data: map[string]string{"text": text}}
}

func (f *fixture) set() manifest.Set {
	spec := f.spec
	cluster, err := new(render.Renderer).Render(f.Context(), f.id, &spec)
	require.NoError(f, err)
	cluster.Keeper.GuestKubeconfig = guestKubeconfig
	config, err := manifest.Marshal(cluster.Keeper)
	require.NoError(f, err)
	kubeconfig, err := os.ReadFile(testenv.Guest(f).Kubeconfig)
	require.NoError(f, err)
	carriers, err := guest.Wrap(f.namespace, cluster.Keeper.Fixed, f.bundles)
	require.NoError(f, err)
	index := carriers[len(carriers)-1].(*corev1.ConfigMap).Data[guest.IndexKey]
	f.configDigest, f.indexDigest = guest.Digest([]byte(config)), guest.Digest([]byte(index))

	kept := slices.DeleteFunc(cluster.Objects, func(o manifest.Object) bool {
		return strings.HasPrefix(o.GetName(), "guest") || o.GetName() == layout.KeeperConfigName
	})
	set, err := manifest.NewSet(slices.Concat(kept, carriers, []manifest.Object{
		&corev1.ConfigMap{ObjectMeta: manifest.Meta(f.namespace, layout.KeeperConfigName), Data: map[string]string{layout.KeeperConfigKey: config}},
		&corev1.Secret{ObjectMeta: manifest.Meta(f.namespace, guestKubeconfig), Data: map[string][]byte{layout.KubeconfigKey: kubeconfig}},
	})...)
	require.NoError(f, err)
	return set
}

// apply applies the set, but for the objects of the given names.
func (f *fixture) apply(without ...string) {
	set := slices.DeleteFunc(f.set(), func(o manifest.Object) bool { return slices.Contains(without, o.GetName()) })
	plan, err := (&apply.Engine{Client: f.management, Manager: "test"}).Plan(f.Context(), apply.Request{Objects: set})
	require.NoError(f, err)
	plan.Execute(f.Context(), nil)
	require.NoError(f, plan.Err())
}

func (f *fixture) start() {
	config, _ := testenv.Management(f).User(f, "system:serviceaccount:"+f.namespace+":"+layout.Keeper)
	client, err := kube.New(testenv.Intercepted(config, func(request *http.Request) (*http.Response, error) {
		if request.Method == http.MethodGet {
			f.reads.Add(1)
		} else {
			f.writes.Add(1)
		}
		if intercept := f.intercept.Load(); intercept != nil {
			return (*intercept)(request)
		}
		return nil, nil
	}))
	require.NoError(f, err)
	f.keeper = New(Options{
		Client: client, Namespace: f.namespace, Log: slog.New(slog.NewTextHandler(f.Output(), nil)), Resync: f.resync, Repair: tick,
		Now: func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) },
	})
	ctx, cancel := context.WithCancel(f.Context())
	var running sync.WaitGroup
	running.Go(func() { f.keeper.Run(ctx) })
	f.stop = func() { cancel(); running.Wait() }
	f.Cleanup(f.stop)
}

func (f *fixture) boot() {
	f.apply()
	f.start()
	f.awaitReady()
}

func (f *fixture) eventually(check func(c *assert.CollectT)) {
	f.Helper()
	require.EventuallyWithT(f, check, time.Minute, 50*time.Millisecond)
}

// idle gives the keeper time to do what it must not.
func (f *fixture) idle() { time.Sleep(6 * tick) }

func (f *fixture) status(t require.TestingT) (status layout.KeeperStatus) {
	stored := get[corev1.ConfigMap](t, f.management, f.namespace, layout.KeeperStatusName)
	require.NoError(t, json.Unmarshal([]byte(stored.Data[layout.KeeperStatusKey]), &status))
	return status
}

func (f *fixture) probe() int {
	answer := httptest.NewRecorder()
	f.keeper.Probes().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, layout.KeeperReadyPath, nil))
	return answer.Code
}

func (f *fixture) awaitReady() {
	f.Helper()
	f.eventually(func(c *assert.CollectT) {
		status := f.status(c)
		assert.Empty(c, status.Problem)
		assert.Equal(c, f.configDigest, status.ConfigDigest)
		assert.Equal(c, f.indexDigest, status.IndexDigest)
		assert.Equal(c, http.StatusOK, f.probe())
	})
}

func (f *fixture) awaitProblem(text string) {
	f.Helper()
	f.eventually(func(c *assert.CollectT) {
		assert.Contains(c, f.status(c).Problem, text)
		assert.Equal(c, http.StatusServiceUnavailable, f.probe())
	})
}

func (f *fixture) secret(name string) *corev1.Secret {
	return get[corev1.Secret](f, f.management, f.namespace, name)
}

// notes maps the name of each of the test's ConfigMaps in the guest to its text.
func (f *fixture) notes(t require.TestingT) map[string]string {
	list, err := f.guest.List[corev1.ConfigMapList](f.Context(), f.id, metav1.ListOptions{})
	require.NoError(t, err)
	notes := map[string]string{}
	for _, item := range list.Items {
		notes[item.Name] = item.Data["text"]
	}
	return notes
}

func (f *fixture) awaitNotes(want map[string]string) {
	f.Helper()
	f.eventually(func(c *assert.CollectT) { assert.Equal(c, want, f.notes(c)) })
}

func get[T any, P kube.Object[T]](t require.TestingT, client *kube.Client, namespace, name string) *T {
	object, err := client.Get[T, P](context.Background(), namespace, name)
	require.NoError(t, err)
	return object
}

// put creates an object, or overwrites the one of its name.
func put[T any, P kube.Object[T]](t require.TestingT, client *kube.Client, object P) {
	_, err := client.Update[T](context.Background(), object)
	if kube.IsAbsent(err) {
		_, err = client.Create[T](context.Background(), object)
	}
	require.NoError(t, err)
}

func remove[T any, P kube.Object[T]](t require.TestingT, client *kube.Client, namespace, name string) {
	require.NoError(t, client.Delete[T, P](context.Background(), namespace, name, ""))
}
