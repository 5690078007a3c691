package testenv

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Tap stands before an API server, where it records calls and can make them fail.
type Tap struct {
	// Config and the file Kubeconfig lead through the tap.
	Config     *rest.Config
	Kubeconfig string

	mutex     sync.Mutex
	calls     []*http.Request
	intercept Meddler
}

// Meddler answers a call itself, or has server do so.
type Meddler func(w http.ResponseWriter, r *http.Request, server http.Handler)

// NewTap forwards calls with the credentials of config.
func NewTap(t testing.TB, config *rest.Config) *Tap {
	t.Helper()
	target, err := url.Parse(config.Host)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(config)
	require.NoError(t, err)

	tap := &Tap{Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tap.mutex.Lock()
		tap.calls = append(tap.calls, &http.Request{Method: r.Method, URL: r.URL})
		intercept := tap.intercept
		tap.mutex.Unlock()
		if intercept == nil {
			proxy.ServeHTTP(w, r)
		} else {
			intercept(w, r, proxy)
		}
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, proxy.ErrorLog
	server.StartTLS()
	t.Cleanup(server.Close)

	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	tap.Config = &rest.Config{Host: server.URL, CAData: ca}
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "tap",
		Contexts:       map[string]*clientcmdapi.Context{"tap": {Cluster: "tap", AuthInfo: "tap"}},
		Clusters:       map[string]*clientcmdapi.Cluster{"tap": {Server: server.URL, CertificateAuthorityData: ca}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"tap": {}},
	}, tap.Kubeconfig))
	return tap
}

// Intercept sets what happens to calls from now on. Nil forwards them all.
func (t *Tap) Intercept(intercept Meddler) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.intercept = intercept
}

// Calls runs action, and returns the calls made meanwhile and the writes among them, each as "METHOD path".
func (t *Tap) Calls(action func()) (all, writes []string) {
	t.mutex.Lock()
	t.calls = nil
	t.mutex.Unlock()
	action()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, call := range t.calls {
		if all = append(all, call.Method+" "+call.URL.Path); IsWrite(call) {
			writes = append(writes, call.Method+" "+call.URL.Path)
		}
	}
	return all, writes
}

// IsWrite reports whether a call to an API server can store something.
func IsWrite(r *http.Request) bool { return r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") }
