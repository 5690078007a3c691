// Package doctest runs the commands that a Markdown page shows.
//
// The page's sh blocks run in order, in one bash that stops at the first
// failure. A text block that follows one directly is its output: each of its
// lines must appear, in order, with ... standing for any text. A comment such
// as <!-- needs: pods --> on the line before an sh block leaves the block out
// unless the test provides what it names.
package doctest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Setting is where a page's commands run.
type Setting struct {
	// Dir is the working directory. Default: an empty one.
	Dir string
	// Env is added to the test's environment, as NAME=value.
	Env []string
	// Replace holds pairs of a text in the page, such as an address, and what takes its place.
	Replace []string
	// Provides lists the needs that are met.
	Provides []string
}

type block struct {
	line                    int
	needs, commands, output string
}

var blockPattern = regexp.MustCompile("(?ms)^(?:<!-- needs: ([^\n]*) -->\n)?```sh\n(.*?)^```\n(?:\\s*```text\n(.*?)^```$)?")

func parse(page string) []block {
	var blocks []block
	starts := blockPattern.FindAllStringIndex(page, -1)
	for i, match := range blockPattern.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block{1 + strings.Count(page[:starts[i][0]], "\n"), match[1], match[2], match[3]})
	}
	return blocks
}

// Run runs the page at path. Whatever its commands leave running is killed.
func Run(t testing.TB, path string, setting Setting) {
	t.Helper()
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	blocks := slices.DeleteFunc(parse(strings.NewReplacer(setting.Replace...).Replace(string(page))), func(b block) bool {
		unmet := b.needs != "" && !slices.Contains(setting.Provides, b.needs)
		if unmet {
			t.Logf("%s:%d is not run: it needs %s", path, b.line, b.needs)
		}
		return unmet
	})
	require.NotEmpty(t, blocks, "%s shows no commands that can be run", path)

	outputs := t.TempDir()
	outputOf := func(b block) string { return filepath.Join(outputs, fmt.Sprint(b.line)) }
	var script strings.Builder
	for _, b := range blocks {
		fmt.Fprintf(&script, "exec >'%s' 2>&1\n%s", outputOf(b), b.commands)
	}
	failure := runScript(t, script.String(), setting)
	for _, b := range blocks {
		// Only the blocks after a failure have no file.
		if output, err := os.ReadFile(outputOf(b)); err == nil {
			assert.Regexp(t, pattern(b.output), string(output), "the output of %s:%d", path, b.line)
			t.Logf("%s:%d\n%s%.2000s", path, b.line, b.commands, output)
		}
	}
	assert.NoError(t, failure, "the last block above failed")
}

func runScript(t testing.TB, script string, setting Setting) error {
	shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	shell.Dir, shell.Env = setting.Dir, append(os.Environ(), setting.Env...)
	if shell.Dir == "" {
		shell.Dir = t.TempDir()
	}
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, shell.Start())
	err := shell.Wait()
	_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) // the group is usually empty
	return err
}

func pattern(expected string) string {
	var pattern strings.Builder
	pattern.WriteString("(?s)")
	for line := range strings.Lines(expected) {
		pattern.WriteString(".*" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), `\.\.\.`, `[^\n]*`))
	}
	return pattern.String()
}
