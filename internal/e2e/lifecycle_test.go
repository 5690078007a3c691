//go:build e2e

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/client"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

func TestApplyChangeRollBackDeleteResumePurge(t *testing.T) {
	c := NewCluster(t, Serve(t, "--kubeconfig", Management(t).Kubeconfig), "life")
	ctx, service, waiting := t.Context(), &client.Client{URL: c.Service.URL}, client.ApplyOptions{Wait: Patience}
	signIn := func(role api.Role) *Access {
		issued, err := service.Kubeconfig(ctx, c.ID, api.KubeconfigRequest{User: "ann", Role: role})
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), "kubeconfig")
		require.NoError(t, os.WriteFile(path, []byte(issued.Kubeconfig), 0o600))
		return Connect(t, path)
	}

	var ready []string
	start, streamed := time.Now(), waiting
	streamed.Progress = func(progress api.Progress) {
		if progress.Step != api.StepObject {
			t.Logf("%5.1fs %s", time.Since(start).Seconds(), progress.Message)
		}
		if progress.Step == api.StepReady {
			ready = append(ready, progress.Component)
		}
	}
	first, err := service.Apply(ctx, c.ID, client.SpecOf(c.Spec), streamed)
	require.NoError(t, err)
	assert.True(t, first.Status.Ready)
	assert.Equal(t, c.Spec.Kubernetes.Version, first.Status.RunningVersion)
	assert.True(t, first.Status.CertificateExpiry.After(time.Now()))
	assert.Subset(t, ready, []string{layout.Etcd, layout.APIServer, layout.Keeper})
	lives := c.Lives(t)
	for pod, life := range lives {
		assert.Zero(t, life.Restarts, pod)
	}

	admin := signIn(api.RoleAdmin)
	assert.Equal(t, "planewright:user:ann", admin.Kubectl(t, nil, "auth", "whoami", "--output=jsonpath={.status.userInfo.username}"))
	secret := &corev1.Secret{ObjectMeta: manifest.Meta("", "kept"), StringData: map[string]string{"value": precious}}
	_, err = signIn(api.RoleViewer).Client.CoreV1().Secrets("default").Create(ctx, secret, metav1.CreateOptions{})
	assert.True(t, apierrors.IsForbidden(err), "a viewer may not write: %v", err)
	secrets := admin.Client.CoreV1().Secrets("default")
	_, err = secrets.Create(ctx, secret, metav1.CreateOptions{})
	require.NoError(t, err)

	const scheduler = "kube-scheduler"
	justTheSchedulerRestarted := func(outcome *api.Outcome, hasFlag bool) {
		t.Helper()
		assert.Equal(t, []api.Restart{{Kind: "Deployment", Name: scheduler, Reasons: []string{"container kube-scheduler: args"}}}, outcome.Restarts)
		c.WaitReady(t)
		now := c.Lives(t)
		replaced := maps.Clone(now)
		maps.DeleteFunc(replaced, func(pod string, life Life) bool { return lives[pod] == life })
		require.Len(t, replaced, 1)
		for pod := range replaced {
			assert.True(t, strings.HasPrefix(pod, scheduler), pod)
			assert.Equal(t, hasFlag, strings.Contains(c.Management.Kubectl(t, nil, "get", "pod", pod, "--namespace", c.Namespace, "--output=json"), "--v=3"))
		}
		lives = now
	}
	changed := *c.Spec
	changed.Components = map[string]api.Component{scheduler: {ExtraArgs: []string{"--v=3"}}}
	plan, err := service.Plan(ctx, c.ID, client.SpecOf(&changed), client.PlanOptions{})
	require.NoError(t, err)
	_, err = service.Apply(ctx, c.ID, client.SpecOf(&changed), waiting.Unchanged(plan))
	require.NoError(t, err)
	justTheSchedulerRestarted(plan, true)
	rolledBack, err := service.Rollback(ctx, c.ID, first.Revision, waiting)
	require.NoError(t, err)
	justTheSchedulerRestarted(rolledBack, false)

	deleteAndWait := func() {
		_, err := service.Delete(ctx, c.ID, client.DeleteOptions{})
		require.NoError(t, err)
		start := time.Now()
		Eventually(t, "the pods have gone", func(check *assert.CollectT) { assert.Empty(check, c.Pods(check)) })
		t.Logf("the pods went in %.1fs", time.Since(start).Seconds())
	}
	deleteAndWait()
	_, err = service.Apply(ctx, c.ID, client.SpecOf(c.Spec), waiting)
	require.ErrorIs(t, err, api.ProblemRefused)
	waiting.Resume = true
	_, err = service.Apply(ctx, c.ID, client.SpecOf(c.Spec), waiting)
	require.NoError(t, err)
	kept, err := secrets.Get(ctx, secret.Name, metav1.GetOptions{})
	require.NoError(t, err, "the first kubeconfig still works")
	assert.Equal(t, precious, string(kept.Data["value"]))

	_, err = service.Purge(ctx, c.ID, client.DeleteOptions{})
	require.ErrorIs(t, err, api.ProblemRefused)
	deleteAndWait()
	_, err = service.Purge(ctx, c.ID, client.DeleteOptions{})
	require.NoError(t, err)
	Eventually(t, "nothing is left", func(check *assert.CollectT) {
		_, err := service.Status(ctx, c.ID)
		assert.ErrorIs(check, err, api.ProblemNotFound)
	})
}
