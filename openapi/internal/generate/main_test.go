package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const projectRoot = "../../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate(projectRoot)
	require.NoError(t, err)
	require.Len(t, files, 2)
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join(projectRoot, name))
		require.NoError(t, err)
		assert.Equal(t, want, string(got), "%s is stale: run `go generate ./openapi`", name)
	}
}

func TestEveryFieldOfOursIsDescribed(t *testing.T) {
	schemas, err := reflectSchemas(filepath.Join(projectRoot, "api"))
	require.NoError(t, err)
	require.Contains(t, schemas, "Endpoint")
	for name, schema := range schemas {
		if strings.HasPrefix(name, "K8s") {
			continue
		}
		for field, property := range schema.Properties.FromOldest() {
			assert.NotEmpty(t, property.Description, "%s.%s needs a comment", name, field)
		}
	}
}
