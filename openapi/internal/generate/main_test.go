package main

import (
	"os"
	"path/filepath"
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

func TestEveryFieldIsDescribed(t *testing.T) {
	schemas, err := reflectSchemas(filepath.Join(projectRoot, "api"))
	require.NoError(t, err)
	require.Contains(t, schemas, "Endpoint")
	for name, schema := range schemas {
		for field, property := range schema.Properties.FromOldest() {
			assert.NotEmpty(t, property.Description, "%s.%s needs a comment", name, field)
		}
	}
}
