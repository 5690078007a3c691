package manifest

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// traits are the kinds of character that a string holds.
type traits uint8

const (
	quote     traits = 1 << iota // ends a JSON string
	escape                       // starts a JSON escape
	nonASCII                     // or DEL
	colon                        // harmless in a plain scalar, except at its end
	indicator                    // anything else that a plain scalar is safer without
)

var traitsOf = func() (table [256]traits) {
	for c := range table {
		switch {
		case c >= 0x7f:
			table[c] = nonASCII
		case c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z', c >= '0' && c <= '9', bytes.ContainsRune([]byte("-_./=,@+$()*"), rune(c)):
		default:
			table[c] = indicator
		}
	}
	table['"'], table['\\'], table[':'] = quote, escape, colon
	return table
}()

// text consumes a JSON string and returns it still escaped, without its quotes.
func (e *emitter) text() (text []byte, seen traits) {
	in, start := e.in, e.at+1
	for i := start; ; i++ {
		t := traitsOf[in[i]]
		if t == 0 {
			continue
		}
		if t == quote {
			e.at = i + 1
			return in[start:i], seen
		}
		if seen |= t; t == escape {
			i++
		}
	}
}

// inline writes a string on one line. JSON's escapes are also YAML's.
func (e *emitter) inline(text []byte, seen traits) {
	switch {
	case seen&^colon == 0 && isPlain(text):
		e.out = append(e.out, text...)
	case seen&nonASCII == 0:
		e.out = append(append(append(e.out, '"'), text...), '"')
	default:
		e.out = append(e.out, '"')
		for _, r := range string(text) {
			if r >= 0x7f && r <= 0xa0 || r == 0xfeff || r == 0xfffe || r == 0xffff {
				e.out = fmt.Appendf(e.out, `\u%04x`, r)
			} else {
				e.out = utf8.AppendRune(e.out, r)
			}
		}
		e.out = append(e.out, '"')
	}
}

// isPlain reports whether YAML 1.1 and 1.2 both read the unquoted text as a
// string. No number, date or indicator starts with a letter, a slash, or two
// dashes and a letter, which leaves only the words.
func isPlain(text []byte) bool {
	if len(text) == 0 || text[len(text)-1] == ':' {
		return false
	}
	first := text[0]
	if len(text) > 2 && first == '-' && text[1] == '-' {
		first = text[2]
	}
	if lower := first | 0x20; (lower < 'a' || lower > 'z') && first != '/' {
		return false
	}
	var word [len("false")]byte
	if len(text) > len(word) {
		return true
	}
	for i, c := range text {
		word[i] = c | 0x20
	}
	switch string(word[:len(text)]) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return false
	}
	return true
}

// block writes ASCII text as a literal block, which keeps embedded files
// readable. It writes nothing and returns false unless the text starts with a
// visible character, ends with one and a single line break, and has no escape
// that a block cannot hold.
func (e *emitter) block(text []byte, indent int) bool {
	start := len(e.out)
	if text[0] == ' ' || bytes.HasPrefix(text, []byte(`\n`)) || bytes.HasSuffix(text, []byte(`\n\n`)) {
		return false
	}
	e.out = append(e.out, '|')
	e.newline(indent)
	for {
		i := bytes.IndexByte(text, '\\')
		if i < 0 {
			break
		}
		e.out = append(e.out, text[:i]...)
		escaped := text[i+1]
		text = text[i+2:]
		if escaped == '"' || escaped == '\\' {
			e.out = append(e.out, escaped)
			continue
		}
		if escaped != 'n' {
			break
		}
		if len(text) == 0 {
			return true
		}
		if bytes.HasPrefix(text, []byte(`\n`)) {
			e.newline(0)
		} else {
			e.newline(indent)
		}
	}
	e.out = e.out[:start]
	return false
}
