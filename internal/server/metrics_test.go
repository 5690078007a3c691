package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/server"
	"github.com/planewright/planewright/internal/server/servertest"
)

func awaitMetric(t *testing.T, service *servertest.Service, text string) (metrics string) {
	t.Helper()
	require.Eventually(t, func() bool {
		metrics = service.Do("GET /metrics", "").Body
		return strings.Contains(metrics, text)
	}, patience, 4*tick, text)
	return metrics
}

func TestCallersCannotAddLabelValues(t *testing.T) {
	service := start(t)
	for i := range 3 {
		service.Do(fmt.Sprintf("POST /clusters/tenant%d/manifests", i), spec)
		service.Do(fmt.Sprintf("GET /tenant%d", i), "")
		service.Do(fmt.Sprintf("TENANT%d /clusters", i), "")
	}
	metrics := awaitMetric(t, service, `planewright_http_requests_total{code="405",route="none"} 3`)
	assert.Contains(t, metrics, `planewright_http_requests_total{code="200",route="renderCluster"} 3`)
	assert.Contains(t, metrics, `planewright_render_duration_seconds_count{distribution="kubernetes"} 3`)
	assert.NotContains(t, strings.ToLower(metrics), "tenant")
}

func TestMetricsOfAppliesAndTheFleet(t *testing.T) {
	service := startManaged(t)
	created := outcome(t, service.Do("PUT /clusters/counted/manifests", spec))
	outcome(t, service.Do("PUT /clusters/counted/manifests", spec))
	metrics := awaitMetric(t, service, `planewright_apply_duration_seconds_count{result="ok"} 2`)
	assert.Contains(t, metrics, fmt.Sprintf("planewright_objects_changed_total{action=\"create\"} %d\n", len(created.Changes)))
	problems, err := promlint.New(strings.NewReader(metrics)).Lint()
	require.NoError(t, err)
	assert.Empty(t, problems)

	metrics = awaitMetric(t, startManaged(t), "planewright_fleet_survey_timestamp_seconds ")
	assert.Regexp(t, `planewright_clusters{state="Progressing"} [1-9]`, metrics)
	assert.Contains(t, metrics, `planewright_clusters{state="Ready"} 0`)
}

func pushing(t *testing.T, address, instance string) *servertest.Service {
	gateway, err := server.ParseGateway(address)
	require.NoError(t, err)
	return servertest.Start(t, servertest.Config{Process: server.Process{Push: server.Push{Gateway: gateway, Instance: instance, Interval: 4 * tick}}})
}

func TestCase24EachReplicaReplacesAndDeletesItsOwnGroup(t *testing.T) {
	var lastMethod sync.Map
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		assert.Equal(t, "secret", password)
		lastMethod.Store(strings.TrimPrefix(r.URL.Path, "/metrics/job/planewright/instance/"), r.Method)
		w.WriteHeader(http.StatusAccepted)
	}))
	t.Cleanup(gateway.Close)
	last := func(instance string) any {
		method, _ := lastMethod.Load(instance)
		return method
	}
	address := strings.Replace(gateway.URL, "//", "//user:secret@", 1)
	going, _ := pushing(t, address, "going"), pushing(t, address, "staying")
	require.Eventually(t, func() bool { return last("going") == http.MethodPut && last("staying") == http.MethodPut }, patience, tick)

	going.Stop()
	require.NoError(t, going.Wait())
	assert.Equal(t, http.MethodDelete, last("going"))
	assert.Equal(t, http.MethodPut, last("staying"))
}

func TestAGatewayOutageFailsNoRequest(t *testing.T) {
	hanging, released := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(hanging) })
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		arrive()
		<-released
		w.WriteHeader(http.StatusInternalServerError)
	}))
	t.Cleanup(gateway.Close)
	service := pushing(t, gateway.URL, "one")
	<-hanging
	assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec).Status)
	assert.Contains(t, service.Do("GET /metrics", "").Body, "planewright_push_failures_total 0", "the push still hangs")
	close(released)
	require.Eventually(t, func() bool {
		return !strings.Contains(service.Do("GET /metrics", "").Body, "planewright_push_failures_total 0")
	}, patience, tick)
}
