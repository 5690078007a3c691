package server_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	spec       = servertest.Spec
	renderAcme = "POST /clusters/acme/manifests"
	acceptJSON = "Accept: application/json"
	// secretSpec holds secretValue, which must appear in a render and nowhere else.
	secretValue = "hunter2hunter2"
	secretSpec  = spec + "addons: [{name: cluster-api-provider-aws, values: {AWS_B64ENCODED_CREDENTIALS: " + secretValue + "aa}}]\n"
)

func start(t *testing.T) *servertest.Service { return servertest.Start(t, servertest.Config{}) }

func digest(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

func fields(faults api.Faults) (names []string) {
	for _, fault := range faults {
		names = append(names, fault.Field)
	}
	return names
}

type list struct{ Items []map[string]any }

func TestYAMLAndJSONHoldTheSameObjects(t *testing.T) {
	service := start(t)
	asYAML, asJSON := service.Do(renderAcme, spec), service.Do(renderAcme, spec, acceptJSON)
	require.Equal(t, http.StatusOK, asYAML.Status, asYAML.Body)
	assert.Equal(t, "application/yaml", asYAML.Header.Get("Content-Type"))

	var documents []map[string]any
	for _, text := range strings.SplitAfter(asYAML.Body, "\n---\n") {
		var document map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(strings.TrimSuffix(text, "---\n")), &document))
		documents = append(documents, document)
	}
	assert.Equal(t, "Namespace", documents[0]["kind"])
	assert.Equal(t, documents, servertest.Decode[list](t, asJSON, http.StatusOK).Items)
	for _, answer := range []servertest.Answer{asYAML, asJSON} {
		assert.Equal(t, `"`+digest(answer.Body)+`"`, answer.Header.Get("ETag"))
	}
}

func TestAcceptChoosesTheEncoding(t *testing.T) {
	service := start(t)
	for accept, want := range map[string]string{
		"*/*":                               "application/yaml",
		"text/html":                         "application/yaml",
		"application/json, text/plain, */*": "application/json",
		"Application/JSON; charset=utf-8":   "application/json",
		"application/json;q=0.5, application/yaml": "application/yaml",
	} {
		assert.Equal(t, want, service.Do(renderAcme, spec, "Accept: "+accept).Header.Get("Content-Type"), accept)
	}
}

func TestContentTypeIsIgnored(t *testing.T) {
	service := start(t)
	const asJSON = `{"kubernetes": {"version": "v1.34.3"}, "endpoint": {"host": "api.acme.example"}}`
	want := service.Do(renderAcme, spec, "Content-Type: application/json")
	require.Equal(t, http.StatusOK, want.Status)
	assert.Equal(t, want.Body, service.Do(renderAcme, asJSON, "Content-Type: application/x-www-form-urlencoded").Body)
}

func TestGuestTargetUnwrapsTheGuestObjects(t *testing.T) {
	service := start(t)
	guest := service.Do(renderAcme+"?target=guest", spec).Body
	assert.Contains(t, guest, "\nkind: ClusterRoleBinding\n")
	assert.NotContains(t, guest, "\nkind: StatefulSet\n")
	assert.Equal(t, service.Do(renderAcme, spec).Body, service.Do(renderAcme+"?target=management", spec).Body)
}

func TestConcurrentRendersShareNoBytes(t *testing.T) {
	service := start(t)
	var callers sync.WaitGroup
	for i := range 8 {
		call := fmt.Sprintf("POST /clusters/tenant-%s/manifests", strings.Repeat("x", i+1))
		want := service.Do(call, spec).Body
		callers.Go(func() {
			for range 20 {
				assert.Equal(t, digest(want), digest(service.Do(call, spec).Body))
			}
		})
	}
	callers.Wait()
}

func TestCase27EveryFaultIsInOneProblem(t *testing.T) {
	answer := start(t).Do("POST /clusters/Acme/manifests", `
kubernetes: {version: v1.34.3}
endpoint: {host: api.acme.example, port: 99999}
replica: 1
components: {etcd: {resources: {requests: {cpu: lots}}}}`)
	problem := servertest.Problem(t, answer, api.ProblemInvalid)
	assert.ElementsMatch(t, []string{"id", "endpoint.port", "replica", "components.etcd.resources.requests.cpu"}, fields(problem.Errors))
	assert.Equal(t, answer.Header.Get("X-Request-Id"), problem.RequestID)
}

func TestUnreadableBodiesNameTheCause(t *testing.T) {
	service := start(t)
	for body, cause := range map[string]string{
		"":                                 "empty",
		"[1]":                              "mapping",
		strings.ReplaceAll(spec, "\n", ""): "--data-binary",
	} {
		assert.Contains(t, servertest.Problem(t, service.Do(renderAcme, body), api.ProblemUnreadable).Detail, cause)
	}
	compressed := service.Do(renderAcme, spec, "Content-Encoding: gzip")
	assert.Contains(t, servertest.Problem(t, compressed, api.ProblemUnreadable).Detail, "compressed")
}

func TestBodyLimitIsExact(t *testing.T) {
	service := start(t)
	full := spec + strings.Repeat("#", api.MaxBodyBytes-len(spec))
	assert.Equal(t, http.StatusOK, service.Do(renderAcme, full).Status)
	servertest.Problem(t, service.Do(renderAcme, full+"#"), api.ProblemTooLarge)

	chunked := service.Request(renderAcme, full+"#")
	chunked.ContentLength = -1
	response, err := http.DefaultClient.Do(chunked)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode)
}

func TestToolkitWarningsCannotBreakTheHeaders(t *testing.T) {
	service := start(t)
	file := servertest.ToolkitFile(t) + "\"a\\r\\nSet-Cookie: b=\\\"c\\\\\\u00e9\": 1\n"
	for i := range 100 {
		file += fmt.Sprintf("z%d%s: 1\n", i, strings.Repeat("z", 500))
	}
	answer := service.Do(renderAcme+"?from=roks", file)
	require.Equal(t, http.StatusOK, answer.Status, answer.Body)
	assert.Empty(t, answer.Header.Values("Set-Cookie"))
	warnings := answer.Header.Values("Warning")
	require.NotEmpty(t, warnings)
	for _, warning := range warnings {
		assert.Regexp(t, `^299 - "([ !#-\[\]-~]|\\[ -~])+"$`, warning)
	}
	assert.Less(t, len(strings.Join(warnings, "")), 4<<10, "proxies allow little room for headers")
	assert.Contains(t, warnings[len(warnings)-1], "more")
}

func TestAddonRoutes(t *testing.T) {
	service := start(t)
	catalog := servertest.Decode[api.AddonList](t, service.Do("GET /addons", ""), http.StatusOK)
	assert.Len(t, catalog.Items, 4)

	const call = "POST /addons/governance-policy-propagator/manifests"
	alone := service.Do(call, "")
	require.Equal(t, http.StatusOK, alone.Status, alone.Body)
	assert.Contains(t, alone.Body, "\nkind: Deployment\n")
	assert.NotEmpty(t, alone.Header.Values("Warning"), "its prerequisites")
	servertest.Problem(t, service.Do(call, "values: {NO_SUCH: x}"), api.ProblemInvalid)
	servertest.Problem(t, service.Do("POST /addons/none/manifests", ""), api.ProblemNotFound)
}
