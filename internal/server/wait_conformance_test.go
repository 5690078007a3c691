//go:build conformance

package server_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// This takes too long for every run, though it needs nothing from outside.
func TestConformanceAWaitOutlastsTheConnectionsTimeouts(t *testing.T) {
	service := startManaged(t)
	var callers sync.WaitGroup
	callers.Go(func() {
		started := time.Now()
		assert.Equal(t, http.StatusAccepted, service.Do("PUT /clusters/long/manifests?wait=31s", spec).Status)
		assert.Greater(t, time.Since(started), 31*time.Second)
	})
	assert.Regexp(t, `(?s)still waiting.* unready `, service.Do("PUT /clusters/longer/manifests?wait=31s", spec, "Accept: text/plain").Body)
	callers.Wait()
}
