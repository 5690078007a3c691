package kube_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func connect(t *testing.T) (*kube.Client, *testenv.Tap, string) {
	server := testenv.Management(t)
	tap := testenv.NewTap(t, server.Config)
	client, err := kube.New(tap.Config)
	require.NoError(t, err)
	return client, tap, server.Namespace(t)
}

func TestAnObjectsLife(t *testing.T) {
	client, _, namespace := connect(t)
	ctx := t.Context()
	made, err := client.Create(ctx, &networkingv1.NetworkPolicy{ObjectMeta: manifest.Meta(namespace, "a")})
	require.NoError(t, err)
	made.Labels = map[string]string{"x": "y"}
	_, err = client.Update(ctx, made)
	require.NoError(t, err)
	_, err = client.Update(ctx, made)
	assert.True(t, apierrors.IsConflict(err), err)

	require.NoError(t, client.Delete[networkingv1.NetworkPolicy](ctx, namespace, "a", "another-uid"))
	list, err := client.List[networkingv1.NetworkPolicyList](ctx, namespace, metav1.ListOptions{LabelSelector: "x=y"})
	require.NoError(t, err)
	assert.Len(t, list.Items, 1)

	require.NoError(t, client.Delete[networkingv1.NetworkPolicy](ctx, namespace, "a", made.UID))
	found, err := client.Find[networkingv1.NetworkPolicy](ctx, namespace, "a")
	require.NoError(t, err)
	assert.Nil(t, found)
}

func TestAProxys404IsNoProofOfAbsence(t *testing.T) {
	client, tap, namespace := connect(t)
	tap.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) })
	_, err := client.Find[corev1.Secret](t.Context(), namespace, "a")
	assert.Error(t, err)
}

func TestServes(t *testing.T) {
	client, _, _ := connect(t)
	for name, want := range map[string]bool{"pods": true, "deployments.apps": true, "widgets.apps": false, "widgets.example.com": false} {
		served, err := client.Serves(t.Context(), name)
		require.NoError(t, err)
		assert.Equal(t, want, served, name)
	}
}

func TestWatchStartsOverAfterALostConnection(t *testing.T) {
	client, tap, namespace := connect(t)
	_, err := client.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: manifest.Meta(namespace, "a")})
	require.NoError(t, err)
	tap.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		tap.Intercept(nil)
		w.WriteHeader(http.StatusBadGateway)
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var seen []string
	client.Watch(ctx, kube.ResourceOf[corev1.ConfigMap](), namespace, metav1.ListOptions{}, func(event watch.EventType, object *kube.Metadata) {
		if seen = append(seen, string(event)+" "+object.Name); event == watch.Added {
			cancel()
		}
	})
	assert.Equal(t, []string{"ERROR ", "ADDED a"}, seen)
}

func TestGuestConfigTakesOnlyEmbeddedCredentials(t *testing.T) {
	config, err := kube.GuestConfig([]byte(`
current-context: c
contexts: [{name: c, context: {cluster: c, user: u}}]
clusters: [{name: c, cluster: {server: "https://kube-apiserver:6443", certificate-authority-data: Y2E=, proxy-url: "http://127.0.0.1:1"}}]
users: [{name: u, user: {tokenFile: token, exec: {command: "true", apiVersion: client.authentication.k8s.io/v1}}}]`), "master-a")
	require.NoError(t, err)
	assert.Equal(t, "https://kube-apiserver.master-a.svc:6443", config.Host)
	assert.Equal(t, "kube-apiserver", config.ServerName)
	assert.Nil(t, config.ExecProvider)
	assert.Empty(t, config.BearerTokenFile)

	_, err = kube.GuestConfig([]byte("users: a-private-key"), "master-a")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "a-private-key")
}
