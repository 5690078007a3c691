package manifest

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// traits are the kinds of character that a string holds.
type traits uint8

const (
	indicator traits = 1 << iota // needs quotes
	escaped                      // needs a backslash inside quotes
	lineBreak                    // calls for a block
	unusual                      // not printable ASCII
)

var traitsByByte = func() (table [256]traits) {
	for c := range table {
		switch {
		case c < ' ' || c > '~':
			table[c] = unusual
		case c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z', c >= '0' && c <= '9', strings.ContainsRune("-_./=,@+$()*:", rune(c)):
		default:
			table[c] = indicator
		}
	}
	table['"'], table['\\'], table['\n'] = escaped, escaped, lineBreak
	return table
}()

func traitsOf(text string) (seen traits) {
	for ; len(text) >= 4; text = text[4:] {
		seen |= traitsByByte[text[0]] | traitsByByte[text[1]] | traitsByByte[text[2]] | traitsByByte[text[3]]
	}
	for i := range len(text) {
		seen |= traitsByByte[text[i]]
	}
	return seen
}

func (e *emitter) string(text string, indent int) {
	e.literal("")
	seen := traitsOf(text)
	if indent == 0 || !isFile(text, seen) {
		e.out = appendInline(e.out, text, seen)
		return
	}
	e.out = append(e.out, '|')
	for line := range strings.SplitSeq(text[:len(text)-1], "\n") {
		if line == "" {
			e.newline(0)
			continue
		}
		e.newline(indent)
		e.out = append(e.out, line...)
	}
}

// isFile reports whether text can be a literal block, which keeps it readable.
// A block's plain form says nothing of leading spaces or of blank lines at its end.
func isFile(text string, seen traits) bool {
	if seen&lineBreak == 0 || text[0] <= ' ' || text[len(text)-1] != '\n' || text[len(text)-2] <= ' ' {
		return false
	}
	return seen&unusual == 0 ||
		utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) })
}

func appendInline(out []byte, text string, seen traits) []byte {
	switch {
	case seen == 0 && isPlain(text):
		return append(out, text...)
	case seen&^indicator == 0:
		return append(append(append(out, '"'), text...), '"')
	default:
		// Go's escapes are YAML's too, and cover all that YAML counts as unprintable.
		return strconv.AppendQuote(out, strings.ToValidUTF8(text, "\ufffd"))
	}
}

// isPlain reports whether YAML 1.1 and 1.2 both read the unquoted text as a
// string. No number, date or indicator starts with a letter, a slash, or two
// dashes and a letter, which leaves only the words.
func isPlain(text string) bool {
	if text == "" || text[len(text)-1] == ':' {
		return false
	}
	first := text[0]
	if len(text) > 2 && text[:2] == "--" {
		first = text[2]
	}
	if lower := first | 0x20; (lower < 'a' || lower > 'z') && first != '/' {
		return false
	}
	var word [len("false")]byte
	if len(text) > len(word) {
		return true
	}
	for i := range len(text) {
		word[i] = text[i] | 0x20
	}
	switch string(word[:len(text)]) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return false
	}
	return true
}
