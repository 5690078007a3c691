//go:build e2e

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/testenv"
)

// Service is a running `planewright serve`.
type Service struct {
	*testenv.Process
	URL string
}

// Serve starts the service on loopback with E2E_IMAGE. To let it apply, pass
// "--kubeconfig", Management(t).Kubeconfig.
func Serve(t testing.TB, args ...string) *Service {
	t.Helper()
	address := testenv.FreeAddress(t)
	process := testenv.Run(t, testenv.Binary(t), append([]string{"serve", "--listen", address, "--image", Image(t)}, args...)...)
	process.WaitListening(t, address)
	return &Service{Process: process, URL: "http://" + address}
}

// Call makes a request, which must get a 2xx answer, and returns that answer's body.
func (s *Service) Call(t testing.TB, method, path string, body []byte) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, bytes.NewReader(body))
	require.NoError(t, err)
	// What curl --data-binary sends.
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, 2, response.StatusCode/100, "%s %s: %s\n%s", method, path, response.Status, answer)
	return answer
}
