// Package addontest makes catalogs and CRDs for tests.
package addontest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Files are a catalog's files by path, such as widget/addon.yaml.
type Files map[string]string

// Directory writes the files into a new catalog directory.
func Directory(t testing.TB, files Files) string {
	t.Helper()
	directory := t.TempDir()
	for name, text := range files {
		path := filepath.Join(directory, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return directory
}

// Link puts a file or folder that lies elsewhere into a catalog directory.
func Link(t testing.TB, directory, name, target string) {
	t.Helper()
	path := filepath.Join(directory, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.Symlink(target, path))
}

// CRD is a YAML document for a namespaced kind with an open schema, padded to
// about size bytes with descriptions that compress badly.
func CRD(api, kind string, size int, versions ...string) string {
	plural, group, _ := strings.Cut(api, ".")
	var text strings.Builder
	fmt.Fprintf(&text, "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %s}\n", api)
	fmt.Fprintf(&text, "spec:\n  group: %s\n  scope: Namespaced\n  names: {plural: %s, kind: %s}\n  versions:\n", group, plural, kind)
	for i, version := range versions {
		fmt.Fprintf(&text, "  - name: %s\n    served: true\n    storage: %t\n    schema:\n      openAPIV3Schema:\n", version, i == 0)
		text.WriteString("        type: object\n        x-kubernetes-preserve-unknown-fields: true\n        properties:\n          note: {type: string}\n")
		for text.Len() < size {
			fmt.Fprintf(&text, "          field%d: {type: string, description: a", text.Len())
			for range 15 {
				fmt.Fprintf(&text, "%x", sha256.Sum256(fmt.Append(nil, text.Len())))
			}
			text.WriteString("}\n")
		}
	}
	return text.String()
}

// Presumed returns CRDs for the APIs of other systems, named as plural.group.
func Presumed(apis ...string) string {
	var text strings.Builder
	for _, api := range apis {
		plural, _, _ := strings.Cut(api, ".")
		text.WriteString(CRD(api, "Presumed"+plural, 0, "v1"))
	}
	return text.String()
}
