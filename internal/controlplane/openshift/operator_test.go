package openshift_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/testenv"
	"github.com/planewright/planewright/internal/testenv/service"
)

func TestPutLeavesControlPlaneOperatorsEdits(t *testing.T) {
	management, ctx, body := testenv.Management(t), t.Context(), example(t, "openshift")
	service.Put(t, management, "edited", "", body)
	configMaps, deployments := management.Client.CoreV1().ConfigMaps("master-edited"), management.Client.AppsV1().Deployments("master-edited")
	infrastructure, err := configMaps.Get(ctx, "user-manifest-cluster-infrastructure-02-config", metav1.GetOptions{})
	require.NoError(t, err)
	assert.Contains(t, infrastructure.Data["data"], "kind: Infrastructure")

	// The operator rewrites a file with an update, then restarts its reader.
	const edit, asOperator = "edited: true\n", "control-plane-operator"
	edits := []struct{ configMap, key, deployment string }{
		{"openshift-apiserver-config", "config.yaml", "openshift-apiserver"},
		{"openshift-controller-manager-config", "config.yaml", "openshift-controller-manager"},
		{"kube-controller-manager", "service-ca.crt", "kube-controller-manager"},
	}
	for _, e := range edits {
		configMap, err := configMaps.Get(ctx, e.configMap, metav1.GetOptions{})
		require.NoError(t, err)
		configMap.Data[e.key] = edit
		_, err = configMaps.Update(ctx, configMap, metav1.UpdateOptions{FieldManager: asOperator})
		require.NoError(t, err)
		reader, err := deployments.Get(ctx, e.deployment, metav1.GetOptions{})
		require.NoError(t, err)
		reader.Spec.Template.Annotations["config-checksum"] = "1"
		_, err = deployments.Update(ctx, reader, metav1.UpdateOptions{FieldManager: asOperator})
		require.NoError(t, err)
	}

	for _, change := range service.Put(t, management, "edited", "", body).Changes {
		assert.EqualValues(t, "unchanged", change.Action, change.Name)
	}
	for _, e := range edits {
		configMap, err := configMaps.Get(ctx, e.configMap, metav1.GetOptions{})
		require.NoError(t, err)
		assert.Equal(t, edit, configMap.Data[e.key], e.configMap)
	}

	service.Put(t, management, "edited", "", append(body, "  ingress: {domain: other.example}\n"...))
	changed, err := configMaps.Get(ctx, edits[0].configMap, metav1.GetOptions{})
	require.NoError(t, err)
	assert.Contains(t, changed.Data["config.yaml"], "other.example", "a change of the spec still arrives")
}
