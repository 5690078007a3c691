package fleet_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/testenv"
)

// failing answers the calls that it selects with a status code.
func failing(code int, selects func(*http.Request) bool) testenv.Meddler {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if selects(r) {
			w.WriteHeader(code)
		} else {
			server.ServeHTTP(w, r)
		}
	}
}

func writesDeployment(r *http.Request) bool {
	return testenv.IsWrite(r) && strings.Contains(r.URL.Path, "/deployments/")
}

// flaky fails a share of calls: with 429, with 500, or with 500 after the server has carried them out.
func flaky(seed uint64, share float64) testenv.Meddler {
	var mutex sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		mutex.Lock()
		draw := random.Float64() / share
		mutex.Unlock()
		switch {
		case draw >= 1:
			server.ServeHTTP(w, r)
		case draw < 0.5:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case draw < 0.8:
			server.ServeHTTP(httptest.NewRecorder(), r)
			fallthrough
		default:
			w.WriteHeader(http.StatusInternalServerError)
		}
	}
}

func TestCase09KeysSurviveARestartAndAFailedRead(t *testing.T) {
	c := newTenant(t)
	c.put()
	roots, kubeconfig := c.roots(), get[corev1.Secret](c, layout.AdminKubeconfig)
	c.connect(c.server.Config, fleet.Options{})
	c.put()
	for _, code := range []int{http.StatusInternalServerError, http.StatusNotFound, http.StatusForbidden} {
		c.tap.Intercept(failing(code, func(r *http.Request) bool {
			return r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/secrets")
		}))
		_, err := c.Apply(t.Context(), c.render(flag("kube-scheduler", "--v=2")), fleet.Call{})
		c.fails(fleet.Upstream, err)
	}
	c.tap.Intercept(nil)
	c.put(flag("kube-scheduler", "--v=2"))
	assert.Equal(t, roots, c.roots())
	assert.Equal(t, kubeconfig, get[corev1.Secret](c, layout.AdminKubeconfig))
}

func TestAConditionalCallThatWasCutShortCanBeRepeated(t *testing.T) {
	c := newTenant(t)
	cutShortThenRepeat := func(call fleet.Call, change func(*api.Cluster)) *api.Outcome {
		c.tap.Intercept(failing(http.StatusInternalServerError, writesDeployment))
		_, err := c.Apply(t.Context(), c.render(change), call)
		c.fails(fleet.Upstream, err)
		c.tap.Intercept(nil)
		assert.Equal(t, api.StateIncomplete, c.status().State)
		_, err = c.Apply(t.Context(), c.render(flag("kube-scheduler", "--v=9")), call)
		c.fails(fleet.Stale, err)
		return c.must(c.Apply(t.Context(), c.render(change), call))
	}
	first := cutShortThenRepeat(fleet.Call{IfNoneMatch: "*"}, flag("kube-scheduler", "--v=1"))
	assert.True(t, first.Created)
	assert.Equal(t, 2, cutShortThenRepeat(fleet.Call{IfMatch: first.ETag}, flag("kube-scheduler", "--v=2")).Revision)
}

func TestASecondWriterIsTurnedAway(t *testing.T) {
	c := newTenant(t)
	c.must(c.Apply(t.Context(), c.render(), fleet.Call{Progress: func(progress api.Progress) {
		if progress.Step != api.StepKeys {
			return
		}
		_, err := c.Apply(t.Context(), c.render(), fleet.Call{})
		c.fails(fleet.Busy, err)
		_, err = c.Delete(t.Context(), c.id, fleet.Call{})
		c.fails(fleet.Busy, err)
	}}))
}

func TestAWriterWhoseSurveyIsOvertakenIsTurnedAway(t *testing.T) {
	c := newTenant(t)
	c.put()
	c.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if testenv.IsWrite(r) {
			c.tap.Intercept(nil)
			_, err := c.Apply(t.Context(), c.render(func(spec *api.Cluster) { spec.DeletionProtection = true }), fleet.Call{})
			assert.NoError(t, err)
		}
		server.ServeHTTP(w, r)
	})
	_, err := c.Delete(t.Context(), c.id, fleet.Call{})
	c.fails(fleet.Busy, err)
	require.True(t, c.status().Applied)
}

func TestARollbackToTheOldestRevisionCanBeRepeated(t *testing.T) {
	c := newTenant(t)
	for n := 1; n <= 10; n++ {
		c.put(flag("kube-scheduler", fmt.Sprint("--v=", n)))
	}
	c.tap.Intercept(failing(http.StatusInternalServerError, writesDeployment))
	_, err := c.Rollback(t.Context(), c.id, 1, fleet.Call{})
	c.fails(fleet.Upstream, err)
	c.tap.Intercept(nil)
	assert.Equal(t, 11, c.must(c.Rollback(t.Context(), c.id, 1, fleet.Call{})).Revision)

	save(c, &corev1.Secret{ObjectMeta: c.meta("a-copy", "planewright.io/revision", "1")})
	c.put()
	history, err := c.Revisions(t.Context(), c.id)
	require.NoError(t, err)
	assert.Len(t, history.Items, 10)
	assert.NotNil(t, get[corev1.Secret](c, "a-copy"))
}

func TestDeleteRefusesToLeaveAControlPlaneRunning(t *testing.T) {
	refusedUntilPUT := func(c *tenant) {
		before := c.kubectl(nil, "get", "deployments,statefulsets,services", "--output=name")
		_, err := c.Delete(c.Context(), c.id, fleet.Call{})
		assert.Contains(c, c.fails(fleet.Refused, err), "PUT its spec first")
		assert.Equal(c, before, c.kubectl(nil, "get", "deployments,statefulsets,services", "--output=name"))
		c.put()
		c.delete()
		assert.Empty(c, c.kubectl(nil, "get", "deployments,statefulsets,services", "--output=name"))
	}
	t.Run("after a take-over that was cut short", func(t *testing.T) {
		c := newTenant(t)
		set, err := c.render().Objects.AppendYAML(nil)
		require.NoError(t, err)
		c.kubectl(set, "apply", "--server-side", "-f", "-")
		c.tap.Intercept(failing(http.StatusInternalServerError, writesDeployment))
		_, err = c.Apply(t.Context(), c.render(), fleet.Call{})
		c.fails(fleet.Upstream, err)
		c.tap.Intercept(nil)
		refusedUntilPUT(c)
	})
	t.Run("after a restore from a backup", func(t *testing.T) {
		c := newTenant(t)
		c.put()
		backup := c.kubectl(nil, "get", "statefulset/etcd", "--output=yaml")
		c.kubectl([]byte(backup), "replace", "--force", "-f", "-")
		refusedUntilPUT(c)
	})
}
