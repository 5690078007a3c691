package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/testenv"
)

func runWithInput(t *testing.T, input string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	var out, problems bytes.Buffer
	command := rootCommand()
	command.SetArgs(append(args, "--config", "-"))
	command.SetIn(strings.NewReader(input))
	command.SetOut(&out)
	command.SetErr(&problems)
	err = command.ExecuteContext(t.Context())
	return out.String(), problems.String(), err
}

func toolkitFile(t *testing.T) string {
	t.Helper()
	file, err := os.ReadFile(testenv.Root("internal", "roks", "testdata", "cluster.yaml"))
	require.NoError(t, err)
	return string(file)
}

func TestConvertedSpecRendersAsTheFileDoes(t *testing.T) {
	file := strings.Replace(toolkitFile(t), "master-acme", "hosted-acme", 1) + "cvoSetupImage: unused\n"
	direct, _, err := runWithInput(t, file, "render", "--from", "roks", "--include-registry")
	require.NoError(t, err)
	assert.Contains(t, direct, "guest-openshift-image-registry")

	spec, warnings, err := runWithInput(t, file, "convert", "--include-registry")
	require.NoError(t, err)
	assert.Equal(t, "warning: cvoSetupImage: ignored; the toolkit reads it but never uses it\n", warnings)
	comment, _, _ := strings.Cut(spec, "\n")
	flags := strings.Fields(strings.TrimPrefix(comment, "# Render with:"))
	converted, _, err := runWithInput(t, spec, append([]string{"render"}, flags...)...)
	require.NoError(t, err)
	assert.Equal(t, direct, converted)
}

func TestConvertPrintsNothingOfAFaultyFile(t *testing.T) {
	spec, _, err := runWithInput(t, strings.Replace(toolkitFile(t), "172.21.0.0/16", "172.21.0.0", 1), "convert")
	require.ErrorContains(t, err, "serviceCIDR: must be an address range")
	assert.Empty(t, spec)
}
