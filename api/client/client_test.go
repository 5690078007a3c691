package client_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/client"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var spec = client.SpecFile([]byte(servertest.Spec))

func managed(t *testing.T) *servertest.Service {
	return servertest.Start(t, servertest.Config{Management: servertest.Management(t)})
}

func TestRendering(t *testing.T) {
	service := servertest.Start(t, servertest.Config{})
	c, ctx := &client.Client{URL: service.URL + "/"}, t.Context()
	want := service.Do("POST /clusters/acme/manifests", servertest.Spec)
	cluster := &api.Cluster{Kubernetes: &api.Kubernetes{Version: "v1.34.3"}, Endpoint: api.Endpoint{Host: "api.acme.example"}}
	got, err := c.Render(ctx, "acme", client.SpecOf(cluster))
	require.NoError(t, err)
	assert.Equal(t, &client.Manifests{YAML: []byte(want.Body), ETag: want.Header.Get("ETag")}, got)

	guest, err := c.RenderGuest(ctx, "acme", spec)
	require.NoError(t, err)
	assert.Contains(t, string(guest.YAML), "\nkind: ClusterRoleBinding\n")

	catalog, err := c.Addons(ctx)
	require.NoError(t, err)
	assert.NotEmpty(t, catalog.Items)
	addon, err := c.RenderAddon(ctx, "governance-policy-propagator", api.AddonRequest{})
	require.NoError(t, err)
	require.NotEmpty(t, addon.Warnings)
	assert.NotContains(t, addon.Warnings[0], "299")

	file := []byte(servertest.ToolkitFile(t))
	plain, err := c.RenderGuest(ctx, "acme", client.ToolkitFile(file, false))
	require.NoError(t, err)
	withRegistry, err := c.RenderGuest(ctx, "acme", client.ToolkitFile(file, true))
	require.NoError(t, err)
	assert.Greater(t, len(withRegistry.YAML), len(plain.YAML))
}

func TestErrorsAreTyped(t *testing.T) {
	c := &client.Client{URL: servertest.Start(t, servertest.Config{}).URL}
	_, err := c.Render(t.Context(), "acme", client.SpecFile([]byte(servertest.Spec+"replicas: 99")))
	assert.ErrorIs(t, err, api.ProblemInvalid)
	problem, ok := errors.AsType[*api.Problem](err)
	require.True(t, ok)
	assert.Equal(t, "replicas", problem.Errors[0].Field)
	assert.NotEmpty(t, problem.RequestID)

	_, err = c.Status(t.Context(), "acme")
	assert.ErrorIs(t, err, api.ProblemNoManagementCluster)
	for _, id := range []string{"a/../b", "..", "", "a?x=", "a#"} {
		_, err = c.Render(t.Context(), id, spec)
		assert.ErrorIs(t, err, api.ProblemBadRequest, id)
	}
}

func TestAClustersLife(t *testing.T) {
	c, ctx := &client.Client{URL: managed(t).URL}, t.Context()
	plan, err := c.Plan(ctx, "life", spec, client.PlanOptions{})
	require.NoError(t, err)
	var steps []api.Step
	options := client.ApplyOptions{Wait: 100 * time.Millisecond, Progress: func(p api.Progress) { steps = append(steps, p.Step) }}
	first, err := c.Apply(ctx, "life", spec, options.Unchanged(plan))
	require.ErrorIs(t, err, client.ErrNotReady)
	assert.Equal(t, api.StateProgressing, first.Status.State)
	assert.Subset(t, steps, []api.Step{api.StepChecked, api.StepObject, api.StepApplied})
	_, err = c.Apply(ctx, "life", spec, options.Unchanged(plan))
	assert.ErrorIs(t, err, api.ProblemPreconditionFailed)

	changed, err := c.Apply(ctx, "life", client.SpecFile([]byte(servertest.Spec+"replicas: 2")), client.ApplyOptions{IfMatch: first.ETag})
	require.NoError(t, err)
	third, err := c.Rollback(ctx, "life", 1, client.ApplyOptions{})
	require.NoError(t, err)
	revisions, err := c.Revisions(ctx, "life")
	require.NoError(t, err)
	assert.Equal(t, 1, revisions.Items[0].RollbackOf)
	second, etag, err := c.Spec(ctx, "life", 2)
	require.NoError(t, err)
	assert.EqualValues(t, 2, second.Replicas)
	assert.Equal(t, changed.ETag, etag)
	applied, err := c.Manifests(ctx, "life", client.Newest)
	require.NoError(t, err)
	assert.Contains(t, string(applied.YAML), "master-life")
	kubeconfig, err := c.Kubeconfig(ctx, "life", api.KubeconfigRequest{User: "dana", TTL: api.Duration(10 * time.Minute)})
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(10*time.Minute), kubeconfig.Expires, 2*time.Minute)
	_, err = c.JoinToken(ctx, "life", api.JoinTokenRequest{TTL: api.Duration(1000 * time.Hour)})
	assert.ErrorIs(t, err, api.ProblemInvalid)
	assert.ErrorIs(t, c.RevokeJoinToken(ctx, "absent", "abcdef"), api.ProblemNotFound)

	_, err = c.Delete(ctx, "life", client.DeleteOptions{IfMatch: first.ETag})
	assert.ErrorIs(t, err, api.ProblemPreconditionFailed)
	_, err = c.Delete(ctx, "life", client.DeleteOptions{IfMatch: third.ETag})
	require.NoError(t, err)
	status, err := c.Status(ctx, "life")
	require.NoError(t, err)
	assert.Equal(t, api.StateDeleted, status.State)
	_, err = c.Plan(ctx, "life", spec, client.PlanOptions{Resume: true})
	assert.NoError(t, err)
	_, err = c.Purge(ctx, "life", client.DeleteOptions{})
	assert.NoError(t, err)
}

// inFront puts a proxy before the service, which has its own way with the calls that it takes.
func inFront(t *testing.T, service http.Handler, takes func(http.ResponseWriter, *http.Request) bool) *client.Client {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !takes(w, r) {
			service.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	// Go's transport has retries of its own, on connections that it reuses.
	return &client.Client{URL: proxy.URL, HTTP: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
}

func TestClustersFollowsPages(t *testing.T) {
	c := inFront(t, managed(t), func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/clusters" {
			r.URL.RawQuery += "&limit=1"
		}
		return false
	})
	want := []string{"page-1", "page-2", "page-3"}
	for _, id := range want {
		_, err := c.Apply(t.Context(), id, spec, client.ApplyOptions{})
		require.NoError(t, err)
	}
	var ids []string
	for cluster, err := range c.Clusters(t.Context()) {
		require.NoError(t, err)
		ids = append(ids, cluster.ID)
	}
	assert.Subset(t, ids, want)
}

func TestOnlySafeCallsAreRepeatedAfterALostAnswer(t *testing.T) {
	service, ctx := managed(t), t.Context()
	var attempts atomic.Int32
	c := inFront(t, service, func(_ http.ResponseWriter, r *http.Request) bool {
		if attempts.Add(1) == 1 {
			service.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		return false
	})
	failure := func(_ any, err error) error {
		attempts.Store(0)
		return err
	}
	assert.ErrorIs(t, failure(c.Apply(ctx, "lost", spec, client.ApplyOptions{CreateOnly: true})), client.ErrNoAnswer)
	assert.NoError(t, failure(c.Apply(ctx, "lost", spec, client.ApplyOptions{})))
	assert.NoError(t, failure(c.Status(ctx, "lost")))
	assert.NoError(t, failure(c.Render(ctx, "lost", spec)))
	assert.ErrorIs(t, failure(c.Kubeconfig(ctx, "lost", api.KubeconfigRequest{})), client.ErrNoAnswer)
	assert.ErrorIs(t, failure(c.Delete(ctx, "lost", client.DeleteOptions{})), client.ErrNoAnswer)
}

func TestRetryAfterIsHonouredWithAFreshToken(t *testing.T) {
	c := inFront(t, managed(t), func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer second" {
			return false
		}
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	tokens := []string{"first\n", "second\n"}
	c.Token = func() (token string, _ error) {
		token, tokens = tokens[0], tokens[1:]
		return token, nil
	}
	started := time.Now()
	_, err := c.Apply(t.Context(), "patient", spec, client.ApplyOptions{CreateOnly: true})
	require.NoError(t, err)
	assert.GreaterOrEqual(t, time.Since(started), time.Second)
}

func TestAProxysOwnAnswers(t *testing.T) {
	for status, want := range map[int]struct {
		kind     api.ProblemType
		attempts int
	}{
		http.StatusUnauthorized:      {api.ProblemUnauthenticated, 1},
		http.StatusForbidden:         {api.ProblemForbidden, 1},
		http.StatusNotFound:          {api.ProblemBadRequest, 1},
		http.StatusTemporaryRedirect: {api.ProblemBadRequest, 1},
		http.StatusBadGateway:        {api.ProblemUpstream, 2},
	} {
		var attempts atomic.Int32
		c := inFront(t, nil, func(w http.ResponseWriter, _ *http.Request) bool {
			attempts.Add(1)
			w.Header().Set("Location", "/clusters/other/status")
			http.Error(w, "no", status)
			return true
		})
		c.Attempts = 2
		_, err := c.Status(t.Context(), "acme")
		assert.ErrorIs(t, err, want.kind, status)
		assert.EqualValues(t, want.attempts, attempts.Load(), status)
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := &client.Client{URL: managed(t).URL}
	_, err := c.Apply(ctx, "cancelled", spec, client.ApplyOptions{Wait: time.Hour, Progress: func(p api.Progress) {
		if p.Step == api.StepWaiting {
			cancel()
		}
	}})
	assert.ErrorIs(t, err, context.Canceled)
}
