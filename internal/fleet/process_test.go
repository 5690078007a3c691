package fleet_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/pki/keystore"
	"github.com/planewright/planewright/internal/testenv"
)

// service is a process of `planewright serve` that reaches the API server through the tenant's tap.
type service struct {
	*testenv.Process
	address string
}

func (c *tenant) serve() *service {
	address := testenv.FreeAddress(c)
	process := testenv.Run(c, testenv.Binary(c), "serve", "--listen", address, "--kubeconfig", c.tap.Kubeconfig)
	process.WaitListening(c, address)
	return &service{process, address}
}

// call returns status 0 if the connection fails.
func (c *tenant) call(s *service, method string, spec *api.Cluster) (int, http.Header) {
	var body []byte
	if spec != nil {
		body, _ = json.Marshal(spec)
	}
	request, _ := http.NewRequestWithContext(c.Context(), method, "http://"+s.address+"/clusters/"+c.id+"/manifests", bytes.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode, response.Header
}

// requireWhole requires that the namespace holds the spec's set and nothing of another, under one CA.
func (c *tenant) requireWhole(spec *api.Cluster) {
	c.Helper()
	c.spec = spec
	require.True(c, c.status().Applied)
	rendered := c.render()
	counts := map[kube.Resource]int{}
	for _, object := range rendered.Objects[1:] {
		kind := object.GetObjectKind().GroupVersionKind()
		resource := kube.BuiltIn(kind.GroupVersion().String(), kind.Kind)
		counts[resource]++
		// The API server judges, not the inventory: applying the object again must change nothing.
		before, err := c.admin.FindMetadata(c.Context(), resource, c.namespace, object.GetName())
		require.NoError(c, err)
		require.NotNil(c, before, "%s %s", kind.Kind, object.GetName())
		data, err := manifest.JSON(object)
		require.NoError(c, err)
		after, err := c.admin.Apply(c.Context(), resource, c.namespace, object.GetName(), "planewright", data)
		require.NoError(c, err)
		require.Equal(c, before.ResourceVersion, after.ResourceVersion, "%s %s", kind.Kind, object.GetName())
	}
	budgets := kube.BuiltIn("policy/v1", "PodDisruptionBudget")
	live, err := c.admin.ListMetadata(c.Context(), budgets, c.namespace, metav1.ListOptions{})
	require.NoError(c, err)
	require.Len(c, live.Items, counts[budgets])

	roots, err := keystore.Store{Client: c.admin, Namespace: c.namespace}.Roots(c.Context())
	require.NoError(c, err)
	for _, need := range rendered.Keeper.Needs {
		if !need.Public && need.UsesRoots() {
			require.Equal(c, roots.Fingerprint(), get[corev1.Secret](c, need.Name).Annotations[keystore.FingerprintAnnotation], need.Name)
		}
	}
	admin, err := clientcmd.RESTConfigFromKubeConfig(get[corev1.Secret](c, layout.AdminKubeconfig).Data[layout.KubeconfigKey])
	require.NoError(c, err)
	pair, err := tls.X509KeyPair(admin.CertData, admin.KeyData)
	require.NoError(c, err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(roots.Certificate(pki.ClusterCA))
	_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: trusted, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
	require.NoError(c, err)
}

// variant is a spec of its own for each number. The even ones have disruption budgets, which the odd ones prune.
func (c *tenant) variant(n int) *api.Cluster {
	return c.render(flag("kube-scheduler", fmt.Sprint("--v=", n)), func(spec *api.Cluster) {
		spec.Replicas, spec.Etcd.Replicas, spec.RestartDate = int32(2-n%2), 1, time.Unix(int64(n), 0).UTC().Format(time.RFC3339)
	}).Spec
}

func TestTwentyConcurrentPUTsAcrossTwoProcesses(t *testing.T) {
	c := newTenant(t)
	services := []*service{c.serve(), c.serve()}
	var (
		group sync.WaitGroup
		busy  atomic.Int32
	)
	for n := range 20 {
		spec := c.variant(n)
		group.Go(func() {
			for {
				code, header := c.call(services[n%2], http.MethodPut, spec)
				if code != http.StatusConflict {
					assert.Equal(t, 2, code/100, code)
					return
				}
				if busy.Add(1); !assert.NotEmpty(t, header.Get("Retry-After")) {
					return
				}
				time.Sleep(time.Duration(500+rand.IntN(1000)) * time.Millisecond)
			}
		})
	}
	group.Wait()
	assert.Positive(t, busy.Load())
	assert.Equal(t, 20, c.status().Revision)
	last, _, err := c.Spec(t.Context(), c.id, 0)
	require.NoError(t, err)
	c.requireWhole(last)
}

// killAtWrite kills a new service process when the API server has stored the nth write of a call.
// It reports whether the call had that many.
func (c *tenant) killAtWrite(n int32, method string, spec *api.Cluster) bool {
	victim := c.serve()
	var writes atomic.Int32
	var inFlight sync.RWMutex
	c.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		inFlight.RLock()
		defer inFlight.RUnlock()
		switch {
		case !testenv.IsWrite(r):
			server.ServeHTTP(w, r)
		case writes.Add(1) == n:
			server.ServeHTTP(httptest.NewRecorder(), r)
			victim.Stop()
		default:
			server.ServeHTTP(w, r)
		}
	})
	code, _ := c.call(victim, method, spec)
	victim.Stop()
	inFlight.Lock()
	defer inFlight.Unlock()
	c.tap.Intercept(nil)
	return code == 0
}

// finish repeats a call until it succeeds.
func (c *tenant) finish(s *service, method string, spec *api.Cluster, between func()) {
	c.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; between() {
		code, _ := c.call(s, method, spec)
		if code/100 == 2 {
			return
		}
		require.Contains(c, []int{http.StatusConflict, http.StatusBadGateway, http.StatusServiceUnavailable}, code)
		require.True(c, time.Now().Before(deadline), "still %d", code)
	}
}

func TestCase22AKilledServiceConvergesOnRetry(t *testing.T) {
	c := newTenant(t)
	survivor, base := c.serve(), c.id
	seed := uint64(time.Now().UnixNano())
	t.Log("seed", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	for round := range 4 {
		c.id = fmt.Sprint(base, "-", round)
		c.namespace = c.renderer.Namespace(c.id)
		// The retry has another spec, so that it must prune what the broken run left.
		require.True(t, c.killAtWrite(1+int32(round)*11+random.Int32N(11), http.MethodPut, c.variant(0)))
		c.finish(survivor, http.MethodPut, c.variant(1), c.expireLease)
		c.requireWhole(c.variant(1))
		roots := c.roots()

		// This retry goes back to the spec that the inventory last saw whole.
		require.True(t, c.killAtWrite(1+random.Int32N(12), http.MethodPut, c.variant(2)))
		c.finish(survivor, http.MethodPut, c.variant(1), c.expireLease)
		c.requireWhole(c.variant(1))

		require.True(t, c.killAtWrite(1+random.Int32N(20), http.MethodDelete, nil))
		c.finish(survivor, http.MethodDelete, nil, c.expireLease)
		assert.Equal(t, api.StateDeleted, c.status().State)
		assert.Equal(t, roots, c.roots())
	}
}

func TestCase22ADeadHoldersLockRunsOut(t *testing.T) {
	c := newTenant(t)
	require.True(t, c.killAtWrite(20, http.MethodPut, c.variant(0)))
	survivor := c.serve()
	c.finish(survivor, http.MethodPut, c.variant(0), func() { time.Sleep(time.Second) })
	c.requireWhole(c.variant(0))
}

func TestServerErrorsAndThrottlingLoseNothing(t *testing.T) {
	c := newTenant(t)
	s := c.serve()
	var roots map[string][]byte
	for n := range 6 {
		c.tap.Intercept(flaky(uint64(n), 0.06))
		c.finish(s, http.MethodPut, c.variant(n), c.expireLease)
		c.tap.Intercept(nil)
		c.expireLease()
		c.requireWhole(c.variant(n))
		if n == 0 {
			roots = c.roots()
		}
		assert.Equal(t, roots, c.roots())
	}
	history, err := c.Revisions(t.Context(), c.id)
	require.NoError(t, err)
	assert.Len(t, history.Items, 6)
}
