//go:build e2e && rig

package e2e

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
)

func inRig(t *testing.T, args ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	output, err := exec.CommandContext(ctx, variable(t, "RIG", "the rig's script"), args...).CombinedOutput()
	return string(output), err
}

func requireInRig(t *testing.T, args ...string) {
	t.Helper()
	output, err := inRig(t, args...)
	require.NoError(t, err, output)
}

// addWorker starts a blank machine, and quiets it when the test ends.
func addWorker(t *testing.T) string {
	t.Helper()
	name := "worker-" + rand.String(4)
	requireInRig(t, "load-image", probeImage, "busybox", "curl")
	requireInRig(t, "worker", name)
	t.Cleanup(func() { requireInRig(t, "on", name, "kubeadm", "reset", "--force") })
	return name
}

func join(t *testing.T, c *Cluster, admin *Access, node string) {
	route := "/credentials/" + c.ID + "/join-token"
	expired := callForJSON[api.JoinToken](t, c, http.MethodPost, route, `{"ttl": "1s"}`)
	revoked := callForJSON[api.JoinToken](t, c, http.MethodPost, route, "")
	c.Service.Call(t, http.MethodDelete, route+"/"+revoked.ID, nil)
	for _, token := range []api.JoinToken{expired, revoked} {
		Eventually(t, "the controller manager has withdrawn the token's signature", func(check *assert.CollectT) {
			info, err := admin.Client.CoreV1().ConfigMaps(metav1.NamespacePublic).Get(t.Context(), "cluster-info", metav1.GetOptions{})
			require.NoError(check, err)
			assert.True(check, time.Now().After(expired.Expires))
			assert.NotContains(check, info.Data, "jws-kubeconfig-"+token.ID)
		})
		output, err := inRig(t, "on", node, "kubeadm", "join", "--config", impatientJoin(t, token))
		require.Error(t, err, output)
		assert.Contains(t, output, "could not find a JWS signature")
	}

	token := callForJSON[api.JoinToken](t, c, http.MethodPost, route, "")
	joinWith(t, admin, node, token)

	requireInRig(t, "on", node, "kubeadm", "upgrade", "node")
	byHand, err := exec.CommandContext(t.Context(), "kubeadm", "token", "create", "--print-join-command", "--kubeconfig", admin.Kubeconfig).Output()
	require.NoError(t, err)
	assert.Subset(t, strings.Fields(string(byHand)), []string{"join", token.Endpoint, token.CACertHash})

	// The controller manager approves a renewal after asking just this.
	review, err := admin.Client.AuthorizationV1().SubjectAccessReviews().Create(t.Context(), &authorizationv1.SubjectAccessReview{
		Spec: authorizationv1.SubjectAccessReviewSpec{
			User: "system:node:" + node, Groups: []string{"system:nodes"},
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb: "create", Group: "certificates.k8s.io", Resource: "certificatesigningrequests", Subresource: "selfnodeclient",
			},
		},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	assert.True(t, review.Status.Allowed, "the kubelet may renew its certificate")
}

func joinWith(t *testing.T, admin *Access, node string, token api.JoinToken) {
	t.Helper()
	requireInRig(t, slices.Concat([]string{"on", node}, strings.Fields(token.Command))...)
	// kubeadm returns once the kubelet has its certificate, which can be before the Node exists.
	for _, state := range []string{"create", "condition=Ready"} {
		admin.Kubectl(t, nil, "wait", "node/"+node, "--for="+state, "--timeout="+Patience.String())
	}
}

// impatientJoin writes the join command as a file, the only form that can shorten its five minutes of trying.
func impatientJoin(t *testing.T, token api.JoinToken) string {
	t.Helper()
	config, err := manifest.Marshal(map[string]any{
		"apiVersion": "kubeadm.k8s.io/v1beta4", "kind": "JoinConfiguration",
		"timeouts": map[string]string{"discovery": "3s"},
		"discovery": map[string]any{"bootstrapToken": map[string]any{
			"apiServerEndpoint": token.Endpoint, "token": token.Token, "caCertHashes": []string{token.CACertHash},
		}},
	})
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "join.yaml")
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	return path
}
