//go:build bench

package peers

import (
	"bytes"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/server/servertest"
)

// perCall is the mean over a tenth of a second, which includes the work's share of garbage collection.
func perCall(work func()) time.Duration {
	runtime.GC()
	calls, start := 0, time.Now()
	for ; time.Since(start) < 100*time.Millisecond; calls++ {
		work()
	}
	return time.Since(start) / time.Duration(calls)
}

// BenchmarkRequest is for profiling.
func BenchmarkRequest(b *testing.B) {
	for _, e := range examples(b) {
		b.Run(e.name, func(b *testing.B) {
			request := servertest.Requester(b, new(render.Renderer), e.body, new(bytes.Buffer))
			b.ReportAllocs()
			for b.Loop() {
				request()
			}
		})
	}
}

// The peer marshals the finished objects and does nothing else.
func TestRequestBesideYAML(t *testing.T) {
	for _, e := range examples(t) {
		var answer bytes.Buffer
		request := servertest.Requester(t, new(render.Renderer), e.body, &answer)
		marshal := func() {
			for _, object := range e.set {
				_, err := yaml.Marshal(object)
				require.NoError(t, err)
			}
		}
		var ours, peer []time.Duration
		// A ratio for each round, because a shared machine's speed drifts within seconds.
		var ratios []float64
		for round := range 21 {
			ours, peer = append(ours, perCall(request)), append(peer, perCall(marshal))
			ratios = append(ratios, float64(peer[round])/float64(ours[round]))
		}
		t.Logf("%-15s %3d objects %4d KB   request %5d µs   sigs.k8s.io/yaml %6d µs   1/%.1f (target 1/10)", e.name, len(e.set), answer.Len()/1000,
			median(ours).Microseconds(), median(peer).Microseconds(), median(ratios))
	}
}
