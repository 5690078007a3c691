package openshift_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

// scriptIn returns a container's script, with its directories moved below root.
func scriptIn(t *testing.T, root, workload, container string) string {
	pod := deployment(t, rendered(t, exampleSpec(t, "openshift")), workload).Spec.Template.Spec
	all := slices.Concat(pod.InitContainers, pod.Containers)
	at := slices.IndexFunc(all, func(c corev1.Container) bool { return c.Name == container })
	require.GreaterOrEqual(t, at, 0, container)
	require.NoError(t, os.Mkdir(filepath.Join(root, "work"), 0o700))
	var moves []string
	for _, directory := range []string{" /work", " /tmp/", " /release-manifests/", "/usr/bin/"} {
		moves = append(moves, directory, strings.Replace(directory, "/", root+"/", 1))
	}
	return strings.NewReplacer(moves...).Replace(all[at].Args[1])
}

func TestScriptsStopWhileTheGuestRefusesThem(t *testing.T) {
	// The first apply fails, just as the pod is told to stop.
	const oc = `oc() { [ "$1" = create ] && return; kill -TERM $$; return 1; }` + "\n"
	for workload, container := range map[string]string{"kube-apiserver": "initialize-manifests", "manifests-bootstrapper": "bootstrapper"} {
		shell := exec.CommandContext(t.Context(), "bash", "-c", oc+scriptIn(t, t.TempDir(), workload, container))
		output, _ := shell.CombinedOutput()
		assert.True(t, shell.ProcessState.Exited(), "%s has no handler, and so in a container would go on: %s", container, output)
	}
}

func TestTheReleasesManifestsAreExtracted(t *testing.T) {
	root := t.TempDir()
	wanted := []string{
		"tmp/output/manifests/0000_00_cluster-version-operator_01_clusterversions-Default.crd.yaml",
		"release-manifests/0000_80_machine-config_01_machineconfigs.crd.yaml",
	}
	for _, file := range append(wanted, "usr/bin/cluster-version-operator",
		"tmp/output/manifests/0000_00_cluster-version-operator_03_deployment.yaml",
		"release-manifests/0000_80_machine-config_01_machineconfigpools-TechPreviewNoUpgrade.crd.yaml",
		"release-manifests/0000_80_machine-config_04_deployment.yaml",
	) {
		require.NoError(t, os.MkdirAll(filepath.Join(root, filepath.Dir(file)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, file), []byte("#!/bin/sh\n"), 0o700))
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", scriptIn(t, root, "manifests-bootstrapper", "release-manifests"))
	shell.Env = append(os.Environ(), "RELEASE_IMAGE=release")
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)

	extracted, err := filepath.Glob(filepath.Join(root, "work", "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(root, "work", filepath.Base(wanted[0])), filepath.Join(root, "work", filepath.Base(wanted[1]))}, extracted)
}
