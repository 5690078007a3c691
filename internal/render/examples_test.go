package render_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

// TestGolden pins each component in a file of its own, and each guest bundle.
func TestGolden(t *testing.T) {
	for _, name := range []string{"minimal", "production"} {
		cluster := read(t, "acme", examples(t)[name])
		files := map[string]string{}
		for _, object := range cluster.Objects {
			file := "cluster"
			for workload := range pods(cluster.Objects) {
				if strings.HasPrefix(object.GetName(), workload) {
					file = workload
				}
			}
			if !strings.HasPrefix(object.GetName(), "guest-") {
				files[file+".yaml"] += text(t, manifest.Set{object})
			}
		}
		for _, bundle := range cluster.Bundles {
			set, err := guest.Objects([]guest.Bundle{bundle})
			require.NoError(t, err)
			files["guest-"+bundle.Name+".yaml"] = text(t, set)
		}
		testenv.Golden(t, filepath.Join("testdata", name), files)
	}
}

func TestExamplesPassARealAPIServer(t *testing.T) {
	server := testenv.Start(t, "service-node-port-range", "30000-32767")
	for name, body := range examples(t) {
		t.Run(name, func(t *testing.T) {
			cluster := read(t, name, body)
			requireSameInBothEncodings(t, cluster.Objects)
			requireSameInBothEncodings(t, guestSet(t, cluster))
			for _, side := range []string{"--server-side=false", "--server-side=true"} {
				output, err := server.Kubectl(t, []byte(text(t, cluster.Objects)), "apply", side, "--validate=strict", "--warnings-as-errors", "-f", "-")
				require.NoError(t, err, output)
			}

			if class := cluster.Spec.Placement.PriorityClassName; class != "" {
				_, err := server.Client.SchedulingV1().PriorityClasses().Create(t.Context(),
					&schedulingv1.PriorityClass{ObjectMeta: manifest.Meta("", class)}, metav1.CreateOptions{})
				require.True(t, err == nil || apierrors.IsAlreadyExists(err), err)
			}
			// Admission judges pods, not workloads.
			admit := func(pod corev1.PodTemplateSpec) error {
				pod.Name = "trial"
				pod.Spec.Volumes = append(slices.Clone(pod.Spec.Volumes), corev1.Volume{Name: "data"})
				_, err := server.Client.CoreV1().Pods(cluster.Namespace).Create(t.Context(),
					&corev1.Pod{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
				return err
			}
			for workload, pod := range pods(cluster.Objects) {
				require.NoError(t, admit(pod), workload)
				pod.Spec.SecurityContext = nil
				require.ErrorContains(t, admit(pod), "restricted", "admission is on")
			}
			output, err := server.Kubectl(t, nil, "delete", "services", "--all", "--wait=false", "-n", cluster.Namespace)
			require.NoError(t, err, output) // frees the node ports for the next example
		})
	}
}

// provided maps each Secret and ConfigMap that the cluster will have to its keys.
func provided(cluster *render.Cluster) map[string][]string {
	keys := map[string][]string{"ConfigMap " + layout.KeeperStatusName: {layout.RolledOutKey(cluster.Keeper.Version)}}
	for _, object := range cluster.Objects {
		switch object := object.(type) {
		case *corev1.ConfigMap:
			keys["ConfigMap "+object.Name] = slices.Collect(maps.Keys(object.Data))
		case *corev1.Secret:
			keys["Secret "+object.Name] = slices.Collect(maps.Keys(object.Data))
		}
	}
	for _, need := range cluster.Keeper.Needs {
		keys[need.Kind()+" "+need.Name] = need.Keys()
	}
	for _, prerequisite := range cluster.Prerequisites {
		keys[prerequisite.Kind+" "+prerequisite.Name] = prerequisite.Keys
	}
	return keys
}

func TestExamplesMountNothingThatIsMissing(t *testing.T) {
	for name, body := range examples(t) {
		cluster := read(t, "acme", body)
		keys := provided(cluster)
		for workload, pod := range pods(cluster.Objects) {
			for _, reference := range controlplane.References(&pod.Spec) {
				if object := reference.Kind + " " + reference.Name; !reference.Optional && assert.Contains(t, keys, object, name, workload) {
					assert.Subset(t, keys[object], reference.Keys, name, workload)
				}
			}
		}
	}
	assert.Empty(t, read(t, "acme", examples(t)["minimal"]).Prerequisites, "the smallest spec is complete")
	assert.Len(t, read(t, "acme", examples(t)["external"]).Prerequisites, 8)
}
