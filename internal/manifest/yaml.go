package manifest

import "bytes"

// AppendYAML appends the block-style YAML form of data, which must be compact
// JSON as encoding/json writes it. It exists because every YAML library takes
// ten times as long as the rest of a request.
func AppendYAML(out, data []byte) []byte {
	e := emitter{in: data, out: out}
	if e.atCollection() {
		e.collection(0)
	} else {
		e.scalar(0, false)
	}
	return append(e.out, '\n')
}

type emitter struct {
	in, out []byte
	at      int
}

const spaces = "                                                                "

func (e *emitter) newline(indent int) {
	e.out = append(e.out, '\n')
	for ; indent > len(spaces); indent -= len(spaces) {
		e.out = append(e.out, spaces...)
	}
	e.out = append(e.out, spaces[:indent]...)
}

// atCollection reports whether a mapping or list with something in it comes next.
func (e *emitter) atCollection() bool {
	c := e.in[e.at]
	return c == '{' && e.in[e.at+1] != '}' || c == '[' && e.in[e.at+1] != ']'
}

// collection writes a mapping or list whose first entry starts where the output stands.
func (e *emitter) collection(indent int) {
	isList := e.in[e.at] == '['
	for {
		e.at++ // the opening bracket or a comma
		if isList {
			e.item(indent)
		} else {
			e.member(indent)
		}
		if e.in[e.at] != ',' {
			e.at++
			return
		}
		e.newline(indent)
	}
}

func (e *emitter) item(indent int) {
	e.out = append(e.out, '-', ' ')
	if e.atCollection() {
		e.collection(indent + 2)
	} else {
		e.scalar(indent+2, true)
	}
}

func (e *emitter) member(indent int) {
	// Readers look only 1024 characters ahead for a key's colon.
	const longestImplicitKey = 150
	key, seen := e.text()
	if len(key) > longestImplicitKey {
		e.out = append(e.out, '?', ' ')
		e.inline(key, seen)
		e.newline(indent)
	} else {
		e.inline(key, seen)
	}
	e.at++ // the colon
	if !e.atCollection() {
		e.out = append(e.out, ':', ' ')
		e.scalar(indent+2, true)
		return
	}
	if e.in[e.at] == '{' {
		indent += 2
	}
	e.out = append(e.out, ':')
	e.newline(indent)
	e.collection(indent)
}

func (e *emitter) scalar(indent int, blockAllowed bool) {
	start := e.at
	switch e.in[start] {
	case '"':
		text, seen := e.text()
		if !blockAllowed || seen&escape == 0 || seen&nonASCII != 0 || !e.block(text, indent) {
			e.inline(text, seen)
		}
	case '{', '[':
		e.at += 2
		e.out = append(e.out, e.in[start:e.at]...)
	default:
		for e.at < len(e.in) && e.in[e.at] != ',' && e.in[e.at] != '}' && e.in[e.at] != ']' {
			e.at++
		}
		e.out = appendLiteral(e.out, e.in[start:e.at])
	}
}

// appendLiteral writes a number, true, false or null. YAML 1.1 takes 1e+21 for
// a string unless it has a point.
func appendLiteral(out, literal []byte) []byte {
	if i := bytes.IndexByte(literal, 'e'); i > 0 && literal[0] <= '9' && !bytes.ContainsRune(literal, '.') {
		return append(append(append(out, literal[:i]...), ".0"...), literal[i:]...)
	}
	return append(out, literal...)
}
