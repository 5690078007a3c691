//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/testenv"
)

// Patience is how long any one wait may take, image pulls included.
const Patience = 5 * time.Minute

// Access is the ways to reach one API server.
type Access struct {
	Kubeconfig string
	Config     *rest.Config
	Client     kubernetes.Interface
}

// Connect reads a kubeconfig file.
func Connect(t testing.TB, kubeconfig string) *Access {
	t.Helper()
	config, err := kube.LoadConfig(kubeconfig)
	require.NoError(t, err)
	config.QPS = -1
	client, err := kubernetes.NewForConfig(config)
	require.NoError(t, err)
	return &Access{Kubeconfig: kubeconfig, Config: config, Client: client}
}

// Kubectl runs kubectl, which must succeed, and returns its output.
func (a *Access) Kubectl(t testing.TB, stdin []byte, args ...string) string {
	t.Helper()
	output, err := testenv.Kubectl(t, a.Kubeconfig, stdin, args...)
	require.NoError(t, err)
	return output
}

// Forward returns a loopback address that leads to a pod's port until the test ends.
func (a *Access) Forward(t testing.TB, namespace, pod, port string) string {
	t.Helper()
	address := testenv.FreeAddress(t)
	host, local, err := net.SplitHostPort(address)
	require.NoError(t, err)
	kubectl := testenv.Run(t, testenv.Program(t, "kubectl"), "--kubeconfig", a.Kubeconfig, "--namespace", namespace,
		"port-forward", "--address", host, pod, local+":"+port)
	// A trial connection would be forwarded, and kubectl ends if the pod resets one.
	Eventually(t, "kubectl forwards", func(check *assert.CollectT) { assert.Contains(check, kubectl.Output(), "Forwarding from") })
	return address
}

// Management reaches the management cluster.
func Management(t testing.TB) *Access {
	t.Helper()
	return Connect(t, variable(t, "KUBECONFIG", "an administrator's kubeconfig file"))
}

// Image is Planewright's image in the management cluster.
func Image(t testing.TB) string {
	t.Helper()
	return variable(t, "E2E_IMAGE", "a Planewright image that the cluster can run")
}

func variable(t testing.TB, name, meaning string) string {
	t.Helper()
	value := os.Getenv(name)
	require.NotEmpty(t, value, "%s must name %s", name, meaning)
	return value
}

// NodeHost is where the management cluster's node ports are reached.
func NodeHost(t testing.TB) string {
	t.Helper()
	if host := os.Getenv("E2E_NODE_HOST"); host != "" {
		return host
	}
	nodes, err := Management(t).Client.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	for _, node := range nodes.Items {
		for _, address := range node.Status.Addresses {
			if address.Type == corev1.NodeInternalIP {
				return address.Address
			}
		}
	}
	t.Fatal("no node has an internal address: set E2E_NODE_HOST")
	return ""
}

// promisedPorts are those that this process has handed out, which no Service may show yet.
var promisedPorts sync.Map

// NodePorts returns the first of two free node ports in a row. It starts at
// random, so that runs which share a cluster seldom choose alike.
func NodePorts(t testing.TB) int32 {
	t.Helper()
	var low, high int32
	_, err := fmt.Sscanf(cmp.Or(os.Getenv("E2E_NODE_PORTS"), "30000-32767"), "%d-%d", &low, &high)
	require.True(t, err == nil && low < high, "E2E_NODE_PORTS must be a range such as 30000-32767")
	services, err := Management(t).Client.CoreV1().Services("").List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	taken := map[int32]bool{}
	for _, service := range services.Items {
		for _, port := range service.Spec.Ports {
			taken[port.NodePort] = true
		}
	}
	for _, pair := range rand.Perm(int(high-low+1) / 2) {
		port := low + 2*int32(pair)
		if taken[port] || taken[port+1] {
			continue
		}
		if _, promised := promisedPorts.LoadOrStore(port, true); !promised {
			return port
		}
	}
	t.Fatal("E2E_NODE_PORTS has no two free ports left")
	return 0
}

// Eventually retries a check until all its assertions hold.
func Eventually(t testing.TB, what string, check func(c *assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, Patience, 250*time.Millisecond, what)
}
