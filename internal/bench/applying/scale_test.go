//go:build bench

package applying

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/testenv"
)

const (
	fleetSize = 500
	// window is how many clusters at each end of the run give a median.
	window = 20
)

func TestFiveHundredClusters(t *testing.T) {
	server, spec := testenv.Start(t), example(t, "minimal")
	s := serve(t, server.Kubeconfig)
	var put, unchanged, status samples
	for n := range fleetSize {
		id := fmt.Sprint("c", n)
		put.take(func() { s.call(http.MethodPut, manifests(id), spec) })
		if n < window || n >= fleetSize-window {
			unchanged.take(func() { s.call(http.MethodPut, manifests(id), spec) })
			status.take(func() { s.call(http.MethodGet, "/clusters/"+id+"/status", nil) })
		}
	}
	report := func(work string, times samples) {
		first, last := times[:window].median(), times[len(times)-window:].median()
		t.Logf("%-14s first %d: %6.1f ms  last %[2]d: %6.1[4]f ms  ratio %.2f (target 1.50)", work, window, first, last, last/first)
	}
	report("first PUT", put)
	report("unchanged PUT", unchanged)
	report("status", status)

	var pages samples
	listed := 0
	for path := "/clusters"; path != ""; {
		var page api.ClusterList
		pages.take(func() { require.NoError(t, json.Unmarshal(s.call(http.MethodGet, path, nil), &page)) })
		if listed, path = listed+len(page.Items), ""; page.Continue != "" {
			path = "/clusters?continue=" + page.Continue
		}
	}
	require.Equal(t, fleetSize, listed)
	t.Logf("a page of 100: %.1f ms", pages.median())
	var whole samples
	var page api.ClusterList
	whole.take(func() { require.NoError(t, json.Unmarshal(s.call(http.MethodGet, "/clusters?limit=500", nil), &page)) })
	require.Len(t, page.Items, fleetSize)
	t.Logf("a page of 500: %.1f ms", whole.median())
	t.Logf("the service's peak memory: %d MiB (target 150)", testenv.Memory(t, s.Pid, "VmHWM")>>20)
	countCalls(t, server, spec)
}

// countCalls uses a service of its own, since the tap would add to the times.
func countCalls(t *testing.T, server *testenv.Server, spec []byte) {
	tap := testenv.NewTap(t, server.Config)
	s := serve(t, tap.Kubeconfig)
	s.call(http.MethodPut, manifests("warm"), spec) // discovery, once in a process's life
	// The survey at start-up would be counted too.
	require.Eventually(t, func() bool {
		return bytes.Contains(s.call(http.MethodGet, "/metrics", nil), []byte("fleet_survey_timestamp_seconds"))
	}, time.Minute, 100*time.Millisecond)
	changed := fmt.Appendf(nil, "%s\ncomponents: {kube-scheduler: {extraArgs: [--v=2]}}\n", spec)
	for _, operation := range []struct {
		name, method, path string
		body               []byte
	}{
		{"first plan", http.MethodPost, "/plans/counted", spec},
		{"first PUT", http.MethodPut, manifests("counted"), spec},
		{"unchanged PUT", http.MethodPut, manifests("counted"), spec},
		{"plan of a flag", http.MethodPost, "/plans/counted", changed},
		{"PUT of a flag", http.MethodPut, manifests("counted"), changed},
		{"status, unready", http.MethodGet, "/clusters/counted/status", nil},
		{"list page", http.MethodGet, "/clusters", nil},
		{"kubeconfig", http.MethodPost, "/credentials/counted/kubeconfig", nil},
		{"DELETE", http.MethodDelete, manifests("counted"), nil},
	} {
		all, writes := tap.Calls(func() { s.call(operation.method, operation.path, operation.body) })
		t.Logf("%-16s %3d API calls, %2d of them writes", operation.name, len(all), len(writes))
	}
}
