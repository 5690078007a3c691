package variables

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"

	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/guest"
)

// Limits that bound the work that one value can cause.
const (
	maxSlots = 2000
	// Trimming by a pattern takes time in the square of the value's length.
	maxTrimmedBytes = 1024
)

var spacedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[ \t]*(\w+)[ \t]*\}`) })

// parseText splits text into literals and expressions.
func parseText(text string) ([]parse.Node, error) {
	if strings.ContainsAny(text, slotStart+slotEnd) {
		return nil, errors.New("holds one of the private-use characters U+E000 and U+E001")
	}
	tree, err := parse.Parse(spacedName().ReplaceAllString(text, "$${$1}"))
	if err != nil {
		return nil, fmt.Errorf("a ${...} expression cannot be read: %w; if it is not meant as a variable, set `variables: false` in addon.yaml", err)
	}
	return flatten(nil, tree.Root), nil
}

func flatten(nodes []parse.Node, node parse.Node) []parse.Node {
	list, ok := node.(*parse.ListNode)
	if !ok {
		return append(nodes, node)
	}
	for _, item := range list.Nodes {
		nodes = flatten(nodes, item)
	}
	return nodes
}

func givesDefault(expression *parse.FuncNode) bool {
	return slices.Contains([]string{"=", ":=", ":-", ":?", ":+"}, expression.Name)
}

// slot is a run of characters that comes from a value.
type slot struct{ variable, text string }

// expansion is text in which the add-on's own characters stand as written and
// each value's are replaced by the number of a slot.
type expansion struct {
	values  recipe.Values
	outline strings.Builder
	slots   []slot
	// size is that of all slots.
	size     int
	problems *recipe.Output
}

func (e *expansion) write(nodes []parse.Node, nested bool) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			e.outline.WriteString(node.Value)
		case *parse.FuncNode:
			e.expression(node, nested)
		}
	}
}

func (e *expansion) expression(node *parse.FuncNode, nested bool) {
	given, isGiven := e.values.Given[node.Param]
	value := given.Value
	switch {
	case node.Name == "" && nested && !isGiven && !e.values.Sample:
		e.problems.Refuse(node.Param, "is required by another variable's default")
	case node.Name == "" && !isGiven && e.values.Sample:
		e.slot(node.Param, "${"+node.Param+"}")
	case node.Name == "", given.SecretRef != nil, givesDefault(node) && value != "":
		e.slot(node.Param, value)
	case givesDefault(node):
		// Words that mean the same in any place take a slot, so that a value there leaves the outline as it is.
		if word := loneWord(node.Args); word != "" {
			e.slot(node.Param, word)
		} else {
			e.write(node.Args, true)
		}
	case strings.HasPrefix(node.Name, "/") && len(node.Args) == 2:
		e.replace(node, value)
	default:
		if text := e.apply(node, value, e.plain(node.Args)); text != "" {
			e.slot(node.Param, text)
		}
	}
}

// replace keeps the replacement, which is the add-on's text, apart from the rest of the value.
func (e *expansion) replace(node *parse.FuncNode, value string) {
	const seam = "\x00"
	pieces := strings.SplitN(e.apply(node, value, append(e.plain(node.Args[:1]), seam)), seam, maxSlots+1)
	if strings.Contains(value, seam) || len(e.slots)+len(pieces) > maxSlots {
		e.problems.Refuse(node.Param, "holds a NUL, or more than %d matches of what the add-on replaces in it", maxSlots)
		return
	}
	for i, piece := range pieces {
		if i > 0 {
			e.write(node.Args[1:], true)
		}
		if piece != "" {
			e.slot(node.Param, piece)
		}
	}
}

// apply has envsubst compute an expression from a value and evaluated arguments.
func (e *expansion) apply(node *parse.FuncNode, value string, args []string) string {
	var source string
	switch operator := node.Name; {
	case operator == "#" && len(args) == 0:
		source = "${#value}"
	case len(args) == 0:
		source = "${value" + operator + "}"
	case operator[0] == '/' && len(args) == 1:
		source = "${value" + operator + "${0}/}"
	case len(args) == 2:
		source = "${value" + operator + "${0}" + operator[:1] + "${1}}"
	case operator != ":" && len(value) > maxTrimmedBytes:
		e.problems.Refuse(node.Param, "is longer than %d bytes, the most that an add-on can trim", maxTrimmedBytes)
		return ""
	default:
		source = "${value" + operator + "${0}}"
	}
	text, err := envsubst.Eval(source, func(name string) (string, bool) {
		if i, err := strconv.Atoi(name); err == nil {
			return args[i], true
		}
		return value, true
	})
	if err != nil {
		e.problems.Refuse(node.Param, "cannot be expanded: %v", err)
	}
	return text
}

// plain evaluates each node to text.
func (e *expansion) plain(nodes []parse.Node) []string {
	texts := make([]string, len(nodes))
	for i := range nodes {
		inner := expansion{values: e.values, problems: e.problems}
		inner.write(nodes[i:i+1], true)
		texts[i] = splitSlots(inner.outline.String()).join(inner.slots, false)
	}
	return texts
}

func (e *expansion) slot(variable, text string) {
	if e.size += len(text); e.size > guest.MaxObjectBytes {
		e.problems.Refuse(variable, "makes an object larger than the 1.5 MiB that etcd stores")
		e.size, text = e.size-len(text), ""
	}
	e.outline.WriteString(slotStart + strconv.Itoa(len(e.slots)) + slotEnd)
	e.slots = append(e.slots, slot{variable, text})
}

var word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(true|false|0|[1-9]\d{0,8}|[A-Za-z][\w./-]{5,})$`)
})

func loneWord(args []parse.Node) string {
	if len(args) == 1 {
		if text, ok := args[0].(*parse.TextNode); ok && word().MatchString(text.Value) {
			return text.Value
		}
	}
	return ""
}
