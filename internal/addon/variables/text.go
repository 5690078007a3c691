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

// isFile reports whether the add-on's own text looks like a file with a syntax of its own.
func (s slotted) isFile() bool {
	own := strings.Join(s.literals, "")
	return flowSyntax().MatchString(own) || strings.Contains(own, "\n") && strings.TrimSpace(own) != ""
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
