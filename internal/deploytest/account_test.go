package deploytest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/testenv"
)

const (
	enforce    = "pod-security.kubernetes.io/enforce"
	outOfRange = "writes only in namespaces"
	relaxed    = "relaxes none"
)

// account acts as the service.
type account struct {
	t *testing.T
	kubernetes.Interface
}

func serviceAccount(t *testing.T, server *testenv.Server) account {
	config, _ := server.User(t, serviceUser)
	return account{t, kubernetes.NewForConfigOrDie(config)}
}

func (a account) createNamespace(name string, labels map[string]string, dryRun ...string) error {
	namespace := &corev1.Namespace{Name: name, Labels: labels}
	_, err := a.CoreV1().Namespaces().Create(a.t.Context(), namespace, metav1.CreateOptions{DryRun: dryRun})
	return err
}

func (a account) label(namespace, labels string) error {
	patch := []byte(`{"metadata": {"labels": ` + labels + `}}`)
	_, err := a.CoreV1().Namespaces().Patch(a.t.Context(), namespace, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

func (a account) bind(namespace, clusterRole string, subject rbacv1.Subject) error {
	binding := rbac.RoleBinding(namespace, "", clusterRole, subject)
	binding.GenerateName, binding.RoleRef.Kind = "test-", "ClusterRole"
	_, err := a.RbacV1().RoleBindings(namespace).Create(a.t.Context(), binding, metav1.CreateOptions{})
	return err
}

func (a account) bindItself(namespace string) error {
	return a.bind(namespace, "planewright-namespace", rbac.Account("planewright", "planewright-service"))
}

func (a account) listSecrets(namespace string) error {
	_, err := a.CoreV1().Secrets(namespace).List(a.t.Context(), metav1.ListOptions{})
	return err
}

func (a account) writeSecret(namespace string) error {
	secret := &corev1.Secret{GenerateName: "test-"}
	_, err := a.CoreV1().Secrets(namespace).Create(a.t.Context(), secret, metav1.CreateOptions{})
	return err
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, time.Minute, 50*time.Millisecond)
}

func awaitAdmission(t *testing.T, server *testenv.Server) {
	service := serviceAccount(t, server)
	eventually(t, func(c *assert.CollectT) {
		assert.ErrorContains(c, service.createNamespace("elsewhere", nil, metav1.DryRunAll), outOfRange)
	})
}

func TestTheServiceIsConfinedToItsNamespaces(t *testing.T) {
	server := installed(t)
	service := serviceAccount(t, server)
	kubectl(t, server, "", "create", "namespace", "master-foreign")
	for _, namespace := range []string{"kube-system", "planewright", "master-foreign"} {
		assert.True(t, apierrors.IsForbidden(service.listSecrets(namespace)), namespace)
		assert.True(t, apierrors.IsForbidden(service.writeSecret(namespace)), namespace)
		assert.ErrorContains(t, service.bindItself(namespace), outOfRange)
		assert.ErrorContains(t, service.label(namespace, `{"planewright.io/cluster": "foreign"}`), outOfRange)
	}
	assert.True(t, apierrors.IsForbidden(service.listSecrets(metav1.NamespaceAll)))
	assert.ErrorContains(t, service.CoreV1().Namespaces().Delete(t.Context(), "master-foreign", metav1.DeleteOptions{}), outOfRange)
	for _, name := range []string{"mine", "master-other"} {
		assert.ErrorContains(t, service.createNamespace(name, map[string]string{layout.ClusterLabel: "mine", enforce: "restricted"}), outOfRange)
	}
}

func TestTheServiceWorksInANamespaceUntilItsLabelIsTakenAway(t *testing.T) {
	server := installed(t)
	service := serviceAccount(t, server)
	require.NoError(t, service.createNamespace("master-own", map[string]string{layout.ClusterLabel: "own", enforce: "restricted"}))
	assert.True(t, apierrors.IsForbidden(service.listSecrets("master-own")), "not before it is bound")
	require.NoError(t, service.bindItself("master-own"))
	eventually(t, func(c *assert.CollectT) { assert.NoError(c, service.writeSecret("master-own")) })

	assert.True(t, apierrors.IsForbidden(service.bind("master-own", "cluster-admin", rbac.Account("master-own", "keeper"))))
	for _, outsider := range []rbacv1.Subject{rbac.User("someone"), rbac.Group("system:authenticated"), rbac.Account("default", "default")} {
		assert.ErrorContains(t, service.bind("master-own", "planewright-namespace", outsider), "grants rights only")
	}

	kubectl(t, server, "", "label", "namespace", "master-own", layout.ClusterLabel+"-")
	eventually(t, func(c *assert.CollectT) { assert.ErrorContains(c, service.writeSecret("master-own"), outOfRange) })
}

func TestOnlyAnAdministratorCanGoWithoutPodSecurity(t *testing.T) {
	server := installed(t)
	service := serviceAccount(t, server)
	assert.ErrorContains(t, service.createNamespace("master-open", map[string]string{layout.ClusterLabel: "open"}), relaxed)

	kubectl(t, server, "", "create", "namespace", "master-open")
	kubectl(t, server, "", "label", "namespace", "master-open", layout.ClusterLabel+"=open")
	assert.NoError(t, service.label("master-open", `{"team": "a"}`))
	assert.NoError(t, service.label("master-open", `{"`+enforce+`": "restricted"}`))
	for _, labels := range []string{`{"` + enforce + `": null}`, `{"` + enforce + `": "baseline"}`, `{"` + enforce + `-version": "v1.0"}`} {
		assert.ErrorContains(t, service.label("master-open", labels), relaxed)
	}
}
