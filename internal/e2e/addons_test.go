//go:build e2e && rig

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/testenv"
)

// operator is an add-on's workload, with something that its account may do and something that it may not.
type operator struct{ addon, namespace, deployment, may, mayNot string }

var operators = []operator{
	{"cloud-credential-operator", "openshift-cloud-credential-operator", "cloud-credential-operator", "update credentialsrequests cloudcredential.openshift.io", "delete infrastructures config.openshift.io"},
	{"cluster-api-provider-aws", "capa-system", "capa-controller-manager", "create awsmachines infrastructure.cluster.x-k8s.io", "delete clusters cluster.x-k8s.io"},
	{"cluster-group-upgrades-operator", "openshift-cluster-group-upgrades", "cluster-group-upgrades-controller-manager-v2", "create leases coordination.k8s.io", "get secrets "},
	{"governance-policy-propagator", "open-cluster-management", "governance-policy-propagator", "create policies policy.open-cluster-management.io", "delete secrets "},
	{"argocd-operator", "argocd-operator", "argocd-operator-controller-manager", "update argocds argoproj.io", "delete nodes "},
}

func TestAddonsAreInstalledIntoABootedGuest(t *testing.T) {
	catalog := t.TempDir()
	addontest.Link(t, catalog, "argocd-operator", testenv.Shared(t, "samples/bundles/argocd-operator"))
	c := NewCluster(t, Serve(t, "--catalog", catalog), "addons")
	for _, o := range operators {
		c.Spec.Addons = append(c.Spec.Addons, api.Addon{Name: o.addon})
	}
	c.Spec.Addons[1].Values = map[string]api.SecretValue{"AWS_B64ENCODED_CREDENTIALS": {SecretRef: &api.SecretRef{Name: "aws", Key: "file"}}}
	admin := c.Boot(t)
	installed := func(t *testing.T) {
		c.WaitReady(t)
		Eventually(t, "no add-on waits", func(check *assert.CollectT) {
			// A pass that failed reports no waiting either.
			status := c.KeeperStatus(check)
			assert.Empty(check, status.Problem)
			assert.Empty(check, status.Waiting)
		})
	}

	t.Run("the built-in ones wait for other systems, and hold back nothing else", func(t *testing.T) {
		Eventually(t, "only they wait", func(check *assert.CollectT) {
			waiting := c.KeeperStatus(check).Waiting
			assert.Len(check, waiting, 4)
			assert.Contains(check, waiting[addon.BundleName("cluster-api-provider-aws")], "machines.cluster.x-k8s.io")
		})
		admin.Kubectl(t, nil, "get", "deployment", "argocd-operator-controller-manager", "--namespace=argocd-operator")
	})

	const credentials = "[default]\n"
	c.Management.Kubectl(t, nil, "create", "secret", "generic", "aws", "--namespace", c.Namespace, "--from-literal=file="+base64.StdEncoding.EncodeToString([]byte(credentials)))
	for _, crds := range []string{"cloud-credential-operator/later-crds", "cluster-api-provider-aws/external-crds", "governance-policy-propagator/external-crds"} {
		admin.Kubectl(t, nil, "apply", "--server-side", "-f", testenv.Shared(t, "samples/operators", crds))
	}
	installed(t)

	t.Run("each account has its rights and no more", func(t *testing.T) {
		for _, o := range operators {
			deployment, err := admin.Client.AppsV1().Deployments(o.namespace).Get(t.Context(), o.deployment, metav1.GetOptions{})
			require.NoError(t, err)
			user := "system:serviceaccount:" + o.namespace + ":" + deployment.Spec.Template.Spec.ServiceAccountName
			assert.True(t, isAllowed(t, admin, user, o.may), "%s may %s", user, o.may)
			assert.False(t, isAllowed(t, admin, user, o.mayNot), "%s may not %s", user, o.mayNot)
			assert.False(t, isAllowed(t, admin, "system:serviceaccount:"+o.namespace+":default", o.may))
			Eventually(t, "the guest admits a pod of "+o.addon, func(check *assert.CollectT) {
				pods, err := admin.Client.CoreV1().Pods(o.namespace).List(t.Context(), metav1.ListOptions{})
				require.NoError(check, err)
				assert.NotEmpty(check, pods.Items)
			})
		}
	})

	t.Run("webhooks trust the certificates that their pods mount", func(t *testing.T) {
		assert.Equal(t, credentials, string(decodedField(t, admin, "secret/capa-manager-bootstrap-credentials", "capa-system", ".data.credentials")))
		requireServes(t, admin, "capa-system", "capa-webhook-service-cert", "capa-webhook-service",
			decodedField(t, admin, "mutatingwebhookconfiguration/capa-mutating-webhook-configuration", "", ".webhooks[-1].clientConfig.caBundle"))
		requireServes(t, admin, "argocd-operator", "argocd-operator-controller-manager-service-cert", "argocd-operator-controller-manager-service",
			decodedField(t, admin, "crd/argocds.argoproj.io", "", ".spec.conversion.webhook.clientConfig.caBundle"))
	})

	t.Run("switching one off removes its workload and keeps its custom resources", func(t *testing.T) {
		off := operators[2]
		admin.Kubectl(t, []byte("{apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: mine}, spec: {}}"), "create", "-f", "-", "--namespace", off.namespace)
		c.Spec.Addons = append(c.Spec.Addons[:2], c.Spec.Addons[3:]...)
		c.Apply(t)
		installed(t)
		assert.Empty(t, admin.Kubectl(t, nil, "get", "deployments", "--output=name", "--namespace", off.namespace))
		assert.Equal(t, "true", admin.Kubectl(t, nil, "get", "clustergroupupgrade/mine", "--output=jsonpath={.spec.enable}", "--namespace", off.namespace))
		assert.Subset(t, c.KeeperStatus(t).Kept, []string{"CustomResourceDefinition clustergroupupgrades.ran.openshift.io", "Namespace " + off.namespace})
		assert.False(t, isAllowed(t, admin, "system:serviceaccount:"+off.namespace+":cluster-group-upgrades-controller-manager", off.may))
	})

	t.Run("upstream's whole file takes the built-in one's place", func(t *testing.T) {
		addontest.Link(t, catalog, "cluster-api-provider-aws/components.yaml", testenv.Shared(t, "samples/operators/cluster-api-provider-aws/infrastructure-components.yaml"))
		c.Service = Serve(t, "--catalog", catalog)
		c.Apply(t)
		installed(t)
		const crd = "crd/awsclusters.infrastructure.cluster.x-k8s.io"
		assert.Equal(t, "v1alpha3 v1alpha4 v1beta1", admin.Kubectl(t, nil, "get", crd, "--output=jsonpath={.spec.versions[*].name}"))
		assert.Equal(t, credentials, string(decodedField(t, admin, "secret/capa-manager-bootstrap-credentials", "capa-system", ".data.credentials")))
		requireServes(t, admin, "capa-system", "capa-webhook-service-cert", "capa-webhook-service", decodedField(t, admin, crd, "", ".spec.conversion.webhook.clientConfig.caBundle"))
	})
}

// isAllowed asks about "verb resource group" in a namespace that is no operator's own.
func isAllowed(t *testing.T, admin *Access, user, action string) bool {
	t.Helper()
	words := strings.Split(action, " ")
	review, err := admin.Client.AuthorizationV1().SubjectAccessReviews().Create(t.Context(), &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user, ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: metav1.NamespaceDefault, Verb: words[0], Resource: words[1], Group: words[2]},
	}}, metav1.CreateOptions{})
	require.NoError(t, err)
	return review.Status.Allowed
}

func decodedField(t *testing.T, admin *Access, object, namespace, path string) []byte {
	t.Helper()
	value, err := base64.StdEncoding.DecodeString(admin.Kubectl(t, nil, "get", object, "--namespace="+namespace, "--output=jsonpath={"+path+"}"))
	require.NoError(t, err)
	return value
}

func requireServes(t *testing.T, admin *Access, namespace, secret, service string, ca []byte) {
	t.Helper()
	mounted, err := admin.Client.CoreV1().Secrets(namespace).Get(t.Context(), secret, metav1.GetOptions{})
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(mounted.Data["tls.crt"], mounted.Data["tls.key"])
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(ca))
	_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: fmt.Sprintf("%s.%s.svc", service, namespace)})
	require.NoError(t, err)
}
