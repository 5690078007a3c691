package conformance

import (
	"regexp"
	"strings"
	"testing"
)

// Allowed is one kind of difference that is meant.
type Allowed struct {
	// What says how ours differ, and Why gives the reason.
	What, Why string
	// Lines are patterns for whole lines of Compare, in which * stands for any
	// text and (a|b) for either. Spell values out, so that a pattern hides nothing else.
	Lines []string
}

// Sift returns the lines that no pattern allows, and the patterns that allow no line.
func Sift(lines []string, allowed []Allowed) (unexplained, stale []string) {
	explained := make([]bool, len(lines))
	for _, entry := range allowed {
		for _, pattern := range entry.Lines {
			expression, used := compile(pattern), false
			for i, line := range lines {
				if expression.MatchString(line) {
					explained[i], used = true, true
				}
			}
			if !used {
				stale = append(stale, pattern)
			}
		}
	}
	reported := map[string]bool{}
	for i, line := range lines {
		if !explained[i] && !reported[line] {
			reported[line] = true
			unexplained = append(unexplained, line)
		}
	}
	return unexplained, stale
}

func compile(pattern string) *regexp.Regexp {
	wildcards := strings.NewReplacer(`\*`, ".*", `\(`, "(?:", `\|`, "|", `\)`, ")")
	return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
}

// Check fails the test for each difference that is not allowed and each stale
// pattern. Pass it the lines of all variants at once.
func Check(t testing.TB, lines []string, allowed []Allowed) {
	t.Helper()
	unexplained, stale := Sift(lines, allowed)
	if len(unexplained) > 0 {
		t.Errorf("%d differences have no listed reason:\n%s", len(unexplained), strings.Join(unexplained, "\n"))
	}
	if len(stale) > 0 {
		t.Errorf("%d patterns match no difference:\n%s", len(stale), strings.Join(stale, "\n"))
	}
}
