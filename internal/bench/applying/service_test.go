//go:build bench

package applying

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// service is a process of `planewright serve`.
type service struct {
	*testenv.Process
	t   *testing.T
	url string
}

func serve(t *testing.T, kubeconfig string) *service {
	address := testenv.FreeAddress(t)
	process := testenv.Run(t, testenv.Binary(t), "serve", "--listen", address, "--kubeconfig", kubeconfig)
	process.WaitListening(t, address)
	return &service{process, t, "http://" + address}
}

// call opens a new connection, as curl would.
func (s *service) call(method, path string, body []byte) []byte {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	require.NoError(s.t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Equal(s.t, http.StatusOK, response.StatusCode, "%s %s: %s", method, path, answer)
	return answer
}

func manifests(id string) string { return "/clusters/" + id + "/manifests" }

func example(t *testing.T, name string) []byte {
	spec, err := os.ReadFile(testenv.Root("examples", name+".yaml"))
	require.NoError(t, err)
	return spec
}

// samples are times of one operation.
type samples []time.Duration

func (s *samples) take(operation func()) {
	start := time.Now()
	operation()
	*s = append(*s, time.Since(start))
}

// median is in milliseconds.
func (s samples) median() float64 {
	return slices.Sorted(slices.Values(s))[len(s)/2].Seconds() * 1000
}
