package servertest

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
)

// Caller makes calls to one service.
type Caller struct {
	URL string
	t   testing.TB
}

// Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// Do makes a call, given as "POST /path?query", with headers such as "Accept: text/plain".
func (c Caller) Do(call, body string, headers ...string) Answer {
	c.t.Helper()
	request := c.Request(call, body, headers...)
	response, err := http.DefaultClient.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	answer := Answer{Status: response.StatusCode, Header: response.Header, Body: string(content)}
	assertDocumented(c.t, request, answer)
	return answer
}

// Request builds what Do would send.
func (c Caller) Request(call, body string, headers ...string) *http.Request {
	method, target, _ := strings.Cut(call, " ")
	request, err := http.NewRequest(method, c.URL+target, strings.NewReader(body))
	require.NoError(c.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	request.Host = request.Header.Get("Host")
	return request
}

// Decode reads an answer that must have the given status.
func Decode[T any](t testing.TB, answer Answer, status int) (value T) {
	t.Helper()
	require.Equal(t, status, answer.Status, answer.Body)
	require.NoError(t, json.Unmarshal([]byte(answer.Body), &value))
	return value
}

// Problem reads an answer that must be a problem of the given type.
func Problem(t testing.TB, answer Answer, kind api.ProblemType) api.Problem {
	t.Helper()
	problem := Decode[api.Problem](t, answer, kind.New("").Status)
	require.Equal(t, kind, problem.Type, answer.Body)
	require.Equal(t, "application/problem+json", answer.Header.Get("Content-Type"))
	return problem
}
