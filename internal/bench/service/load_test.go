//go:build bench

package service

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var transport = &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true, ReadBufferSize: 128 << 10}

// send makes a call, reads its whole answer and returns its status, or 0 if there was none.
func send(service *servertest.Process, call, body string, headers ...string) int {
	response, err := transport.RoundTrip(service.Request(call, body, headers...))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0
	}
	return response.StatusCode
}

type timings []time.Duration

func (t timings) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(t))[len(t)*p/100].Round(10 * time.Microsecond)
}

// drive has each caller make numbered calls for the duration, and returns what they timed.
func drive(callers int, duration time.Duration, call func(n int) time.Duration) timings {
	var (
		group sync.WaitGroup
		next  atomic.Int64
	)
	each, end := make([]timings, callers), time.Now().Add(duration)
	for i := range each {
		group.Go(func() {
			for time.Now().Before(end) {
				each[i] = append(each[i], call(int(next.Add(1))))
			}
		})
	}
	group.Wait()
	return slices.Concat(each...)
}

func timed(work func()) time.Duration {
	started := time.Now()
	work()
	return time.Since(started)
}

func numberAfter(t *testing.T, label, text string) float64 {
	match := regexp.MustCompile(`(?m)^` + label + `\s+(\S+)`).FindStringSubmatch(text)
	require.NotNil(t, match, label)
	number, err := strconv.ParseFloat(match[1], 64)
	require.NoError(t, err)
	return number
}

func peakMiB(t *testing.T, service *servertest.Process) float64 {
	return float64(testenv.Memory(t, service.Pid, "VmHWM")) / (1 << 20)
}

func cpuSeconds(t *testing.T, service *servertest.Process) float64 {
	return numberAfter(t, "process_cpu_seconds_total", service.Do("GET /metrics", "").Body)
}

func TestRenderLoad(t *testing.T) {
	const duration, rate = 10 * time.Second, 2000
	service := servertest.Serve(t)
	var ids atomic.Int64
	render := func() {
		assert.Equal(t, http.StatusOK, send(service, fmt.Sprintf("POST /clusters/c%d/manifests", ids.Add(1)), servertest.Spec))
	}
	report := func(name string, callers int, call func(n int) time.Duration) {
		before := cpuSeconds(t, service)
		times := drive(callers, duration, call)
		fmt.Printf("%-22s %6.0f renders/s  p50 %-8v p99 %-8v service CPU %3.0f µs a render\n", name, float64(len(times))/duration.Seconds(),
			times.percentile(50), times.percentile(99), (cpuSeconds(t, service)-before)/float64(len(times))*1e6)
	}
	fmt.Println("Default Kubernetes renders, each with its own id. Target: 2,000 a second at a p99 under 10 ms.")
	report("4 callers, flat out", 4, func(int) time.Duration { return timed(render) })
	// Timing from when a call was due counts the calls that a stall holds back.
	started := time.Now()
	report("2,000 due each second", 32, func(n int) time.Duration {
		due := started.Add(time.Duration(n) * time.Second / rate)
		time.Sleep(time.Until(due))
		render()
		return time.Since(due)
	})
	fmt.Printf("peak memory %.0f MiB\n", peakMiB(t, service))
}

func TestMixedLoad(t *testing.T) {
	servertest.Management(t)
	service := servertest.Serve(t, "--kubeconfig", testenv.Management(t).Kubeconfig)
	type call struct{ line, body string }
	const render = "POST /clusters/ID/manifests"
	calls := []call{
		{"POST /clusters/acme/manifests?from=roks", servertest.ToolkitFile(t)},
		{render, servertest.Spec + "replicas: 99\nreplica: 1"}, {render, "{"}, {render + "?targte=guest", servertest.Spec},
		{"POST /clusters/a/%2e%2e/b/manifests", servertest.Spec}, {"GET /nowhere", ""},
		{"GET /addons", ""}, {"POST /addons/cluster-group-upgrades-operator/manifests", ""}, {"GET /metrics", ""},
		{"PUT /clusters/mixed/manifests", servertest.Spec}, {"POST /plans/mixed", servertest.Spec},
		{"GET /clusters/mixed/status", ""}, {"GET /clusters", ""},
	}
	for _, spec := range specs(t) {
		calls = append(calls, call{render, spec.text}, call{render, spec.text}, call{render + "?target=guest", spec.text})
	}
	for _, body := range servertest.HostileBodies() {
		calls = append(calls, call{render, body})
	}
	var statuses [600]atomic.Int64
	times := drive(16, time.Minute, func(n int) time.Duration {
		next := calls[n%len(calls)]
		return timed(func() {
			statuses[send(service, strings.Replace(next.line, "ID", fmt.Sprint("c", n), 1), next.body)].Add(1)
		})
	})
	fmt.Printf("A minute of good and bad calls from 16 callers: %d calls, peak memory %.0f MiB (target: under 100)\n", len(times), peakMiB(t, service))
	for status := range statuses {
		if count := statuses[status].Load(); count > 0 {
			fmt.Printf("  status %d: %d\n", status, count)
			assert.True(t, status >= 200 && status < 500, "%d calls ended with status %d", count, status)
		}
	}
	assert.Less(t, peakMiB(t, service), 100.0)
}

func TestHostileBodies(t *testing.T) {
	service := servertest.Serve(t)
	fmt.Println("Time to refuse a hostile body, median of 5. Target: under 100 ms.")
	bodies := servertest.HostileBodies()
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		var times timings
		for range 5 {
			times = append(times, timed(func() {
				assert.Contains(t, []int{400, 413, 422}, send(service, "POST /clusters/acme/manifests", bodies[name]), name)
			}))
		}
		fmt.Printf("  %-22s %v\n", name, times.percentile(50))
	}
	fmt.Printf("peak memory %.0f MiB\n", peakMiB(t, service))
}
