//go:build e2e && rig

package e2e

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"

	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

const (
	probeImage    = "rig.test/probe:1"
	workerNetwork = "10.201.0."
)

func runProbePod(t *testing.T, admin *Access) {
	admin.Kubectl(t, nil, "run", "probe", "--image", probeImage, "--command", "--",
		"sh", "-c", "echo started; echo forwarded >/tmp/index.html; exec httpd -f -p 8080 -h /tmp")
	admin.Kubectl(t, nil, "wait", "pod/probe", "--for=condition=Ready", "--timeout="+Patience.String())
}

// eachAPIServer reaches every replica at its own address.
func eachAPIServer(t *testing.T, c *Cluster, admin *Access) (replicas []kubernetes.Interface) {
	for _, pod := range c.Pods(t) {
		if pod.Labels[layout.AppLabel] == layout.APIServer {
			config := rest.CopyConfig(admin.Config)
			config.Host, config.ServerName = "https://"+net.JoinHostPort(pod.Status.PodIP, "6443"), "kubernetes"
			replicas = append(replicas, kubernetes.NewForConfigOrDie(config))
		}
	}
	require.Len(t, replicas, 3)
	return replicas
}

// useProbePod goes through konnectivity, since nothing in the rig's management cluster can reach a worker.
func useProbePod(t *testing.T, c *Cluster, admin *Access) {
	for _, replica := range eachAPIServer(t, c, admin) {
		Eventually(t, "every API server reads logs", func(check *assert.CollectT) {
			logs, err := replica.CoreV1().Pods(metav1.NamespaceDefault).GetLogs("probe", &corev1.PodLogOptions{}).DoRaw(t.Context())
			require.NoError(check, err)
			assert.Equal(check, "started\n", string(logs))
		})
	}
	assert.Contains(t, admin.Kubectl(t, nil, "logs", "probe"), "started")
	Eventually(t, "the pod resolves and reaches kubernetes.default", func(check *assert.CollectT) {
		output, err := testenv.Kubectl(t, admin.Kubeconfig, nil, "exec", "probe", "--", "curl", "--silent", "--show-error", "--max-time", "5",
			"--cacert", "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt", "https://kubernetes.default/version")
		require.NoError(check, err, output)
		assert.Contains(check, output, "gitVersion")
	})

	address := admin.Forward(t, metav1.NamespaceDefault, "probe", "8080")
	assert.Equal(t, "forwarded\n", string((&Service{URL: "http://" + address}).Call(t, http.MethodGet, "/", nil)))
}

// dialThroughTheGuest serves a webhook and an aggregated API on the management
// node, which both networks reach, and looks at where the calls come from.
func dialThroughTheGuest(t *testing.T, c *Cluster, admin *Access) {
	server, ca := echoCaller(t, NodeHost(t), "echo.default.svc")
	port := int32(server.Listener.Addr().(*net.TCPAddr).Port)
	hook := func(name string, client admissionregistrationv1.WebhookClientConfig) admissionregistrationv1.ValidatingWebhook {
		client.CABundle = ca
		return admissionregistrationv1.ValidatingWebhook{
			Name: name + ".test.example", ClientConfig: client,
			AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionregistrationv1.SideEffectClassNone),
			ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"hook": name}},
			Rules: []admissionregistrationv1.RuleWithOperations{{
				Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create},
				APIGroups:  []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"},
			}},
		}
	}
	set, err := manifest.NewSet(
		&corev1.Service{ObjectMeta: manifest.Meta("default", "echo"), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 443}}}},
		&discoveryv1.EndpointSlice{
			Namespace: "default", Name: "echo", Labels: map[string]string{discoveryv1.LabelServiceName: "echo"},
			AddressType: discoveryv1.AddressTypeIPv4,
			Endpoints:   []discoveryv1.Endpoint{{Addresses: []string{NodeHost(t)}}},
			Ports:       []discoveryv1.EndpointPort{{Name: new(""), Port: &port}},
		},
		&admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: manifest.Meta("", "echo"), Webhooks: []admissionregistrationv1.ValidatingWebhook{
			hook("url", admissionregistrationv1.WebhookClientConfig{URL: &server.URL}),
			hook("service", admissionregistrationv1.WebhookClientConfig{Service: &admissionregistrationv1.ServiceReference{Namespace: "default", Name: "echo"}}),
		}})
	require.NoError(t, err)
	objects, err := set.AppendYAML(nil)
	require.NoError(t, err)
	objects = fmt.Appendf(objects, "---\n%s", `{"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": "v1.echo.example"},
		"spec": {"group": "echo.example", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1, "insecureSkipTLSVerify": true,
		"service": {"namespace": "default", "name": "echo"}}}`)
	admin.Kubectl(t, objects, "apply", "-f", "-")
	defer admin.Kubectl(t, objects, "delete", "-f", "-")

	for _, replica := range eachAPIServer(t, c, admin) {
		Eventually(t, "calls come from the worker", func(check *assert.CollectT) {
			for _, name := range []string{"url", "service"} {
				hooked := &corev1.ConfigMap{Name: "hooked", Labels: map[string]string{"hook": name}}
				_, err := replica.CoreV1().ConfigMaps("default").Create(t.Context(), hooked, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
				require.ErrorContains(check, err, "called from "+workerNetwork)
			}
			answer, err := replica.CoreV1().RESTClient().Get().AbsPath("/apis/echo.example/v1/things").DoRaw(t.Context())
			require.NoError(check, err)
			assert.Contains(check, string(answer), "called from "+workerNetwork)
		})
	}
}

// echoCaller denies every review, with the caller's address as the reason.
func echoCaller(t *testing.T, hosts ...string) (server *httptest.Server, ca []byte) {
	server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		review := admissionv1.AdmissionReview{Request: &admissionv1.AdmissionRequest{}}
		if r.Method == http.MethodPost {
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&review))
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Result: &metav1.Status{Message: "called from " + r.RemoteAddr}}
		w.Header().Set("Content-Type", "application/json")
		assert.NoError(t, json.NewEncoder(w).Encode(review))
	}))
	require.NoError(t, server.Listener.Close())
	var err error
	server.Listener, err = new(net.ListenConfig).Listen(t.Context(), "tcp", net.JoinHostPort(hosts[0], "0"))
	require.NoError(t, err)
	ca, key, err := cert.GenerateSelfSignedCertKey(hosts[0], nil, hosts[1:])
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(ca, key)
	require.NoError(t, err)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, ca
}
