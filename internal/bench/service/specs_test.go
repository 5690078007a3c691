//go:build bench

package service

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

type spec struct{ name, text string }

func specs(t *testing.T) []spec {
	return []spec{
		{"smallest", servertest.Spec},
		{"usual", grown(t, "addons.yaml", 3)},
		{"tenfold", grown(t, "addons.yaml", 30)},
		{"openshift", grown(t, "openshift-full.yaml", 3)},
		{"openshift-tenfold", grown(t, "openshift-full.yaml", 30)},
	}
}

// grown is an example with this many entries in each of its lists and maps.
func grown(t *testing.T, example string, entries int) string {
	file, err := os.ReadFile(testenv.Root("examples", example))
	require.NoError(t, err)
	var cluster api.Cluster
	faults, err := api.Decode(file, &cluster)
	require.NoError(t, err)
	require.Empty(t, faults)
	// Many copies are applied and deleted, and node ports would collide.
	cluster.DeletionProtection, cluster.Endpoint.Type = false, api.ClusterIP
	cluster.Placement = api.Placement{NodeSelector: map[string]string{}}
	cluster.Endpoint.Annotations = map[string]string{}
	var flags []string
	for i := range entries {
		name := fmt.Sprintf("entry-%d.acme.example", i)
		cluster.Endpoint.ExtraSANs = append(cluster.Endpoint.ExtraSANs, name)
		cluster.Endpoint.Annotations[name] = name
		cluster.Placement.NodeSelector[name] = "true"
		cluster.Placement.Tolerations = append(cluster.Placement.Tolerations, corev1.Toleration{Key: name, Operator: corev1.TolerationOpExists})
		cluster.Images.PullSecrets = append(cluster.Images.PullSecrets, name)
		cluster.Images.Mirrors = append(cluster.Images.Mirrors, api.Mirror{Source: name, Mirror: "mirror.example/" + name})
		flags = append(flags, fmt.Sprintf("--setting-%d=%s", i, name))
	}
	cluster.Components = map[string]api.Component{}
	for _, name := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		cluster.Components[name] = api.Component{ExtraArgs: flags}
	}
	text, err := manifest.Marshal(cluster)
	require.NoError(t, err)
	return text
}
