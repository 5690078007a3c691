//go:build bench

package addons

import (
	"bytes"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

const (
	without = "kubernetes: {version: v1.34.3}\nendpoint: {host: api.hub.example}\n"
	aws     = "values: {AWS_B64ENCODED_CREDENTIALS: W2RlZmF1bHRdCg==, CAPA_EKS: 'false'}"
	allFour = without + `addons:
- name: cloud-credential-operator
- {name: cluster-api-provider-aws, ` + aws + `}
- name: cluster-group-upgrades-operator
- name: governance-policy-propagator
`
)

// work is one spec, rendered under a new id each time.
type work struct {
	t        testing.TB
	renderer *render.Renderer
	request  func()
	body     []byte
	answer   bytes.Buffer
	id       int
}

func newWork(t testing.TB, catalog *addon.Catalog, body string) *work {
	w := &work{t: t, renderer: &render.Renderer{Catalog: catalog}, body: []byte(body)}
	w.request = servertest.Requester(t, w.renderer, w.body, &w.answer)
	w.request()
	return w
}

// objects stops when the set is built and its carriers are packed.
func (w *work) objects() {
	w.id++
	_, err := w.renderer.Read(w.t.Context(), render.Request{ID: "bench" + strconv.Itoa(w.id), Body: w.body})
	require.NoError(w.t, err)
}

// cpuTimes returns the median CPU time of a call of each job, garbage collection included. The jobs take turns.
func cpuTimes(t *testing.T, jobs ...func()) []time.Duration {
	const rounds, calls = 11, 100
	used := func() time.Duration {
		var usage syscall.Rusage
		require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	samples := make([][]time.Duration, len(jobs))
	for range rounds {
		for i, job := range jobs {
			runtime.GC()
			start := used()
			for range calls {
				job()
			}
			samples[i] = append(samples[i], (used()-start)/calls)
		}
	}
	medians := make([]time.Duration, len(jobs))
	for i := range jobs {
		medians[i] = slices.Sorted(slices.Values(samples[i]))[rounds/2].Round(time.Microsecond)
	}
	return medians
}

func TestAllFourBesideNone(t *testing.T) {
	none, four := newWork(t, nil, without), newWork(t, nil, allFour)
	times := cpuTimes(t, none.objects, four.objects, none.request, four.request)
	t.Logf("objects   none %v   all four %v   %.2f times (target 2)", times[0], times[1], float64(times[1])/float64(times[0]))
	t.Logf("request   none %v, %d KB   all four %v, %d KB   %.2f times (target 2)",
		times[2], none.answer.Len()/1000, times[3], four.answer.Len()/1000, float64(times[3])/float64(times[2]))
}

// Building a large add-on's objects should cost as little as a small one's, and the rest of a request only the writing of its bytes.
func TestLargeCatalogAddons(t *testing.T) {
	for _, sample := range []struct{ name, path, values string }{
		{"webhook-operator", "bundles/webhook-operator", ""},
		{"argocd-operator", "bundles/argocd-operator", ""},
		{"aws-components", "operators/cluster-api-provider-aws/infrastructure-components.yaml", aws},
	} {
		directory := t.TempDir()
		addontest.Link(t, directory, sample.name+"/upstream.yaml", testenv.Shared(t, "samples", sample.path))
		start := time.Now()
		catalog, err := addon.Load(directory)
		require.NoError(t, err)
		loaded := time.Since(start)

		none, with := newWork(t, catalog, without), newWork(t, catalog, without+"addons: [{name: "+sample.name+", "+sample.values+"}]")
		times := cpuTimes(t, none.objects, with.objects, none.request, with.request)
		t.Logf("%-17s loaded once in %4d ms   adds %4d µs to the objects, and %4d µs and %3d KB to a request", sample.name, loaded.Milliseconds(),
			(times[1] - times[0]).Microseconds(), (times[3] - times[2]).Microseconds(), (with.answer.Len()-none.answer.Len())/1000)
	}
}

func BenchmarkAllFour(b *testing.B) {
	w := newWork(b, nil, allFour)
	b.ReportAllocs()
	for b.Loop() {
		w.request()
	}
}
