//go:build conformance

package deploytest

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/testenv"
)

// With HTTP/1.1 on both of its sides, the proxy cuts about one quick answer in a hundred.
func TestConformanceTheProxyCutsNoAnswerShort(t *testing.T) {
	server, spec := installed(t), example(t, "minimal.yaml")
	token := tokenFor(t, server, "render")
	replica := startReplica(t, server, "whole", testenv.Pushgateway(t))
	status, want := replica.call(t, token, "POST /clusters/acme/manifests", spec)
	require.Equal(t, http.StatusOK, status, want)
	for range 3000 {
		status, answer := replica.call(t, token, "POST /clusters/acme/manifests", spec)
		require.Equal(t, http.StatusOK, status, answer)
		require.Equal(t, want, answer)
	}
}
