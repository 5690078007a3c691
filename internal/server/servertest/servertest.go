// Package servertest runs the real service for tests, and holds every answer
// that they get to the OpenAPI document.
package servertest

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/server"
	"github.com/planewright/planewright/internal/testenv"
)

// Spec is the smallest one. Lines may be appended to it.
const Spec = "kubernetes: {version: v1.34.3}\nendpoint: {host: api.acme.example}\n"

// Config is what a test chooses; all of it is optional.
type Config struct {
	server.Options
	Process server.Process
	// Management gives the service a management cluster.
	Management *rest.Config
}

// Service is a server on loopback that runs until its test ends.
type Service struct {
	*server.Server
	Caller
	ProbeURL string
	// Stop begins the shutdown, and Wait returns once it is over.
	Stop func()
	Wait func() error

	auditLog string
}

// Start runs a service.
func Start(t testing.TB, config Config) *Service {
	t.Helper()
	if config.Renderer == nil {
		config.Renderer = new(render.Renderer)
	}
	if config.Management != nil {
		client, err := kube.New(config.Management)
		require.NoError(t, err)
		config.Fleet, err = fleet.New(fleet.Options{Client: client, Renderer: config.Renderer})
		require.NoError(t, err)
	}
	audit, err := os.Create(filepath.Join(t.TempDir(), "audit"))
	require.NoError(t, err)
	config.Audit, config.Log = slog.New(slog.NewJSONHandler(audit, nil)), slog.New(slog.NewTextHandler(t.Output(), nil))
	process := config.Process
	process.API, process.Probes, process.ShutdownTimeout = listen(t), listen(t), time.Minute

	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	service := &Service{
		Server: server.New(config.Options), auditLog: audit.Name(),
		URL: "http://" + process.API.Addr().String(), t: t, ProbeURL: "http://" + process.Probes.Addr().String(),
		Stop: stop, Wait: sync.OnceValue(func() error { return <-ended }),
	}
	go func() { ended <- service.Serve(ctx, process) }()
	t.Cleanup(func() {
		// Shutdown would wait five seconds for a connection that was dialled and never used.
		http.DefaultClient.CloseIdleConnections()
		stop()
		assert.NoError(t, service.Wait())
		assert.NoError(t, audit.Close())
	})
	return service
}

func listen(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return listener
}

// AuditLine returns the audit line of an answer, which is written just after it.
func (s *Service) AuditLine(answer Answer) (fields map[string]any) {
	s.t.Helper()
	id := []byte(`"requestID":"` + answer.Header.Get("X-Request-Id") + `"`)
	require.Eventually(s.t, func() bool {
		for line := range bytes.Lines([]byte(s.AuditLog())) {
			if bytes.Contains(line, id) {
				return json.Unmarshal(line, &fields) == nil
			}
		}
		return false
	}, 30*time.Second, 2*time.Millisecond)
	return fields
}

// AuditLog is every audit line so far.
func (s *Service) AuditLog() string {
	text, err := os.ReadFile(s.auditLog)
	assert.NoError(s.t, err)
	return string(text)
}

// Management is the tests' shared API server, with the default storage class that a PUT looks for.
func Management(t testing.TB) *rest.Config {
	t.Helper()
	management := testenv.Management(t)
	class := &storagev1.StorageClass{
		Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		Provisioner: "kubernetes.io/no-provisioner",
	}
	if _, err := management.Client.StorageV1().StorageClasses().Create(t.Context(), class, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		require.NoError(t, err)
	}
	return management.Config
}
