//go:build bench

package peers

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

// chart is the easiest one for helm: the finished objects, with only the id left to fill in.
func chart(t *testing.T, set manifest.Set) string {
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "templates"), 0o750))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "Chart.yaml"), []byte("{apiVersion: v2, name: plane, version: 1.0.0}"), 0o600))
	for i, object := range set {
		text, err := manifest.Set{object}.YAML()
		require.NoError(t, err)
		text = strings.NewReplacer("{{", `{{ "{{" }}`, exampleID, "{{ .Release.Name }}").Replace(text)
		require.NoError(t, os.WriteFile(filepath.Join(folder, "templates", fmt.Sprintf("%03d.yaml", i)), []byte(text), 0o600))
	}
	return folder
}

type runs struct {
	times []time.Duration
	kib   []int
}

// add runs the command under GNU time. The peak that the kernel reports for a
// direct child would be this large process's own.
func (r *runs) add(t *testing.T, objects int, command ...string) {
	var output, peak bytes.Buffer
	process := exec.CommandContext(t.Context(), testenv.Program(t, "time"), append([]string{"--format=%M"}, command...)...)
	process.Stdout, process.Stderr = &output, &peak
	start := time.Now()
	require.NoError(t, process.Run(), peak.String())
	r.times = append(r.times, time.Since(start))

	require.Equal(t, objects, strings.Count(output.String(), "\nkind: "))
	kib, err := strconv.Atoi(strings.TrimSpace(peak.String()))
	require.NoError(t, err)
	r.kib = append(r.kib, kib)
}

func TestProcessBesideHelm(t *testing.T) {
	for _, e := range examples(t) {
		var ours, helm runs
		folder := chart(t, e.set)
		for i := range 21 {
			id := "bench" + strconv.Itoa(i)
			ours.add(t, len(e.set), testenv.Binary(t), "render", "--id", id, "--config", e.path)
			helm.add(t, len(e.set), testenv.Program(t, "helm"), "template", id, folder)
		}
		t.Logf("%-15s render %4.1f ms %4.1f MiB   helm template %5.1f ms %4.1f MiB   time 1/%.1f, memory 1/%.1f (targets 1/2)", e.name,
			median(ours.times).Seconds()*1000, float64(median(ours.kib))/1024, median(helm.times).Seconds()*1000, float64(median(helm.kib))/1024,
			float64(median(helm.times))/float64(median(ours.times)), float64(median(helm.kib))/float64(median(ours.kib)))
	}
}
