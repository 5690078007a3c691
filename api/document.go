package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Limits on a request's document.
const (
	MaxBodyBytes = 1 << 20
	// MaxValues counts what aliases expand to as well.
	MaxValues = 20_000
	MaxDepth  = 32
)

// ErrTooLarge is the error for a body of more than MaxBodyBytes.
var ErrTooLarge = errors.New("the document is larger than the limit of 1 MiB")

// UnreadableError is the error for a body that is not one JSON or YAML
// mapping within the limits. It never quotes the body.
type UnreadableError struct{ Reason string }

func (e *UnreadableError) Error() string { return e.Reason }

func unreadable(format string, args ...any) error {
	return &UnreadableError{Reason: fmt.Sprintf(format, args...)}
}

var (
	errTooManyValues = unreadable("the document has more than %d values or lines, counting what its aliases expand to", MaxValues)
	errTooDeep       = unreadable("the document is nested more than %d levels deep", MaxDepth)
)

// parseDocument returns the root mapping of a JSON or YAML body.
func parseDocument(body []byte) (*yaml.Node, error) {
	if len(body) > MaxBodyBytes {
		return nil, ErrTooLarge
	}
	if countSeparators(body) > 2*MaxValues {
		return nil, errTooManyValues
	}
	parse := parseYAML
	// YAML readers take JSON too, but not its surrogate pairs. JSON's reader
	// would turn each byte of another encoding into U+FFFD.
	if json.Valid(body) && utf8.Valid(body) {
		parse = parseJSON
	}
	root, err := parse(body)
	switch {
	case err != nil:
		return nil, err
	case root == nil || isNull(root):
		return nil, unreadable("the document is empty%s", mangledHint(body))
	case root.Kind != yaml.MappingNode:
		return nil, unreadable("the document must be a JSON object or a YAML mapping%s", mangledHint(body))
	case mangledHint(body) != "" && hasFieldInComment(root):
		return nil, unreadable("a comment hides the rest of the document%s", mangledHint(body))
	}
	budget := extent{values: MaxValues, bytes: 2 * MaxBodyBytes}
	return root, budget.spend(root, 0)
}

// countSeparators bounds the number of nodes before the parser, which needs
// several hundred bytes for each, has made any.
func countSeparators(body []byte) int {
	count := 0
	for _, separator := range []string{",", ":", "\n", "[", "{", "- ", "? "} {
		count += bytes.Count(body, []byte(separator))
	}
	return count + bytes.Count(body, []byte("\r")) - bytes.Count(body, []byte("\r\n"))
}

func parseYAML(body []byte) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(body))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(body, err)
		case isNull(document.Content[0]):
			continue
		case root != nil:
			return nil, unreadable("line %d: a second YAML document begins; send one at a time", document.Line)
		}
		root = document.Content[0]
	}
}

func syntaxError(body []byte, err error) error {
	reason := strings.TrimPrefix(err.Error(), "yaml: ")
	hint := mangledHint(body)
	// Without its zero bytes, UTF-16 can be searched for ASCII too.
	body = bytes.ReplaceAll(body, []byte{0}, nil)
	switch {
	case strings.HasPrefix(reason, "unknown anchor"):
		// The parser's message would quote what may be a password.
		reason = "a value starts with * but names no anchor; put it in quotes"
	case strings.HasSuffix(reason, "alphabetic or numeric character"):
		hint = "; put a value that starts with & or * in quotes"
	case strings.Contains(reason, "UTF-8"), strings.Contains(reason, "control characters"):
		hint = "; save the file as UTF-8"
	case strings.Contains(reason, "incompatible YAML document"):
		hint = "; remove the %YAML line"
	case bytes.Contains(body, []byte("\n\t")), bytes.Contains(body, []byte("  \t")):
		hint = "; YAML is indented with spaces, not tabs"
	case bytes.Contains(body, []byte("\u00a0")):
		hint = "; it has no-break spaces, as text copied from a web page does: replace them with plain spaces"
	case bytes.HasPrefix(body, []byte("//")), bytes.Contains(body, []byte(" // ")), bytes.Contains(body, []byte("\n//")):
		hint = "; JSON has no // comments"
	case bytes.Contains(body, []byte("```")):
		hint = "; remove the ``` lines around it"
	}
	return unreadable("the document is neither JSON nor YAML: %s%s", reason, hint)
}

// mangledHint explains a YAML file that has lost its line breaks.
func mangledHint(body []byte) string {
	neededBreaks := bytes.Contains(body, []byte("#")) || !bytes.HasPrefix(body, []byte("{")) && bytes.Count(body, []byte(":")) > 1
	if !neededBreaks || bytes.ContainsAny(body, "\r\n") {
		return ""
	}
	return "; it has no line breaks, which `curl -d @FILE` removes: use `curl --data-binary @FILE`"
}

// hasFieldInComment finds the one loss of line breaks that leaves valid YAML,
// as in "user: dana # on callrole: viewer".
func hasFieldInComment(node *yaml.Node) bool {
	return strings.Contains(node.LineComment, ":") || slices.ContainsFunc(node.Content, hasFieldInComment)
}

func parseJSON(body []byte) (*yaml.Node, error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	return nextJSONNode(decoder)
}

func nextJSONNode(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for decoder.More() {
			child, err := nextJSONNode(decoder)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err := decoder.Token()
		return node, err
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: token}, nil
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}, nil
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: strconv.FormatBool(token)}, nil
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// extent is what is left of the limits.
type extent struct{ values, bytes int }

// spend replaces each alias below node with its target, and stops as soon as
// the expanded document is past a limit.
func (left *extent) spend(node *yaml.Node, depth int) error {
	left.values--
	left.bytes -= len(node.Value)
	switch {
	case depth > MaxDepth:
		return errTooDeep
	case left.values < 0:
		return errTooManyValues
	case left.bytes < 0:
		return unreadable("the document's aliases expand to more than 2 MiB")
	}
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		if err := left.spend(node.Content[i], depth+1); err != nil {
			return err
		}
	}
	return nil
}

// IsHeavy reports whether decoding body may take many megabytes, which a
// service should allow to few calls at a time. Its size says little: 18 KB of
// brackets cost more than a 1 MiB string.
func IsHeavy(body []byte) bool { return countSeparators(body) > MaxValues/10 }
