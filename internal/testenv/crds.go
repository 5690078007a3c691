package testenv

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// AwaitCRDs returns once every CRD is established. It retries, because
// `kubectl wait` fails at once on a CRD that has no conditions yet.
func (s *Server) AwaitCRDs(t testing.TB) {
	t.Helper()
	require.EventuallyWithT(t, func(check *assert.CollectT) {
		_, err := s.Kubectl(t, nil, "wait", "--for=condition=Established", "crd", "--all")
		assert.NoError(check, err)
	}, time.Minute, 50*time.Millisecond)
}
