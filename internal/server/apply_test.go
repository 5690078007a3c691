package server_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

const acceptEvents = "Accept: application/x-ndjson"

func startManaged(t *testing.T) *servertest.Service {
	return servertest.Start(t, servertest.Config{Management: servertest.Management(t)})
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// intercepted is the management cluster with a hook before each request, which may fail it.
func intercepted(t *testing.T, before func(*http.Request) error) *rest.Config {
	config := rest.CopyConfig(servertest.Management(t))
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if err := before(r); err != nil {
				return nil, err
			}
			return next.RoundTrip(r)
		})
	})
	return config
}

func outcome(t *testing.T, answer servertest.Answer) api.Outcome {
	t.Helper()
	return servertest.Decode[api.Outcome](t, answer, http.StatusOK)
}

func TestAClustersLife(t *testing.T) {
	service := startManaged(t)
	const manifests = " /clusters/life/manifests"
	servertest.Problem(t, service.Do("GET /clusters/life/status", ""), api.ProblemNotFound)
	assert.NotEmpty(t, outcome(t, service.Do("POST /plans/life", secretSpec)).Images)

	created := service.Do("PUT"+manifests, secretSpec, "If-None-Match: *")
	first := outcome(t, created)
	assert.Equal(t, first.ETag, created.Header.Get("ETag"))
	assert.Subset(t, service.AuditLine(created), map[string]any{
		"revision": 1.0, "changed": float64(len(first.Changes)), "outputDigest": digest(service.Do("POST"+manifests, secretSpec).Body),
	})
	servertest.Problem(t, service.Do("PUT"+manifests, secretSpec, "If-None-Match: *"), api.ProblemPreconditionFailed)

	changed := secretSpec + "replicas: 2\n"
	plan := service.Do("POST /plans/life", changed)
	assert.Equal(t, 2, outcome(t, service.Do("PUT"+manifests, changed, "If-Match: "+plan.Header.Get("ETag"))).Revision)
	for call, body := range map[string]string{"PUT" + manifests: changed, "DELETE" + manifests: "", "PUT /clusters/life/rollback?revision=1": ""} {
		servertest.Problem(t, service.Do(call, body, "If-Match: "+first.ETag), api.ProblemPreconditionFailed)
	}
	refused := servertest.Problem(t, service.Do("PUT"+manifests, secretSpec+"etcd: {replicas: 1}"), api.ProblemRefused)
	assert.Contains(t, fields(refused.Errors), "etcd.replicas")

	servertest.Problem(t, service.Do("PUT /clusters/life/rollback", ""), api.ProblemBadRequest)
	rolledBack := service.Do("PUT /clusters/life/rollback?revision=1", "")
	assert.Equal(t, 3, outcome(t, rolledBack).Revision)
	assert.Subset(t, service.AuditLine(rolledBack), map[string]any{"query.revision": "1", "outputDigest": digest(service.Do("POST"+manifests, secretSpec).Body)})
	assert.Len(t, servertest.Decode[api.RevisionList](t, service.Do("GET /clusters/life/revisions", ""), http.StatusOK).Items, 3)
	assert.EqualValues(t, 2, servertest.Decode[api.Cluster](t, service.Do("GET /clusters/life/spec?revision=2", ""), http.StatusOK).Replicas)
	status := service.Do("GET /clusters/life/status", "")
	assert.True(t, servertest.Decode[api.Status](t, status, http.StatusOK).Applied)
	for _, call := range []string{"GET" + manifests, "GET /clusters/life/spec"} {
		answer := service.Do(call, "", "Accept: application/yaml")
		assert.Equal(t, status.Header.Get("ETag"), answer.Header.Get("ETag"))
		assert.Contains(t, answer.Body, "masked")
		assert.NotContains(t, answer.Body, secretValue)
	}
	assert.Len(t, servertest.Decode[api.ClusterList](t, service.Do("GET /clusters?limit=1", ""), http.StatusOK).Items, 1)

	servertest.Problem(t, service.Do("DELETE /data/life", ""), api.ProblemRefused)
	outcome(t, service.Do("DELETE"+manifests, ""))
	servertest.Problem(t, service.Do("PUT"+manifests, spec), api.ProblemRefused)
	outcome(t, service.Do("PUT"+manifests+"?resume=true", spec))
	outcome(t, service.Do("DELETE"+manifests, ""))
	outcome(t, service.Do("DELETE /data/life", ""))
	assert.NotContains(t, service.AuditLog(), secretValue)
}

func TestABodyThatWouldBeIgnoredIsRefused(t *testing.T) {
	service := startManaged(t)
	const deleteOptions = `{"dryRun": ["All"]}`
	state := func() api.State {
		return servertest.Decode[api.Status](t, service.Do("GET /clusters/dry/status", ""), http.StatusOK).State
	}
	outcome(t, service.Do("PUT /clusters/dry/manifests", spec))
	for _, call := range []string{"DELETE /clusters/dry/manifests", "PUT /clusters/dry/rollback?revision=1"} {
		assert.Contains(t, servertest.Problem(t, service.Do(call, deleteOptions), api.ProblemBadRequest).Detail, "takes no body")
	}
	assert.Equal(t, api.StateProgressing, state())

	deleted := service.Do("DELETE /clusters/dry/manifests", "{}\n")
	outcome(t, deleted)
	assert.NotContains(t, service.AuditLine(deleted), "specHash")
	servertest.Problem(t, service.Do("DELETE /data/dry", deleteOptions), api.ProblemBadRequest)
	assert.Equal(t, api.StateDeleted, state())
}

func TestKubeconfigIsIssuedAndAudited(t *testing.T) {
	service := servertest.Start(t, servertest.Config{Management: servertest.Management(t), BehindProxy: true})
	const call, alice = "POST /credentials/keys/kubeconfig", "X-Remote-User: alice"
	outcome(t, service.Do("PUT /clusters/keys/manifests", spec, alice))

	file := service.Do(call, "", alice)
	assert.Equal(t, "no-store", file.Header.Get("Cache-Control"))
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(file.Body))
	require.NoError(t, err)
	assert.Equal(t, "https://api.acme.example:6443", config.Host)

	answer := service.Do(call, "role: viewer", alice, acceptJSON)
	issued := servertest.Decode[api.Kubeconfig](t, answer, http.StatusOK)
	assert.Contains(t, issued.User, "alice")
	assert.Subset(t, service.AuditLine(answer)["issued"], map[string]any{"user": issued.User, "groups": []any{"planewright:viewers"}})
	assert.NotContains(t, service.AuditLog(), "client-key-data")

	for _, body := range []string{"rol: viewer", "ttl: 1000h", "ttl: soon"} {
		servertest.Problem(t, service.Do(call, body, alice), api.ProblemInvalid)
	}
}

func TestAWaitThatRunsOutGives202WithTheStatus(t *testing.T) {
	answer := startManaged(t).Do("PUT /clusters/slow/manifests?wait=100ms", spec)
	status := servertest.Decode[api.Outcome](t, answer, http.StatusAccepted).Status
	require.NotNil(t, status)
	assert.Equal(t, api.StateProgressing, status.State)
}

func events(t *testing.T, body string) (all []api.Event) {
	for line := range strings.Lines(body) {
		var event api.Event
		require.NoError(t, json.Unmarshal([]byte(line), &event))
		all = append(all, event)
	}
	return all
}

func TestStreamsEndWithTheResult(t *testing.T) {
	service := startManaged(t)
	const call = "PUT /clusters/streamed/manifests"
	all := events(t, service.Do(call, spec, acceptEvents).Body)
	assert.Equal(t, api.StepChecked, all[0].Step)
	last := all[len(all)-1]
	assert.Equal(t, api.StepDone, last.Step)
	assert.Equal(t, 1, last.Outcome.Revision)

	text := service.Do(call+"?wait=100ms", spec, "Accept: text/plain")
	assert.Regexp(t, `\n +[0-9.]+s  unready  revision 1 is applied but not ready; .*etcd: .+\n$`, text.Body)
	servertest.Problem(t, service.Do(call, spec+"etcd: {replicas: 1}", acceptEvents), api.ProblemRefused)
}

func TestAFailureInMidStreamIsItsLastLine(t *testing.T) {
	var broken atomic.Bool
	broken.Store(true)
	service := servertest.Start(t, servertest.Config{Management: intercepted(t, func(r *http.Request) error {
		if broken.Load() && r.Method != http.MethodGet && strings.Contains(r.URL.Path, "/statefulsets") {
			return assert.AnError
		}
		return nil
	})})
	const call = "PUT /clusters/broken/manifests"
	answer := service.Do(call, spec, acceptEvents)
	all := events(t, answer.Body)
	last := all[len(all)-1]
	require.Equal(t, api.StepFailed, last.Step)
	assert.GreaterOrEqual(t, last.Problem.Status, http.StatusBadGateway)
	assert.EqualValues(t, last.Problem.Status, service.AuditLine(answer)["status"])

	broken.Store(false)
	outcome(t, service.Do(call, spec))
}

// startWaiting returns once a streamed PUT has applied its set and waits for readiness.
func startWaiting(t *testing.T, service *servertest.Service, id string) *bufio.Scanner {
	response, err := http.DefaultClient.Do(service.Request("PUT /clusters/"+id+"/manifests?wait=1h", spec, acceptEvents))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, response.Body.Close()) })
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() && events(t, lines.Text())[0].Step != api.StepWaiting {
		require.NotContains(t, lines.Text(), `"problem"`)
	}
	return lines
}

func TestAWaitHoldsNeitherTheLockNorAWritersPlace(t *testing.T) {
	service := servertest.Start(t, servertest.Config{Management: servertest.Management(t), MaxOperations: 1})
	startWaiting(t, service, "patient")
	assert.Equal(t, 2, outcome(t, service.Do("PUT /clusters/patient/manifests", spec+"replicas: 2")).Revision)
}

func TestShutdownEndsAWaitWithTheStatus(t *testing.T) {
	service := startManaged(t)
	lines := startWaiting(t, service, "restarted")
	service.Stop()
	var last api.Event
	for lines.Scan() {
		last = events(t, lines.Text())[0]
	}
	require.Equal(t, api.StepUnready, last.Step)
	assert.True(t, last.Outcome.Status.Applied)
}

func TestAManagementClusterThatIsDownSparesRenders(t *testing.T) {
	service := servertest.Start(t, servertest.Config{Management: &rest.Config{Host: "http://" + testenv.FreeAddress(t)}})
	answer := service.Do("GET /clusters/acme/status", "")
	assert.Contains(t, []int{http.StatusBadGateway, http.StatusServiceUnavailable}, answer.Status)
	assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec).Status)
	assert.Equal(t, http.StatusOK, probe(t, service, "/readyz"))
}
