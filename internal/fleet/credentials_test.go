package fleet_test

import (
	"crypto/tls"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/testenv"
)

func TestKubeconfigIsNamedAndShortLived(t *testing.T) {
	c := newTenant(t)
	c.put()
	issued, err := c.Kubeconfig(t.Context(), c.id, "system:admin", api.KubeconfigRequest{})
	require.NoError(t, err)
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(issued.Kubeconfig))
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(config.CertData, config.KeyData)
	require.NoError(t, err)
	assert.Equal(t, "https://127.0.0.1:1", config.Host)
	assert.Equal(t, "planewright:user:system:admin", pair.Leaf.Subject.CommonName)
	assert.Equal(t, []string{layout.AdminGroup}, pair.Leaf.Subject.Organization)
	assert.Equal(t, issued.Expires, pair.Leaf.NotAfter)
	assert.WithinDuration(t, time.Now().Add(time.Hour), issued.Expires, time.Minute)

	_, err = c.Kubeconfig(t.Context(), c.id, "", api.KubeconfigRequest{User: "a\nb", Role: "root", TTL: api.Duration(25 * time.Hour)})
	var faults api.Faults
	require.ErrorAs(t, err, &faults)
	assert.Len(t, faults, 3)
}

// runGuest applies the cluster, with a second real API server at its endpoint.
func (c *tenant) runGuest(guest *testenv.Server) {
	address, err := url.Parse(guest.Config.Host)
	require.NoError(c, err)
	port, err := strconv.ParseInt(address.Port(), 10, 32)
	require.NoError(c, err)
	c.spec.Endpoint.Port = int32(port)
	c.put()
	c.settle()
	secret := get[corev1.Secret](c, c.render().Keeper.GuestKubeconfig)
	file, err := clientcmd.LoadFromFile(guest.Kubeconfig)
	require.NoError(c, err)
	secret.Data[layout.KubeconfigKey], err = clientcmd.Write(*file)
	require.NoError(c, err)
	save(c, secret)
}

func TestWorkers(t *testing.T) {
	c := newTenant(t)
	guest := testenv.Start(t, "enable-bootstrap-token-auth", "true")
	c.runGuest(guest)

	t.Run("a join token works until it expires or is revoked", func(t *testing.T) {
		c := c.in(t)
		issue := func(ttl time.Duration) *api.JoinToken {
			token, err := c.JoinToken(t.Context(), c.id, "ann", api.JoinTokenRequest{TTL: api.Duration(ttl)})
			require.NoError(t, err)
			return token
		}
		awaitAccepted := func(token *api.JoinToken, want bool) {
			config := rest.AnonymousClientConfig(guest.Config)
			config.BearerToken = token.Token
			require.Eventually(t, func() bool {
				err := kubernetes.NewForConfigOrDie(config).RESTClient().Get().AbsPath("/api").Do(t.Context()).Error()
				return (err == nil) == want
			}, time.Minute, 100*time.Millisecond)
		}
		lasting, brief := issue(0), issue(3*time.Second)
		assert.Regexp(t, `^kubeadm join 127\.0\.0\.1:\d+ --token [a-z0-9]{6}\.[a-z0-9]{16} --discovery-token-ca-cert-hash sha256:[0-9a-f]{64}$`, lasting.Command)
		awaitAccepted(lasting, true)
		require.NoError(t, c.RevokeJoinToken(t.Context(), c.id, lasting.ID))
		c.fails(fleet.NotFound, c.RevokeJoinToken(t.Context(), c.id, lasting.ID))
		err := c.RevokeJoinToken(t.Context(), c.id, lasting.Token)
		require.ErrorContains(t, err, "six characters")
		assert.NotContains(t, err.Error(), lasting.Token)
		awaitAccepted(lasting, false)
		time.Sleep(time.Until(brief.Expires))
		awaitAccepted(brief, false)
	})

	t.Run("the pods' range may leave no worker outside", func(t *testing.T) {
		c := c.in(t)
		nodes := guest.Client.CoreV1().Nodes()
		_, err := nodes.Create(t.Context(), &corev1.Node{
			Name: "ranged", Spec: corev1.NodeSpec{PodCIDRs: []string{"10.244.200.0/24"}},
		}, metav1.CreateOptions{})
		require.NoError(t, err)
		assert.Contains(t, c.refused(pods("10.244.0.0/17")), "network.podCIDRs: must hold the range of every worker; first remove 1 of the workers: ranged (10.244.200.0/24)")
		c.plan(pods("10.244.128.0/17"))
		c.plan(pods("10.240.0.0/12"))
		require.NoError(t, nodes.Delete(t.Context(), "ranged", metav1.DeleteOptions{}))
		c.plan(pods("10.32.0.0/16"))
	})

	t.Run("an upgrade may leave no kubelet behind", func(t *testing.T) {
		c := c.in(t)
		nodes := guest.Client.CoreV1().Nodes()
		for name, kubelet := range map[string]string{"old": "v1.29.9+k3s1", "recent": "v1.30.0"} {
			_, err := nodes.Create(t.Context(), &corev1.Node{
				Name: name, Status: corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: kubelet}},
			}, metav1.CreateOptions{})
			require.NoError(t, err)
		}
		assert.Contains(t, c.refused(version("v1.33.0")), "1 of the workers: old (1.29)")
		c.put(version("v1.32.5"), func(spec *api.Cluster) { spec.Hibernated = true })
		assert.Contains(t, c.refused(version("v1.33.0")), "cannot be checked")
		c.runGuest(guest)
		require.NoError(t, nodes.Delete(t.Context(), "old", metav1.DeleteOptions{}))
		c.put(version("v1.33.0"))
	})
}

func TestAGuestThatCannotBeReached(t *testing.T) {
	c := newTenant(t)
	_, port, _ := strings.Cut(testenv.FreeAddress(t), ":")
	closed, err := strconv.ParseInt(port, 10, 32)
	require.NoError(t, err)
	c.spec.Endpoint.Port = int32(closed)
	c.put()
	c.settle()
	_, err = c.JoinToken(t.Context(), c.id, "", api.JoinTokenRequest{})
	c.fails(fleet.Unavailable, err)
	_, err = c.Apply(t.Context(), c.render(version("v1.33.0")), fleet.Call{})
	assert.Contains(t, c.fails(fleet.Unavailable, err), "check the workers")
}
