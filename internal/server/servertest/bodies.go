package servertest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/testenv"
)

// ToolkitFile is cluster acme's, with every feature on and its release pinned.
func ToolkitFile(t testing.TB) string {
	t.Helper()
	file, err := os.ReadFile(testenv.Root("internal", "roks", "testdata", "cluster.yaml"))
	require.NoError(t, err)
	return string(file)
}

// HostileBodies are built to cost a parser time or memory. Each must be refused.
func HostileBodies() map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, api.MaxBodyBytes/len(unit)-200) }
	nest := func(open, end string, depth int) string {
		return "a: " + strings.Repeat(open, depth) + "1" + strings.Repeat(end, depth)
	}
	aliases, merges := "a0: &a0 [x, x]\n", "a0: &a0 {x: 1}\n"
	for i := 1; i < 60; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
	}
	var unknown strings.Builder
	for i := range 9000 {
		fmt.Fprintf(&unknown, "unknownField%090d: 1\n", i)
	}
	return map[string]string{
		"oversized":           Spec + strings.Repeat("#", 2*api.MaxBodyBytes),
		"open brackets":       fill("["),
		"nested lists":        nest("[", "]", 9000),
		"nested mappings":     nest("{a: ", "}", 9000),
		"nested JSON":         strings.Repeat(`{"a":`, 9000) + "1" + strings.Repeat("}", 9000),
		"nested block lists":  "a:\n" + strings.Repeat("- ", 9000) + "x",
		"doubling aliases":    aliases,
		"doubling merges":     merges,
		"an alias of itself":  "a: &a [*a]",
		"aliases of a string": "a: &a " + strings.Repeat("x", 500_000) + "\nb: [" + strings.Repeat("*a,", 9000) + "]",
		"a million values":    "a: [" + fill("1,") + "]",
		"most values parsed":  "a: [" + strings.Repeat("a: b,", 39_000) + "]",
		"unseparated tags":    "{" + fill("! "),
		"unseparated strings": "a: " + strings.Repeat("[", 900) + strings.Repeat(`"a"`, 340_000) + strings.Repeat("]:", 900),
		"unknown fields":      Spec + unknown.String(),
	}
}
