//go:build e2e && rig

package e2e

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/planewright/planewright/internal/testenv"
)

// installation is deploy/ in the management cluster.
type installation struct {
	*Access
	address string
}

func install(t *testing.T) *installation {
	in := &installation{Access: Management(t)}
	require.Empty(t, in.Kubectl(t, nil, "get", "namespace", "planewright", "--ignore-not-found"), "this test would remove the existing install")
	site := in.site(t, "")
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(in.Kubectl(t, nil, "-n", "planewright", "get", "pods,events"))
			t.Log(in.Kubectl(t, nil, "-n", "planewright", "logs", "-l", "app.kubernetes.io/name", "--all-containers", "--prefix", "--ignore-errors"))
		}
		in.Kubectl(t, nil, "delete", "--wait=false", "-k", site)
	})
	in.Kubectl(t, nil, "apply", "-k", site)
	in.awaitRollOut(t)
	in.address = net.JoinHostPort(in.Kubectl(t, nil, "-n", "planewright", "get", "service", "planewright", "-o", "jsonpath={.spec.clusterIP}"), "8443")
	return in
}

// site is an overlay that changes only Planewright's image, and adds the components.
func (in *installation) site(t *testing.T, components string) string {
	name, tag := Image(t), ""
	if at := strings.LastIndexByte(name, ':'); at > strings.LastIndexByte(name, '/') {
		name, tag = name[:at], name[at+1:]
	}
	return testenv.Overlay(t, fmt.Sprintf("resources: [DEPLOY]\ncomponents: [%s]\n"+
		"images: [{name: localhost/planewright, newName: %q, newTag: %q}]", components, name, tag))
}

// awaitRollOut also waits for the old pods to go.
func (in *installation) awaitRollOut(t *testing.T) {
	in.Kubectl(t, nil, "-n", "planewright", "rollout", "status", "deployment/planewright", "--timeout="+Patience.String())
	Eventually(t, "two pods are left", func(c *assert.CollectT) {
		pods, err := in.Client.CoreV1().Pods("planewright").List(t.Context(), metav1.ListOptions{})
		require.NoError(c, err)
		assert.Len(c, pods.Items, 2)
		time.Sleep(time.Second)
	})
}

// token is that of a new service account with a shipped role.
func (in *installation) token(t *testing.T, role string) string {
	in.Kubectl(t, nil, "-n", "planewright", "create", "serviceaccount", role)
	in.Kubectl(t, nil, "create", "clusterrolebinding", "e2e-"+role, "--clusterrole=planewright-"+role, "--serviceaccount=planewright:"+role)
	t.Cleanup(func() { in.Kubectl(t, nil, "delete", "clusterrolebinding", "e2e-"+role) })
	return strings.TrimSpace(in.Kubectl(t, nil, "-n", "planewright", "create", "token", role))
}

// curl sends "METHOD PATH". As shipped, the proxy's certificate cannot be verified.
func (in *installation) curl(t *testing.T, token, route string, body []byte) (status int, answer string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	command := exec.CommandContext(t.Context(), "curl", "--silent", "--show-error", "--insecure", "--path-as-is", "--retry", "5", "--retry-connrefused",
		"--write-out", "%{http_code}", "-X", method, "--data-binary", "@-", "https://"+in.address+path)
	if token != "" {
		command.Args = append(command.Args, "--oauth2-bearer", token)
	}
	command.Stdin, command.Stderr = bytes.NewReader(body), t.Output()
	output, err := command.Output()
	require.NoError(t, err)
	status, err = strconv.Atoi(string(output[len(output)-3:]))
	require.NoError(t, err)
	return status, string(output[:len(output)-3])
}

func TestInstall(t *testing.T) {
	in := install(t)
	renderer, operator := in.token(t, "render"), in.token(t, "operate")

	t.Run("curl creates a cluster that boots", func(t *testing.T) {
		cluster := NewCluster(t, nil, "installed")
		manifests := "/clusters/" + cluster.ID + "/manifests"
		status, answer := in.curl(t, operator, "PUT "+manifests+"?wait=5m", cluster.Body(t))
		require.Equal(t, http.StatusOK, status, answer)

		issuer := in.token(t, "credentials")
		status, answer = in.curl(t, issuer, "POST /credentials/"+cluster.ID+"/kubeconfig", nil)
		require.Less(t, status, 300, answer)
		kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
		require.NoError(t, os.WriteFile(kubeconfig, []byte(answer), 0o600))
		assert.Contains(t, Connect(t, kubeconfig).Kubectl(t, nil, "get", "namespaces"), "kube-system")
		status, answer = in.curl(t, issuer, "POST /credentials/"+cluster.ID+"/join-token", nil)
		assert.Less(t, status, 300, answer)

		status, _ = in.curl(t, "", "POST "+manifests, cluster.Body(t))
		assert.Equal(t, http.StatusUnauthorized, status)
		for _, route := range []string{"POST /plans/" + cluster.ID, "PUT " + manifests, "DELETE " + manifests, "POST /credentials/" + cluster.ID + "/kubeconfig"} {
			status, _ = in.curl(t, renderer, route, cluster.Body(t))
			assert.Equal(t, http.StatusForbidden, status, route)
		}
	})

	t.Run("the service is kept out of kube-system", func(t *testing.T) {
		const account = "planewright:planewright-service"
		for _, args := range [][]string{
			{"get", "secrets"},
			{"create", "configmap", "e2e", "--dry-run=server"},
			{"create", "rolebinding", "e2e", "--dry-run=server", "--clusterrole=planewright-namespace", "--serviceaccount=" + account},
		} {
			_, err := testenv.Kubectl(t, in.Kubeconfig, nil, append(args, "-n", "kube-system", "--as=system:serviceaccount:"+account)...)
			assert.ErrorContains(t, err, "forbidden")
		}
	})

	// The restart is the one that adding a certificate causes, so that it is tested too.
	t.Run("a rolling restart under load fails no render", func(t *testing.T) {
		host, _, _ := net.SplitHostPort(in.address)
		certificate, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
		require.NoError(t, err)
		in.Kubectl(t, nil, "-n", "planewright", "create", "secret", "generic", "planewright-tls",
			"--from-literal=tls.crt="+string(certificate), "--from-literal=tls.key="+string(key))

		stop := in.load(t, renderer)
		defer stop()
		in.Kubectl(t, nil, "apply", "-k", in.site(t, "DEPLOY/components/tls"))
		in.awaitRollOut(t)

		roots, err := cert.NewPoolFromBytes(certificate)
		require.NoError(t, err)
		connection, err := tls.Dial("tcp", in.address, &tls.Config{RootCAs: roots})
		require.NoError(t, err)
		require.NoError(t, connection.Close())
	})
}

// load renders until it is stopped, or for Patience. Half of its callers keep
// their connection, and half make one for each call. None retries.
func (in *installation) load(t *testing.T, token string) (stop func()) {
	spec, err := os.ReadFile(testenv.Root("examples", "minimal.yaml"))
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	var callers sync.WaitGroup
	var renders atomic.Int32
	for _, keeps := range []bool{true, true, false, false} {
		client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: keeps, DisableKeepAlives: !keeps,
		}}
		callers.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
				assert.NoError(t, renderOnce(client, fmt.Sprintf("https://%s/clusters/load%d/manifests", in.address, renders.Add(1)), token, spec))
			}
		})
	}
	return func() {
		cancel()
		callers.Wait()
		t.Logf("%d renders", renders.Load())
		assert.Greater(t, renders.Load(), int32(100))
	}
}

func renderOnce(client *http.Client, url, token string, spec []byte) error {
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(spec))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	return err
}
