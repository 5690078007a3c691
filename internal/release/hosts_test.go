package release

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// namedReader lets every name lead to one test server, and records the names
// that were dialled. Names, unlike loopback addresses, pass the registry
// client's own checks, so that only the allow list stands in the way.
func namedReader(t *testing.T, registry *host, options Options) (reader *Reader, dialled func() []string) {
	server := httptest.NewTLSServer(registry)
	t.Cleanup(server.Close)
	reader, err := NewReader(options)
	require.NoError(t, err)
	var names sync.Map
	reader.transport = &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs, ServerName: "example.com"},
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			names.Store(address, true)
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	}
	return reader, func() (all []string) {
		for address := range names.Range {
			all = append(all, address.(string))
		}
		return all
	}
}

func TestNoHostIsAllowedByDefault(t *testing.T) {
	registry := newHost(t)
	requireRefused(t, readerFor(t), registry.push(t, "release:1", releaseOf(t, "4.17.3")), "may not contact")
	assert.Zero(t, registry.requests.Load())
}

func TestARegistryCannotLeadToAnotherHost(t *testing.T) {
	redirect := func(when func(*http.Request) bool) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, r *http.Request) bool {
			if r.Host == "registry.test" && when(r) {
				http.Redirect(w, r, "https://other.test"+r.URL.Path+"?signature=hunter2", http.StatusTemporaryRedirect)
				return true
			}
			return false
		}
	}
	for way, lead := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"ping":     redirect(func(r *http.Request) bool { return r.URL.Path == "/v2/" }),
		"manifest": redirect(func(r *http.Request) bool { return r.URL.Path == "/v2/release/manifests/1" }),
		"layer":    redirect(isBlob),
		"token realm": func(w http.ResponseWriter, r *http.Request) bool {
			switch {
			case r.Host == "other.test":
				_, _ = io.WriteString(w, `{"token": "granted"}`)
			case r.Header.Get("Authorization") != "Bearer granted":
				w.Header().Set("WWW-Authenticate", `Bearer realm="https://other.test/token",service="test"`)
				w.WriteHeader(http.StatusUnauthorized)
			default:
				return false
			}
			return true
		},
	} {
		t.Run(way, func(t *testing.T) {
			registry := newHost(t)
			registry.push(t, "release:1", releaseOf(t, "4.17.3"))
			registry.answer(lead)

			reader, dialled := namedReader(t, registry, Options{Hosts: []string{"registry.test"}})
			requireRefused(t, reader, "registry.test/release:1", "needs the host other.test,")
			assert.Equal(t, []string{"registry.test:443"}, dialled())

			for _, options := range []Options{{Hosts: []string{"registry.test", "other.test"}}, {AnyHost: true}} {
				reader, dialled = namedReader(t, registry, options)
				requireVersion(t, reader, "registry.test/release:1", "4.17.3")
				assert.Contains(t, dialled(), "other.test:443")
			}
		})
	}
}

func TestAForeignLayersURLIsNeverFollowed(t *testing.T) {
	registry := newHost(t)
	image, err := mutate.Append(empty.Image, mutate.Addendum{
		Layer: layerOf(t, referencesFile, references("4.17.3")), MediaType: types.DockerForeignLayer, URLs: []string{"https://other.test/layer"},
	})
	require.NoError(t, err)
	registry.push(t, "release:1", image)
	registry.answer(func(w http.ResponseWriter, r *http.Request) bool {
		if isBlob(r) {
			http.NotFound(w, r)
		}
		return isBlob(r)
	})
	reader, dialled := namedReader(t, registry, Options{AnyHost: true})
	requireRefused(t, reader, "registry.test/release:1", "not whole")
	assert.Equal(t, []string{"registry.test:443"}, dialled())
}

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	registry := newHost(t)
	registry.push(t, "release:1", releaseOf(t, "4.17.3"))
	registry.answer(func(w http.ResponseWriter, r *http.Request) bool {
		if isBlob(r) {
			http.Redirect(w, r, "http://other.test/layer?signature=hunter2", http.StatusFound)
		}
		return isBlob(r)
	})
	reader, dialled := namedReader(t, registry, Options{AnyHost: true})
	_, err := reader.Read(t.Context(), "registry.test/release:1")
	require.ErrorContains(t, err, "only over https")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.Equal(t, []string{"registry.test:443"}, dialled())
}

func TestAllowListMatchesWholeNamesAndPorts(t *testing.T) {
	list, err := newAllowList([]string{"Registry.test", "*.cdn.test", "mirror.test:5000", "docker.io"}, false)
	require.NoError(t, err)
	for host, allowed := range map[string]bool{
		"registry.test": true, "REGISTRY.test:443": true, "a.b.cdn.test": true, "mirror.test:5000": true, "index.docker.io": true,
		"registry.test:8443": false, "a.registry.test": false, "registry.test.other.test": false,
		"cdn.test": false, "othercdn.test": false, "a.cdn.test:8443": false, "mirror.test": false, "": false,
	} {
		assert.Equal(t, allowed, list.check(host) == nil, host)
	}
	for _, pattern := range []string{"", "*", "*.", "*cdn.test", "https://registry.test", "registry.test/team", "user@registry.test"} {
		_, err := NewReader(Options{Hosts: []string{pattern}})
		assert.ErrorContains(t, err, fmt.Sprintf("registry %q must be", pattern))
	}
}
