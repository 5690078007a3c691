// Package testenv gives tests real parts: an API server, kubectl and the planewright binary.
//
// A package that uses it needs
//
//	func TestMain(m *testing.M) { testenv.Main(m) }
package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Server is a real kube-apiserver with RBAC, and its etcd. No controller runs:
// a namespace is never finalized, and a Deployment gets no pods.
type Server struct {
	// Config, Client and the file Kubeconfig are an administrator's, without client-side throttling.
	Config     *rest.Config
	Client     kubernetes.Interface
	Kubeconfig string

	environment *envtest.Environment
}

var (
	// scratch is set by Main, which removes it.
	scratch string

	management = sync.OnceValues(startShared)
	guest      = sync.OnceValues(startShared)

	sharedMutex sync.Mutex
	shared      []*Server
)

// Main runs a package's tests, then stops the servers and removes the files that they shared.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "planewright-test-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	for _, server := range shared {
		if err := server.environment.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, "stop the API server:", err)
		}
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// Management returns the API server that all tests of the package share, starting it on first use.
func Management(t testing.TB) *Server { return once(t, management) }

// Guest returns a second shared API server.
func Guest(t testing.TB) *Server { return once(t, guest) }

// Start starts an API server for one test. Flags are name and value, in turn, and replace the defaults.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	server, err := start(t.TempDir(), flags)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.environment.Stop()) })
	return server
}

func once[T any](t testing.TB, get func() (T, error)) T {
	t.Helper()
	require.NotEmpty(t, scratch, "this package needs: func TestMain(m *testing.M) { testenv.Main(m) }")
	value, err := get()
	require.NoError(t, err)
	return value
}

func startShared() (*Server, error) {
	dir, err := os.MkdirTemp(scratch, "server-")
	if err != nil {
		return nil, err
	}
	server, err := start(dir, nil)
	if err != nil {
		return nil, err
	}
	sharedMutex.Lock()
	defer sharedMutex.Unlock()
	shared = append(shared, server)
	return server, nil
}

func start(dir string, flags []string) (*Server, error) {
	for _, program := range []string{"kube-apiserver", "etcd"} {
		if _, err := os.Stat(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), program)); err != nil {
			return nil, fmt.Errorf("KUBEBUILDER_ASSETS must name a directory with kube-apiserver and etcd; `make test` sets it: %w", err)
		}
	}
	// Without a logger, envtest prints a stack trace into any run of over 30 seconds.
	log.SetLogger(klog.Background())
	environment := &envtest.Environment{
		// USE_EXISTING_CLUSTER in the environment must not point these tests at someone's cluster.
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	arguments := environment.ControlPlane.GetAPIServer().Configure()
	// The default /24 runs out when a test creates hundreds of Services.
	arguments.Set("service-cluster-ip-range", "10.0.0.0/16")
	// Open watches would otherwise delay every stop.
	arguments.Set("shutdown-watch-termination-grace-period", "1s")
	for i := 0; i+1 < len(flags); i += 2 {
		arguments.Set(flags[i], flags[i+1])
	}
	config, err := environment.Start()
	if err != nil {
		return nil, fmt.Errorf("start the API server: %w", err)
	}
	config.QPS = -1
	server := &Server{Config: config, Kubeconfig: filepath.Join(dir, "kubeconfig"), environment: environment}
	if server.Client, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	return server, os.WriteFile(server.Kubeconfig, environment.KubeConfig, 0o600)
}

// User returns the configuration and the kubeconfig file of a user who has only what RBAC grants.
// A service account is the user system:serviceaccount:NAMESPACE:NAME.
func (s *Server) User(t testing.TB, name string, groups ...string) (*rest.Config, string) {
	t.Helper()
	user, err := s.environment.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1})
	require.NoError(t, err)
	text, err := user.KubeConfig()
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	return user.Config(), path
}
