//go:build conformance

package server_test

import (
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/server"
	"github.com/planewright/planewright/internal/testenv"
)

func TestConformanceCase24WithARealPushgateway(t *testing.T) {
	address := testenv.FreeAddress(t)
	testenv.Run(t, testenv.Program(t, "prometheus-pushgateway"), "--web.listen-address="+address, "--persistence.file=").WaitListening(t, address)
	held := func() string {
		response, err := http.Get("http://" + address + "/metrics")
		require.NoError(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(text)
	}
	renders := func(instance string) string {
		return `planewright_http_requests_total{code="200",instance="` + instance + `",job="planewright",route="renderCluster"} 1`
	}
	going, staying := pushing(t, "http://"+address, "going"), pushing(t, "http://"+address, "staying")
	going.Do(renderAcme, spec)
	staying.Do(renderAcme, spec)
	require.Eventually(t, func() bool {
		text := held()
		return strings.Contains(text, renders("going")) && strings.Contains(text, renders("staying"))
	}, patience, 10*tick)

	going.Stop()
	require.NoError(t, going.Wait())
	require.Eventually(t, func() bool { return !strings.Contains(held(), `instance="going"`) }, patience, 10*tick)
	assert.Contains(t, held(), renders("staying"))

	gateway, err := server.ParseGateway("http://" + address)
	require.NoError(t, err)
	require.NoError(t, gateway.ReportRender("acme", time.Second, 30, true))
	require.NoError(t, gateway.ReportRender("acme", time.Second, 0, false))
	assert.Contains(t, held(), `planewright_batch_render_success{instance="acme",job="planewright-render"} 0`)
	assert.Contains(t, held(), `planewright_batch_render_last_success_timestamp_seconds{instance="acme"`)
}

func TestConformancePromtoolAcceptsTheMetrics(t *testing.T) {
	service := startManaged(t)
	outcome(t, service.Do("PUT /clusters/linted/manifests", spec))
	check := exec.Command(testenv.Program(t, "promtool"), "check", "metrics")
	check.Stdin = strings.NewReader(awaitMetric(t, service, "planewright_fleet_survey_timestamp_seconds "))
	output, err := check.CombinedOutput()
	assert.NoError(t, err, string(output))
}
