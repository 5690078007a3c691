//go:build conformance

package pushmetrics_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/testenv"
)

// The rendered sidecar, with the rendered rights, pushes a real API server's
// metrics through its service proxy to a real Pushgateway.
func TestConformanceCase24ReplicasDeliverToARealPushgateway(t *testing.T) {
	gateway := testenv.Pushgateway(t)
	server := testenv.Start(t, "egress-selector-config-file", tunnelTo(t, gateway.Address))
	cluster := renderWith(t, "metrics: {push: true}")
	objects, err := gatewayObjects(t, cluster).AppendYAML(nil)
	require.NoError(t, err)
	_, err = server.Kubectl(t, objects, "apply", "--validate=strict", "-f", "-")
	require.NoError(t, err)
	runGatewayPod(t, server)

	_, kubeconfig := server.User(t, "planewright:metrics-pusher")
	sidecar := sidecars(cluster)["kube-apiserver"]
	replica := func(name string) *testenv.Process {
		overrides := []string{"--kubeconfig=" + kubeconfig, "--frequency=2s", "--instance=" + name}
		return testenv.Run(t, testenv.Binary(t), slices.Concat(sidecar.Command[1:], sidecar.Args, overrides)...)
	}
	stays, leaves := replica("stays"), replica("leaves")
	gateway.Await(t, "apiserver_request_total", "kube-apiserver", "leaves", "stays")

	require.NoError(t, leaves.Signal(syscall.SIGTERM))
	<-leaves.Exited()
	gateway.Await(t, "apiserver_request_total", "kube-apiserver", "stays")

	// The rest of the resident memory is the program's file, which all pods on a node share.
	assert.Less(t, testenv.Memory(t, stays.Pid, "RssAnon"), sidecar.Resources.Requests.Memory().Value())
	t.Logf("resident: %d KiB, of which private: %d KiB", testenv.Memory(t, stays.Pid, "VmRSS")>>10, testenv.Memory(t, stays.Pid, "RssAnon")>>10)

	for _, path := range []string{"/api/v1/secrets", "/api/v1/namespaces/planewright-metrics/services/push-gateway:http/proxy/metrics"} {
		_, err = testenv.Kubectl(t, kubeconfig, nil, "get", "--raw", path)
		assert.ErrorContains(t, err, "Forbidden")
	}
}

// runGatewayPod does what the guest's controllers and a kubelet would.
func runGatewayPod(t *testing.T, server *testenv.Server) {
	const namespace, name, podIP = pushmetrics.KubernetesNamespace, "push-gateway", "192.0.2.1"
	deployment, err := server.Client.AppsV1().Deployments(namespace).Get(t.Context(), name, metav1.GetOptions{})
	require.NoError(t, err)
	pods := server.Client.CoreV1().Pods(namespace)
	pod, err := pods.Create(t.Context(), &corev1.Pod{Name: name, Spec: deployment.Spec.Template.Spec}, metav1.CreateOptions{})
	require.NoError(t, err, "the pod passes restricted admission")
	pod.Status.PodIP, pod.Status.PodIPs = podIP, []corev1.PodIP{{IP: podIP}}
	_, err = pods.UpdateStatus(t.Context(), pod, metav1.UpdateOptions{})
	require.NoError(t, err)

	// The service proxy reads one or the other, by version.
	endpoints := fmt.Sprintf(`
{apiVersion: v1, kind: Endpoints, metadata: {name: %[1]s},
 subsets: [{ports: [{name: http, port: 9091}], addresses: [{ip: %[2]s, targetRef: %[3]s}]}]}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: %[1]s, labels: {kubernetes.io/service-name: %[1]s}},
 addressType: IPv4, ports: [{name: http, port: 9091}], endpoints: [{addresses: [%[2]s], targetRef: %[3]s}]}`,
		name, podIP, "{kind: Pod, namespace: "+namespace+", name: "+name+"}")
	_, err = server.Kubectl(t, []byte("---"+endpoints), "create", "-n", namespace, "-f", "-")
	require.NoError(t, err)
}

// tunnelTo takes konnectivity's place, and returns the API server's egress
// configuration. The service proxy refuses loopback as a pod's address, so the
// pod has a made-up one, which is never dialled: every tunnel ends at address.
func tunnelTo(t *testing.T, address string) string {
	// A test's own directory has too long a path for a socket.
	dir, err := os.MkdirTemp("", "tunnel")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	require.NoError(t, err)
	tunnel := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", address)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	})}
	go func() { _ = tunnel.Serve(listener) }()
	t.Cleanup(func() { _ = tunnel.Close() })

	config := filepath.Join(dir, "egress.yaml")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections: [{name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}}]
`, listener.Addr()), 0o600))
	return config
}
