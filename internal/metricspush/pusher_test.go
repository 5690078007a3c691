package metricspush

import (
	"context"
	"encoding/pem"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

const job = "/api/v1/namespaces/metrics/services/push-gateway:http/proxy/metrics/job/test"

// guest stands for an API server with a gateway behind it.
type guest struct {
	*httptest.Server
	mutex  sync.Mutex
	groups map[string]string
	// instead answers in the gateway's place.
	instead atomic.Pointer[http.HandlerFunc]
}

func newGuest(t *testing.T) *guest {
	g := &guest{groups: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "up 1\n") })
	mux.HandleFunc(job+"/instance/{name}", func(w http.ResponseWriter, r *http.Request) {
		if instead := g.instead.Load(); instead != nil {
			(*instead)(w, r)
			return
		}
		body, err := io.ReadAll(r.Body)
		g.mutex.Lock()
		defer g.mutex.Unlock()
		switch {
		case err == nil && r.Method == http.MethodPut:
			g.groups[r.PathValue("name")] = string(body)
		case r.Method == http.MethodDelete:
			delete(g.groups, r.PathValue("name"))
			w.WriteHeader(http.StatusAccepted)
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	g.Server = httptest.NewTLSServer(mux)
	t.Cleanup(g.Close)
	return g
}

func (g *guest) pushed() map[string]string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return maps.Clone(g.groups)
}

func (g *guest) await(t *testing.T, groups map[string]string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Equal(c, groups, g.pushed()) }, 30*time.Second, 5*time.Millisecond)
}

func authorityOf(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}

func otherAuthority(t *testing.T) []byte {
	authority, _, err := cert.GenerateSelfSignedCertKey("other.test", nil, nil)
	require.NoError(t, err)
	return authority
}

func (g *guest) writeKubeconfig(t *testing.T, path string, authority []byte) {
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"guest": {Server: g.URL, CertificateAuthorityData: authority}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"pusher": {Token: "hunter2"}},
		Contexts:       map[string]*clientcmdapi.Context{"guest": {Cluster: "guest", AuthInfo: "pusher"}},
		CurrentContext: "guest",
	}, path))
}

func (g *guest) pusher(t *testing.T, instance string) Pusher {
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	g.writeKubeconfig(t, kubeconfig, authorityOf(g.Server))
	return Pusher{Kubeconfig: kubeconfig, SourcePath: "/metrics", DestinationPath: job, Instance: instance, Frequency: 20 * time.Millisecond}
}

func start(t *testing.T, pusher Pusher) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, pusher.Run(ctx, slog.New(slog.NewTextHandler(t.Output(), nil)))) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func TestCase24EachReplicaHasAGroupUntilItStops(t *testing.T) {
	g := newGuest(t)
	start(t, g.pusher(t, "a"))
	stop := start(t, g.pusher(t, "b"))
	g.await(t, map[string]string{"a": "up 1\n", "b": "up 1\n"})
	stop()
	assert.Equal(t, map[string]string{"a": "up 1\n"}, g.pushed())
}

func TestCase24AScrapeThatBreaksOffIsNotPushed(t *testing.T) {
	g := newGuest(t)
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "first 1\n")
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}))
	defer source.Close()
	pusher := g.pusher(t, "a")
	pusher.SourcePath, pusher.SourceURL = "", source.URL
	require.ErrorIs(t, pusher.push(t.Context()), io.ErrUnexpectedEOF)
	g.Close()
	assert.Empty(t, g.pushed())
}

func TestPusherOutlastsAnOutage(t *testing.T) {
	g := newGuest(t)
	var failures atomic.Int32
	g.instead.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if failures.Add(1) == 3 {
			g.instead.Store(nil)
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	})))
	start(t, g.pusher(t, "a"))
	g.await(t, map[string]string{"a": "up 1\n"})
}

func TestCertificatesAreReadForEveryPush(t *testing.T) {
	g := newGuest(t)
	source := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"), "the guest's token is not the component's business")
		_, _ = io.WriteString(w, "component 1\n")
	}))
	defer source.Close()
	pusher := g.pusher(t, "a")
	pusher.SourcePath, pusher.SourceURL, pusher.CAFile = "", source.URL, filepath.Join(t.TempDir(), "ca.crt")
	g.writeKubeconfig(t, pusher.Kubeconfig, otherAuthority(t))
	require.NoError(t, os.WriteFile(pusher.CAFile, otherAuthority(t), 0o600))
	require.ErrorContains(t, pusher.push(t.Context()), "scrape: ")

	require.NoError(t, os.WriteFile(pusher.CAFile, authorityOf(source), 0o600))
	require.ErrorContains(t, pusher.push(t.Context()), "unknown authority")

	g.writeKubeconfig(t, pusher.Kubeconfig, authorityOf(g.Server))
	require.NoError(t, pusher.push(t.Context()))
	assert.Equal(t, map[string]string{"a": "component 1\n"}, g.pushed())
}

func TestTheGatewayCannotRedirectThePusher(t *testing.T) {
	g := newGuest(t)
	g.instead.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		http.Redirect(w, r, "/metrics", http.StatusFound)
	})))
	require.ErrorContains(t, g.pusher(t, "a").push(t.Context()), "302 Found")
}

func TestBadOptionsNameTheirFlag(t *testing.T) {
	for message, spoil := range map[string]func(*Pusher){
		"--kubeconfig":       func(p *Pusher) { p.Kubeconfig = "" },
		"give one of":        func(p *Pusher) { p.SourceURL = "https://component.test" },
		"--source-url must":  func(p *Pusher) { p.SourcePath, p.SourceURL = "", "component.test:9099" },
		"--source-path must": func(p *Pusher) { p.SourcePath = "metrics" },
		"--destination-path": func(p *Pusher) { p.DestinationPath = "/api/v1" },
		"--instance":         func(p *Pusher) { p.Instance = ".." },
		"--frequency":        func(p *Pusher) { p.Frequency = 0 },
	} {
		pusher := Pusher{Kubeconfig: "kubeconfig", SourcePath: "/metrics", DestinationPath: job, Instance: "a", Frequency: time.Second}
		spoil(&pusher)
		assert.ErrorContains(t, pusher.Run(t.Context(), slog.New(slog.DiscardHandler)), message)
	}
}
