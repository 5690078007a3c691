package variables

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/planewright/planewright/internal/controlplane"
)

// A slot's number stands between two private-use characters, which mean nothing to YAML.
const (
	slotStart = "\uE000"
	slotEnd   = "\uE001"
)

// slotted is a string of an outline: literals with a slot between each two.
type slotted struct {
	literals []string
	slots    []int
}

func splitSlots(text string) slotted {
	var s slotted
	for {
		literal, rest, _ := strings.Cut(text, slotStart)
		digits, after, _ := strings.Cut(rest, slotEnd)
		number, err := strconv.Atoi(digits)
		if err != nil {
			s.literals = append(s.literals, text)
			return s
		}
		s.literals, s.slots, text = append(s.literals, literal), append(s.slots, number), after
	}
}

// isWhole reports whether the string is one slot and nothing else.
func (s slotted) isWhole() bool {
	return len(s.slots) == 1 && s.literals[0] == "" && s.literals[1] == ""
}

// flowSyntax finds JSON anywhere, as after a flag's name, and YAML's brackets at the start.
var flowSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[{[]\s*"|^\s*[{[]`) })

// setting starts a file of one line in YAML, TOML or INI.
var setting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]+(: | ?=)`) })

// isFile reports whether the add-on's own text looks like a file with a syntax
// of its own. isData says that it is a key of a ConfigMap or Secret.
func (s slotted) isFile(isData bool) bool {
	own := strings.Join(s.literals, "")
	return flowSyntax().MatchString(own) || strings.Contains(own, "\n") && strings.TrimSpace(own) != "" || isData && setting().MatchString(own)
}

// inBrackets reports whether the i-th slot stands unquoted after a bracket that its line has not closed.
func (s slotted) inBrackets(i int) bool {
	before := strings.Join(s.literals[:i+1], "")
	var quote rune
	depth := 0
	for _, c := range before[strings.LastIndexByte(before, '\n')+1:] {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'':
			quote = c
		case c == '[', c == '{':
			depth++
		case c == ']', c == '}':
			depth--
		}
	}
	return quote == 0 && depth > 0
}

// join fills the slots. For the kubelet, it keeps $(NAME) in a value from being expanded.
func (s slotted) join(slots []slot, forKubelet bool) string {
	var joined strings.Builder
	for i, number := range s.slots {
		text := slots[number].text
		switch isLast := i == len(s.slots)-1 && s.literals[i+1] == ""; {
		case forKubelet && !isLast && strings.HasSuffix(text, "$"):
			text = strings.ReplaceAll(text, "$", "$$") // what follows could complete a reference
		case forKubelet:
			text = controlplane.Literal(text)
		}
		joined.WriteString(s.literals[i])
		joined.WriteString(text)
	}
	joined.WriteString(s.literals[len(s.slots)])
	return joined.String()
}
