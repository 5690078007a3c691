package doctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// verdict notes a failure in place of failing the test.
type verdict struct {
	testing.TB
	failed bool
}

func (v *verdict) Errorf(string, ...any) { v.failed = true }

func TestRun(t *testing.T) {
	for page, passes := range map[string]bool{
		"~sh\nA=1\n~\nwords\n~sh\necho a $A b\n~\n\n~text\na ... b\n~\n": true,
		"~sh\necho PLACEHOLDER\n~\n~text\nreplaced\n~\n":                 true,
		"~sh\necho a\n~\nwords\n~text\nunrelated\n~\n":                   true,
		"~sh\ntrue\n~\n<!-- needs: pods -->\n~sh\nfalse\n~\n":            true,
		"~sh\nsleep 600 &\n~\n":                                          true,
		"<!-- needs: a shell -->\n~sh\nfalse\n~\n":                       false,
		"~sh\nfalse | cat\n~\n~sh\ntrue\n~\n":                            false,
		"~sh\necho a; echo b\n~\n~text\nb\na\n~\n":                       false,
	} {
		path := filepath.Join(t.TempDir(), "page.md")
		require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(page, "~", "```")), 0o644))
		result := &verdict{TB: t}
		Run(result, path, Setting{Replace: []string{"PLACEHOLDER", "replaced"}, Provides: []string{"a shell"}})
		assert.Equal(t, passes, !result.failed, page)
	}
}
