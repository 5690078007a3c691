// Package client calls a Planewright service.
//
// A call that the service or its proxy refuses returns an *api.Problem, which
// errors.Is matches by type:
//
//	_, err := c.Apply(ctx, "acme", client.SpecOf(spec), client.ApplyOptions{CreateOnly: true})
//	if errors.Is(err, api.ProblemPreconditionFailed) {
//		// The id is taken.
//	}
//
// A call is repeated if the service says that it did nothing (busy or
// overloaded). Where its fate is unknown, only a call that is safe to make
// twice is: never a deletion, a credential or a write with a precondition.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/planewright/planewright/api"
)

// DefaultAttempts is how often a call is made at most, unless Client says otherwise.
const DefaultAttempts = 5

// Client is safe for concurrent use. Only URL is required.
type Client struct {
	// URL is the service's, such as https://planewright.planewright.svc:8443.
	URL string
	// Token returns the bearer token for kube-rbac-proxy. It is asked at each
	// attempt, since service account tokens rotate.
	Token func() (string, error)
	// HTTP carries TLS settings. Give it no Timeout shorter than a wait; use the context.
	HTTP *http.Client
	// Attempts is how often a call is made at most. 1 switches retries off.
	Attempts int
}

type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         []byte
	// repeatable calls may be made again even if they may have taken effect.
	repeatable bool
	// begun is set once the service has reported progress.
	begun bool
}

func newRequest(method string, segments ...string) *request {
	r := &request{method: method, query: url.Values{}, header: http.Header{"Accept": {"application/json"}}}
	r.repeatable = method == http.MethodGet
	for _, segment := range segments {
		r.path += "/" + url.PathEscape(segment)
	}
	return r
}

// do makes the call, as often as is safe, and hands a successful answer to read.
func (c *Client) do(ctx context.Context, r *request, read func(*http.Response) error) error {
	backoff := 200 * time.Millisecond
	for attempt := 1; ; attempt++ {
		err := c.attempt(ctx, r, read)
		if err == nil || attempt >= cmp.Or(c.Attempts, DefaultAttempts) || !r.mayRetry(err) {
			return err
		}
		pause := backoff
		if problem, ok := errors.AsType[*api.Problem](err); ok {
			pause = max(pause, problem.RetryAfter)
		}
		select {
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		// Jitter keeps callers that were refused together from returning together.
		case <-time.After(pause + rand.N(backoff)):
		}
		backoff = min(2*backoff, 5*time.Second)
	}
}

// ErrNoAnswer marks a call whose answer did not arrive whole. It may have taken effect.
var ErrNoAnswer = errors.New("no answer from the service")

func noAnswer(err error) error { return fmt.Errorf("%w: %w", ErrNoAnswer, err) }

func (r *request) mayRetry(err error) bool {
	if errors.Is(err, api.ProblemBusy) || errors.Is(err, api.ProblemOverloaded) {
		return r.repeatable || !r.begun
	}
	return r.repeatable && (errors.Is(err, ErrNoAnswer) || errors.Is(err, api.ProblemUpstream) ||
		errors.Is(err, api.ProblemUnavailable) || errors.Is(err, api.ProblemTimeout))
}

func (c *Client) attempt(ctx context.Context, r *request, read func(*http.Response) error) error {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, strings.TrimSuffix(c.URL, "/")+r.path, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	outgoing.URL.RawQuery = r.query.Encode()
	maps.Copy(outgoing.Header, r.header)
	if c.Token != nil {
		token, err := c.Token()
		if err != nil {
			return fmt.Errorf("get the bearer token: %w", err)
		}
		outgoing.Header.Set("Authorization", "Bearer "+strings.TrimSpace(token))
	}
	transport := *cmp.Or(c.HTTP, http.DefaultClient)
	// The service never redirects. A proxy does for an id such as "..", to another cluster's path.
	transport.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := transport.Do(outgoing)
	if err != nil {
		return noAnswer(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return problemOf(response)
	}
	return read(response)
}

func problemOf(response *http.Response) *api.Problem {
	body, _ := io.ReadAll(io.LimitReader(response.Body, api.MaxBodyBytes)) // the status says enough
	problem := new(api.Problem)
	if json.Unmarshal(body, problem) != nil || problem.Type == "" {
		const longest = 200
		problem = proxyProblem(response.StatusCode).New(fmt.Sprintf("%s: %.*s", response.Status, longest, bytes.TrimSpace(body)))
		problem.Status = response.StatusCode
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		problem.RetryAfter = time.Duration(seconds) * time.Second
	}
	return problem
}

// proxyProblem classes an answer that came from something in front of the
// service. Its 404 is no ProblemNotFound, since it says nothing of a cluster.
func proxyProblem(status int) api.ProblemType {
	switch {
	case status == http.StatusUnauthorized:
		return api.ProblemUnauthenticated
	case status == http.StatusForbidden:
		return api.ProblemForbidden
	case status == http.StatusTooManyRequests:
		return api.ProblemOverloaded
	case status >= http.StatusInternalServerError:
		return api.ProblemUpstream
	default:
		return api.ProblemBadRequest
	}
}

func readAll(response *http.Response) ([]byte, error) {
	var body bytes.Buffer
	const trusted = 16 << 20
	body.Grow(int(min(max(response.ContentLength, 0), trusted)) + bytes.MinRead)
	if _, err := body.ReadFrom(response.Body); err != nil {
		return nil, noAnswer(err)
	}
	return body.Bytes(), nil
}

func readJSON(response *http.Response, into any) error {
	body, err := readAll(response)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("decode the service's answer: %w", err)
	}
	return nil
}

// fetch makes a call whose answer is a T.
func (c *Client) fetch[T any](ctx context.Context, r *request) (*T, error) {
	answer := new(T)
	if err := c.do(ctx, r, func(response *http.Response) error { return readJSON(response, answer) }); err != nil {
		return nil, err
	}
	return answer, nil
}
