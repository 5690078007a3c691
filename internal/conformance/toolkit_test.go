//go:build conformance

package conformance_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/conformance"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/release"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

// references says of each of the toolkit's outputs whether it was made with --include-registry.
var references = []struct {
	name            string
	includeRegistry bool
}{{"minimal", false}, {"standard", true}, {"konnectivity", true}}

func readReference(t *testing.T, elements ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(testenv.Shared(t, append([]string{"reference", "roks"}, elements...)...))
	require.NoError(t, err)
	return text
}

// renderReference renders the toolkit's own input, with the release that the toolkit read.
func renderReference(t *testing.T, name string, includeRegistry bool) *render.Cluster {
	t.Helper()
	pinned, err := release.Parse(readReference(t, "release-4.17.3", "image-references"))
	require.NoError(t, err)
	block, err := yaml.Marshal(map[string]*api.Release{"release": pinned})
	require.NoError(t, err)
	body := slices.Concat(block, readReference(t, name, "cluster.yaml"))
	cluster, err := new(render.Renderer).Read(t.Context(), render.Request{Body: body, FromROKS: true, IncludeRegistry: includeRegistry})
	require.NoError(t, err)
	return cluster
}

// differences leaves out namespace, which the toolkit's management objects do not name.
func differences(t *testing.T, reference []byte, set manifest.Set, namespace string) []string {
	t.Helper()
	theirs, err := conformance.Parse(reference)
	require.NoError(t, err)
	ours, err := conformance.Documents(set...)
	require.NoError(t, err)
	for _, document := range ours {
		if object := document.Object(); namespace != "" && object.GetKind() != "Namespace" {
			assert.Equal(t, namespace, object.GetNamespace(), document.String())
			object.SetNamespace("")
		}
	}
	return conformance.Compare(theirs, ours)
}

func TestConformanceOfManagementObjects(t *testing.T) {
	var lines []string
	for _, reference := range references {
		cluster := renderReference(t, reference.name, reference.includeRegistry)
		lines = append(lines, differences(t, readReference(t, reference.name, "management.yaml"), cluster.Objects, cluster.Namespace)...)
	}
	conformance.Check(t, lines, managementDifferences)

	// The list lets a start-up probe replace a delay, but a pattern cannot tell whether one did.
	for _, line := range lines {
		if container, _, dropped := strings.Cut(line, ".livenessProbe.initialDelaySeconds"); dropped {
			replacement := strings.Replace(container, "removed", "added", 1) + ".startupProbe."
			assert.True(t, slices.ContainsFunc(lines, func(other string) bool { return strings.HasPrefix(other, replacement) }), line)
		}
	}
}

func TestConformanceOfGuestObjects(t *testing.T) {
	var lines []string
	for _, reference := range references {
		objects, err := renderReference(t, reference.name, reference.includeRegistry).Guest()
		require.NoError(t, err)
		lines = append(lines, differences(t, readReference(t, reference.name, "guest.yaml"), objects, "")...)
	}
	conformance.Check(t, lines, guestDifferences)
}
