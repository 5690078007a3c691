package server_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/server"
	"github.com/planewright/planewright/internal/server/servertest"
)

const (
	patience = time.Minute
	tick     = 5 * time.Millisecond
)

func probe(t *testing.T, service *servertest.Service, path string) int {
	response, err := http.Get(service.ProbeURL + path)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestTheProbeListenerServesNothingElse(t *testing.T) {
	service := start(t)
	for path, want := range map[string]int{"/healthz": 200, "/readyz": 200, "/metrics": 404, "/openapi.yaml": 404, "/addons": 404} {
		assert.Equal(t, want, probe(t, service, path), path)
	}
}

// startSending opens a render and sends only the first bytes of its body.
func startSending(t *testing.T, service *servertest.Service, body string, first int) net.Conn {
	connection, err := net.Dial("tcp", strings.TrimPrefix(service.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, connection.Close()) })
	_, err = fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", renderAcme, len(body), body[:first])
	require.NoError(t, err)
	return connection
}

func TestShutdownDrainsAndThenFinishesWhatIsUnderWay(t *testing.T) {
	service := servertest.Start(t, servertest.Config{Process: server.Process{ShutdownDelay: 2 * time.Second}})
	want := service.Do(renderAcme, spec).Body
	underWay := startSending(t, service, spec, 10)

	service.Stop()
	require.Eventually(t, func() bool { return probe(t, service, "/readyz") == http.StatusServiceUnavailable }, patience, tick)
	assert.Equal(t, http.StatusOK, probe(t, service, "/healthz"))
	response, err := http.DefaultClient.Do(service.Request(renderAcme, spec))
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
	assert.True(t, response.Close, "callers are moved off a replica that is going")

	require.Eventually(t, func() bool {
		connection, err := net.Dial("tcp", underWay.RemoteAddr().String())
		return err != nil || connection.Close() != nil
	}, patience, 10*tick)
	_, err = io.WriteString(underWay, spec[10:])
	require.NoError(t, err)
	answer, err := io.ReadAll(underWay)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(string(answer), want))
	assert.NoError(t, service.Wait())
}

func TestSlowSendersStarveNobody(t *testing.T) {
	service := servertest.Start(t, servertest.Config{MaxRenders: 1})
	large := spec + strings.Repeat("#", 200<<10)
	for range 4 {
		startSending(t, service, spec, 10)
		startSending(t, service, large, 100<<10)
	}
	awaitMetric(t, service, `planewright_http_requests_in_flight{pool="large-body"} 4`)
	assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec).Status)
	servertest.Problem(t, service.Do(renderAcme, large), api.ProblemOverloaded)
}

// stallingApplies closes stuck once an apply is half done, and holds it there until released is closed.
func stallingApplies(t *testing.T) (management *rest.Config, stuck, released chan struct{}) {
	stuck, released = make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(stuck) })
	management = intercepted(t, func(r *http.Request) error {
		if r.Method != http.MethodGet && strings.Contains(r.URL.Path, "/statefulsets") {
			arrive()
			<-released
		}
		return nil
	})
	return management, stuck, released
}

func TestSlowAppliesStarveNeitherRendersNorReadsNorProbes(t *testing.T) {
	management, stuck, released := stallingApplies(t)
	service := servertest.Start(t, servertest.Config{Management: management, MaxOperations: 1})
	var applying sync.WaitGroup
	defer applying.Wait()
	defer close(released)
	applying.Go(func() { assert.Equal(t, http.StatusOK, service.Do("PUT /clusters/stuck/manifests", spec).Status) })
	<-stuck

	overloaded := service.Do("PUT /clusters/next/manifests", spec)
	servertest.Problem(t, overloaded, api.ProblemOverloaded)
	assert.Equal(t, "1", overloaded.Header.Get("Retry-After"))
	assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec).Status)
	assert.Equal(t, http.StatusOK, service.Do("GET /clusters/stuck/status", "").Status)
	assert.Equal(t, http.StatusOK, probe(t, service, "/readyz"))

	busy := startManaged(t).Do("PUT /clusters/stuck/manifests", spec+"replicas: 2")
	servertest.Problem(t, busy, api.ProblemBusy)
	assert.NotEmpty(t, busy.Header.Get("Retry-After"))
}
