package release

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
)

func TestReadDownloadsOnlyTheLastLayer(t *testing.T) {
	registry := newHost(t)
	image := registry.push(t, "ocp/release:4", releaseOf(t, "4.17.3"))
	release, err := readerFor(t, registry).Read(t.Context(), image)
	require.NoError(t, err)
	assert.Equal(t, &api.Release{Image: image, Version: "4.17.3", KubernetesVersion: "1.30.5", Images: map[string]string{
		"cli": "registry.example/cli:1", "hyperkube": "registry.example/hyperkube:1",
	}}, release)
	assert.EqualValues(t, 1, registry.blobs.Load())
}

func TestReadTakesTheTopmostFileOfADerivedImage(t *testing.T) {
	registry := newHost(t)
	image := imageOf(t, layerOf(t, referencesFile, references("4.17.1")),
		layerOf(t, "./"+referencesFile, references("4.17.2")), layerOf(t, "etc/motd", "derived"))
	requireVersion(t, readerFor(t, registry), registry.push(t, "derived:1", image), "4.17.2")
}

func TestReadTakesALinuxImageFromAList(t *testing.T) {
	registry := newHost(t)
	entry := func(image v1.Image, os, architecture string) mutate.IndexAddendum {
		return mutate.IndexAddendum{Add: image, Platform: &v1.Platform{OS: os, Architecture: architecture}}
	}
	attestations := mutate.AppendManifests(empty.Index, entry(imageOf(t, layerOf(t, "sbom", "{}")), "unknown", "unknown"))
	list := mutate.AppendManifests(attestations, entry(releaseOf(t, "4.17.3"), "linux", "arm64"))
	reader := readerFor(t, registry)
	requireVersion(t, reader, registry.push(t, "multi:1", list), "4.17.3")
	requireRefused(t, reader, registry.push(t, "multi:2", attestations), "no Linux image")
}

func TestCacheGoesByDigest(t *testing.T) {
	registry, first := newHost(t), releaseOf(t, "4.17.3")
	reader, tag := readerFor(t, registry), registry.push(t, "release:stable", first)
	own, err := reader.Read(t.Context(), tag)
	require.NoError(t, err)
	clear(own.Images)
	again, err := reader.Read(t.Context(), tag)
	require.NoError(t, err)
	assert.Len(t, again.Images, 2, "a caller's changes stay its own")
	assert.EqualValues(t, 1, registry.blobs.Load())

	registry.push(t, "release:stable", releaseOf(t, "4.17.4"))
	digest, err := first.Digest()
	require.NoError(t, err)
	requireVersion(t, reader, tag+"@"+digest.String(), "4.17.3")
	assert.Zero(t, registry.requests.Load(), "a known digest needs no registry")
	requireVersion(t, reader, tag, "4.17.4")
	requireRefused(t, reader, registry.address+"/other@"+digest.String(), "not found")
	assert.Equal(t, Stats{Hits: 2, Misses: 2, Entries: 2}, reader.Stats())
}

func TestCacheIsBounded(t *testing.T) {
	registry := newHost(t)
	reader := readerFor(t, registry)
	for i := range cacheEntries + 1 {
		version := fmt.Sprint("4.17.", i)
		requireVersion(t, reader, registry.push(t, "release:"+version, imageOf(t, layerOf(t, referencesFile, references(version)))), version)
	}
	assert.Equal(t, cacheEntries, reader.Stats().Entries)
}

func TestConcurrentCallersShareAFetchThatOutlivesTheFirst(t *testing.T) {
	registry := newHost(t)
	reader, image := readerFor(t, registry), registry.push(t, "release:1", releaseOf(t, "4.17.3"))
	first, giveUp := context.WithCancel(t.Context())
	proceed := make(chan struct{})
	registry.answer(func(_ http.ResponseWriter, r *http.Request) bool {
		if isBlob(r) {
			giveUp()
			<-proceed
		}
		return false
	})
	_, err := reader.Read(first, image)
	assert.ErrorIs(t, err, context.Canceled)

	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			_, err := reader.Read(t.Context(), image)
			assert.NoError(t, err)
		})
	}
	close(proceed)
	callers.Wait()
	assert.EqualValues(t, 1, registry.blobs.Load())
}

func TestPullSecretIsReadForEveryFetch(t *testing.T) {
	registry := newHost(t)
	image := registry.push(t, "team/release:1", releaseOf(t, "4.17.3"))
	registry.answer(func(w http.ResponseWriter, r *http.Request) bool {
		user, password, _ := r.BasicAuth()
		if user == "robot" && password == "right" {
			return false
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		http.Error(w, "wrong password "+password, http.StatusUnauthorized)
		return true
	})
	file := filepath.Join(t.TempDir(), "config.json")
	write := func(text string) {
		require.NoError(t, os.WriteFile(file, []byte(strings.ReplaceAll(text, "HOST", registry.address)), 0o600))
	}
	write(`{"auths": {"HOST": {"username": "robot", "password": "hunter2"}, "HOST/te": {"auth": "cm9ib3Q6cmlnaHQ="}}}`)
	reader, err := NewReader(Options{Hosts: []string{registry.address}, PullSecret: file})
	require.NoError(t, err)
	_, err = reader.Read(t.Context(), image)
	require.ErrorContains(t, err, "--pull-secret")
	assert.NotContains(t, err.Error(), "hunter2")

	write(`{"auths": {"HOST": {"username": "robot", "password": "hunter2"}, "https://HOST/team/": {"auth": "cm9ib3Q6cmlnaHQ="}}}`)
	requireVersion(t, reader, image, "4.17.3")

	write(`{"auths": {"HOST": {"auth": "hunter2!"}}}`)
	_, err = NewReader(Options{PullSecret: file})
	require.ErrorContains(t, err, "must be JSON like")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestUnusableImagesAreRefused(t *testing.T) {
	registry := newHost(t)
	reader := readerFor(t, registry)
	reader.limits.document, reader.limits.layers = 1<<20, 2<<20
	holding := func(content string) v1.Image { return imageOf(t, layerOf(t, referencesFile, content)) }
	annotated := mutate.Annotations(releaseOf(t, "4.17.3"), map[string]string{"padding": strings.Repeat("x", 1<<20)})
	for reason, image := range map[string]v1.Image{
		"it has no /release-manifests":            imageOf(t, layerOf(t, "bin/sh", "")),
		"is not an ImageStream":                   holding("kind: Pod"),
		`exactly one image for its component "cl`: holding(strings.Replace(references("4.17.3"), "registry.example/cli:1", "", 1)),
		"image-references of more than 1 MiB":     holding(strings.Repeat(" ", 1<<20+1)),
		"more than 2 MiB of layers":               imageOf(t, layerOf(t, "zeros", strings.Repeat("\x00", 3<<20))),
		"manifest of more than 1 MiB":             annotated.(v1.Image),
	} {
		requireRefused(t, reader, registry.push(t, "a/blobs/b:1", image), reason)
	}
	requireRefused(t, reader, registry.address+"/absent:1", "not found")
	requireRefused(t, reader, registry.address+"/Not a name", "not an image name")
	assert.Zero(t, reader.Stats().Entries)
}

func TestALayerThatDoesNotMatchItsDigestIsNotBelieved(t *testing.T) {
	registry := newHost(t)
	image := registry.push(t, "release:1", releaseOf(t, "4.17.3"))
	other, err := layerOf(t, referencesFile, references("4.17.9")).Compressed()
	require.NoError(t, err)
	swapped, err := io.ReadAll(other)
	require.NoError(t, err)
	registry.answer(func(w http.ResponseWriter, r *http.Request) bool {
		if isBlob(r) {
			_, _ = w.Write(swapped)
		}
		return isBlob(r)
	})
	_, err = readerFor(t, registry).Read(t.Context(), image)
	require.ErrorIs(t, err, ErrUnavailable)
	assert.ErrorContains(t, err, "checksum")
}

func TestASilentRegistryRunsOutOfTime(t *testing.T) {
	registry := newHost(t)
	reader, image := readerFor(t, registry), registry.push(t, "release:1", releaseOf(t, "4.17.3"))
	reader.limits.timeout = 100 * time.Millisecond
	registry.answer(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	_, err := reader.Read(t.Context(), image)
	assert.ErrorIs(t, err, ErrUnavailable)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
