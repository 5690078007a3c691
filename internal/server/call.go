package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"uuid"

	"github.com/munnerz/goautoneg"
)

const (
	typeJSON    = "application/json"
	typeYAML    = "application/yaml"
	typeNDJSON  = "application/x-ndjson"
	typeText    = "text/plain"
	typeProblem = "application/problem+json"

	// writeTimeout is for one write, since a whole answer may stream for minutes.
	writeTimeout = 30 * time.Second
	// smallAnswer costs a slow reader no more memory than its connection's buffers do.
	smallAnswer = 256 << 10
)

// call is one request on its way to an answer and an audit line.
type call struct {
	writer  http.ResponseWriter
	request *http.Request
	route   *Route
	started time.Time
	// bounded is the request's context with a deadline, on routes that have one.
	bounded context.Context

	requestID string
	id        string
	caller    string
	query     url.Values
	body      []byte

	place, largeBodyPlace, heavyBodyPlace place

	status int
	// stream is set once progress is being streamed, and the status has gone out.
	stream *stream
	// facts are what the handler adds to the audit line.
	facts []slog.Attr
}

func newCall(w http.ResponseWriter, r *http.Request, route *Route) *call {
	c := &call{writer: w, request: r, route: route, started: time.Now(), id: r.PathValue("id")}
	if c.requestID = r.Header.Get("X-Request-Id"); !isRequestID(c.requestID) {
		c.requestID = uuid.NewV4().String()
	}
	header := w.Header()
	header.Set("X-Request-Id", c.requestID)
	header.Set("X-Content-Type-Options", "nosniff")
	// Answers hold secret values, credentials or live state.
	header.Set("Cache-Control", "no-store")
	return c
}

func isRequestID(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:"
	return text != "" && len(text) <= 128 && strings.Trim(text, allowed) == ""
}

func (c *call) context() context.Context { return cmp.Or(c.bounded, c.request.Context()) }

func (c *call) header() http.Header { return c.writer.Header() }

func (c *call) setETag(etag string) {
	if etag != "" {
		c.header().Set("Etag", etag)
	}
}

func (c *call) note(facts ...slog.Attr) { c.facts = append(c.facts, facts...) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// prefers returns the media type that the caller likes best, by default the first.
func (c *call) prefers(offers ...string) string {
	c.header().Set("Vary", "Accept")
	if chosen := goautoneg.Negotiate(strings.ToLower(c.request.Header.Get("Accept")), offers); chosen != "" {
		return chosen
	}
	return offers[0]
}

// warn sends warnings as Kubernetes does. They may quote the request, so they
// are escaped, and kept within what proxies allow for headers.
func (c *call) warn(warnings []string) {
	const longest = 400
	room := 3 << 10
	for i, warning := range warnings {
		value := "299 - " + strconv.QuoteToASCII(shorten(oneLine(warning), longest))
		if room -= len("Warning: \r\n") + len(value); room < 0 {
			c.header().Add("Warning", `299 - "and `+strconv.Itoa(len(warnings)-i)+` more"`)
			return
		}
		c.header().Add("Warning", value)
	}
}

func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}

func (c *call) send(status int, mediaType string, body []byte) {
	if len(body) <= smallAnswer {
		c.place.leave()
	}
	c.header().Set("Content-Length", strconv.Itoa(len(body)))
	c.begin(status, mediaType)
	c.write(body)
}

func (c *call) begin(status int, mediaType string) {
	c.status = status
	if mediaType == typeText {
		mediaType += "; charset=utf-8"
	}
	c.header().Set("Content-Type", mediaType)
	c.writer.WriteHeader(status)
}

// write ignores errors: they mean that nobody is left to tell.
func (c *call) write(data []byte) {
	c.writeBy(time.Now().Add(writeTimeout))
	_, _ = c.writer.Write(data)
}

func (c *call) writeBy(deadline time.Time) {
	_ = http.NewResponseController(c.writer).SetWriteDeadline(deadline) // fails only on a closed connection
}

func (c *call) sendJSON(status int, value any) error {
	body, err := encodeJSON(value)
	if err == nil {
		c.send(status, typeJSON, body)
	}
	return err
}

// encodeJSON writes one line, in which <masked> and diffs stay readable.
func encodeJSON(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}
