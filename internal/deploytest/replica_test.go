//go:build conformance

package deploytest

import (
	"bytes"
	"crypto/tls"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

// replica is the two containers of the installed Deployment, run as processes
// under its service account. Only addresses and credentials are replaced.
type replica struct {
	service *testenv.Process
	address string
	client  *http.Client
}

func startReplica(t *testing.T, server *testenv.Server, name string, gateway testenv.Gateway) *replica {
	t.Helper()
	deployment, err := server.Client.AppsV1().Deployments("planewright").Get(t.Context(), "planewright", metav1.GetOptions{})
	require.NoError(t, err)
	containers := deployment.Spec.Template.Spec.Containers
	_, kubeconfig := server.User(t, serviceUser)
	upstream, address := testenv.FreeAddress(t), testenv.FreeAddress(t)
	local := strings.NewReplacer(
		"$(IMAGE)", render.DefaultImage, "$(NAMESPACE)", "planewright", "--in-cluster", "--kubeconfig="+kubeconfig,
		"127.0.0.1:8080", upstream, "=:8081", "="+testenv.FreeAddress(t), "=:8443", "="+address, "=8444", "=0",
		"pushgateway:9091", gateway.Address)
	run := func(program string, shipped []string, listens string, more ...string) *testenv.Process {
		args := slices.Clone(shipped)
		for i := range args {
			args[i] = local.Replace(args[i])
		}
		process := testenv.Run(t, program, append(args, more...)...)
		process.WaitListening(t, listens)
		return process
	}

	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	require.NoError(t, err)
	pair := filepath.Join(t.TempDir(), "pair.pem")
	require.NoError(t, os.WriteFile(pair, slices.Concat(certificate, key), 0o600))
	roots, err := cert.NewPoolFromBytes(certificate)
	require.NoError(t, err)

	service := run(testenv.Binary(t), containers[0].Args, upstream, "--push-instance="+name, "--push-interval=1s", "--shutdown-delay=0")
	run(testenv.Program(t, "kube-rbac-proxy"), containers[1].Args, address,
		"--kubeconfig="+kubeconfig, "--tls-cert-file="+pair, "--tls-private-key-file="+pair)
	return &replica{service: service, address: address, client: &http.Client{
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}},
	}}
}

// call sends "METHOD PATH" as it is spelt, and follows redirects. Headers are name and value, in turn.
func (r *replica) call(t *testing.T, token, route string, body []byte, headers ...string) (status int, answer string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, "https://"+r.address+path, bytes.NewReader(body))
	require.NoError(t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	response, err := r.client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

// succeed makes each call in turn, with id in the place of ID.
func (r *replica) succeed(t *testing.T, token, id string, body []byte, routes ...string) {
	t.Helper()
	for _, route := range routes {
		status, answer := r.call(t, token, strings.ReplaceAll(route, "ID", id), body)
		require.Less(t, status, http.StatusMultipleChoices, "%s: %s", route, answer)
	}
}

// tokenFor returns the token of a new service account with those of the shipped roles.
func tokenFor(t *testing.T, server *testenv.Server, roles ...string) string {
	t.Helper()
	namespace := server.Namespace(t)
	accounts := server.Client.CoreV1().ServiceAccounts(namespace)
	_, err := accounts.Create(t.Context(), rbac.ServiceAccount(namespace, "caller"), metav1.CreateOptions{})
	require.NoError(t, err)
	for _, role := range roles {
		binding := rbac.ClusterRoleBinding(namespace+"-"+role, "planewright-"+role, rbac.Account(namespace, "caller"))
		_, err = server.Client.RbacV1().ClusterRoleBindings().Create(t.Context(), binding, metav1.CreateOptions{})
		require.NoError(t, err)
	}
	token, err := accounts.CreateToken(t.Context(), "caller", &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	require.NoError(t, err)
	return token.Status.Token
}
