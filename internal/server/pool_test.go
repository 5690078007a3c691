package server_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/release"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/server/servertest"
)

func startWithOneRenderPlace(t *testing.T, renderer *render.Renderer) *servertest.Service {
	return servertest.Start(t, servertest.Config{MaxRenders: 1, Renderer: renderer})
}

// stall sends the start of a call, waits for the given start of an answer, and then does nothing more.
func stall(t *testing.T, service *servertest.Service, call, headers, answer string) {
	connection, err := net.Dial("tcp", strings.TrimPrefix(service.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, connection.Close()) })
	_, err = fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", call, headers)
	require.NoError(t, err)
	start := make([]byte, len(answer))
	_, err = io.ReadFull(connection, start)
	require.NoError(t, err)
	require.Equal(t, answer, string(start))
}

func TestABodyThatNeverComesHoldsNoRenderPlace(t *testing.T) {
	service := startWithOneRenderPlace(t, nil)
	stall(t, service, "GET /addons", "Content-Length: 5\r\nExpect: 100-continue\r\n", "HTTP/1.1 100")
	assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec).Status)
}

func TestSlowReadersHoldNoRenderPlace(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "large")
	require.NoError(t, os.Mkdir(folder, 0o755))
	// More than a connection's buffers take.
	for i := range 12 {
		object := fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}, data: {a: %s}}", i, strings.Repeat("x", 700<<10))
		require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".yaml")), []byte(object), 0o644))
	}
	catalog, err := addon.Load(filepath.Dir(folder))
	require.NoError(t, err)
	service := startWithOneRenderPlace(t, &render.Renderer{Catalog: catalog})
	const renderLarge = "POST /addons/large/manifests"
	stall(t, service, renderLarge, "", "HTTP/1.1 200")

	assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec).Status)
	overloaded := service.Do(renderLarge, "")
	assert.Contains(t, servertest.Problem(t, overloaded, api.ProblemOverloaded).Detail, "large-answer")
	assert.Empty(t, overloaded.Header.Get("ETag"))
	assert.NotContains(t, service.AuditLine(overloaded), "outputDigest")
}

func TestASlowRegistryStarvesNoOtherRender(t *testing.T) {
	asked, arrive := context.WithCancel(t.Context())
	released := make(chan struct{})
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrive()
		<-released
		http.NotFound(w, r)
	}))
	defer registry.Close()
	host := registry.Listener.Addr().String()
	releases, err := release.NewReader(release.Options{Hosts: []string{host}})
	require.NoError(t, err)
	service := startWithOneRenderPlace(t, &render.Renderer{Releases: releases})
	heavy := strings.Repeat("# a, b\n", api.MaxValues/10)
	require.True(t, api.IsHeavy([]byte(heavy)))
	unpinned := heavy + "endpoint: {host: a.example}\nopenshift: {baseDomain: a.example, controlPlaneOperator: {image: a.example/b}, " +
		"releaseImage: '" + host + "/release:4.17.3'}"

	var reading sync.WaitGroup
	defer reading.Wait()
	defer close(released)
	reading.Go(func() {
		defer arrive()
		assert.Contains(t, service.Do(renderAcme, unpinned).Body, "openshift.releaseImage")
	})
	<-asked.Done()
	assert.Equal(t, http.StatusOK, service.Do(renderAcme, heavy+spec).Status)
	assert.Contains(t, servertest.Problem(t, service.Do(renderAcme, unpinned), api.ProblemOverloaded).Detail, "release")
}
