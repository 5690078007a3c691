package release

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/require"
)

// host is a registry on loopback.
type host struct {
	address string
	store   http.Handler
	// intercept answers in the registry's place when it returns true.
	intercept       atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
	requests, blobs atomic.Int32
}

func newHost(t *testing.T) *host {
	h := &host{store: registry.New(registry.Logger(log.New(io.Discard, "", 0)))}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	h.address = server.Listener.Addr().String()
	return h
}

func (h *host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.requests.Add(1)
	if isBlob(r) {
		h.blobs.Add(1)
	}
	if intercept := h.intercept.Load(); intercept == nil || !(*intercept)(w, r) {
		h.store.ServeHTTP(w, r)
	}
}

func (h *host) answer(intercept func(http.ResponseWriter, *http.Request) bool) {
	h.intercept.Store(&intercept)
}

func isBlob(r *http.Request) bool { return strings.Contains(r.URL.Path, "/blobs/sha256:") }

// push stores an image or a list, resets the counts, and returns its name.
func (h *host) push(t *testing.T, repository string, image remote.Taggable) string {
	t.Helper()
	reference, err := name.ParseReference(h.address + "/" + repository)
	require.NoError(t, err)
	require.NoError(t, remote.Push(reference, image))
	h.requests.Store(0)
	h.blobs.Store(0)
	return reference.String()
}

func layerOf(t *testing.T, file, content string) v1.Layer {
	t.Helper()
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	require.NoError(t, writer.WriteHeader(&tar.Header{Name: file, Mode: 0o644, Size: int64(len(content))}))
	_, err := io.WriteString(writer, content)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil })
	require.NoError(t, err)
	return layer
}

func imageOf(t *testing.T, layers ...v1.Layer) v1.Image {
	t.Helper()
	image, err := mutate.AppendLayers(empty.Image, layers...)
	require.NoError(t, err)
	return image
}

func references(version string) string {
	return fmt.Sprintf(`{"kind": "ImageStream", "metadata": {"name": %q}, "spec": {"tags": [
		{"name": "cli", "annotations": {"io.openshift.build.versions": "kubernetes=1.30.1"},
		 "from": {"kind": "DockerImage", "name": "registry.example/cli:1"}},
		{"name": "hyperkube", "annotations": {"io.openshift.build.versions": "kubectl=1.30.2, kubernetes=1.30.5+abc"},
		 "from": {"kind": "DockerImage", "name": "registry.example/hyperkube:1"}}]}}`, version)
}

func releaseOf(t *testing.T, version string) v1.Image {
	return imageOf(t, layerOf(t, "bin/tool", "base"), layerOf(t, referencesFile, references(version)))
}

func readerFor(t *testing.T, allowed ...*host) *Reader {
	t.Helper()
	var options Options
	for _, h := range allowed {
		options.Hosts = append(options.Hosts, h.address)
	}
	reader, err := NewReader(options)
	require.NoError(t, err)
	return reader
}

func requireRefused(t *testing.T, reader *Reader, image, reason string) {
	t.Helper()
	_, err := reader.Read(t.Context(), image)
	var refused *RefusedError
	require.ErrorAs(t, err, &refused)
	require.Contains(t, refused.Reason, reason)
}

func requireVersion(t *testing.T, reader *Reader, image, version string) {
	t.Helper()
	release, err := reader.Read(t.Context(), image)
	require.NoError(t, err)
	require.Equal(t, version, release.Version)
}
