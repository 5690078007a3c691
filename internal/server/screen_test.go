package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/server/servertest"
)

func TestCase28PathsAreRefusedNotNormalised(t *testing.T) {
	service := start(t)
	for _, path := range []string{
		"/clusters/a/%2e%2e/b/manifests", "/clusters/a%2f..%2fb/manifests", "/clusters/a/%2E%2E/b/manifests",
		"/clusters/a/../b/manifests", "/clusters/a/./manifests", "/clusters/../manifests", "/clusters/a/manifests/..",
		"/clusters//a/manifests", "//clusters/a/manifests", "/clusters/%61/manifests", "/clusters/a%252fb/manifests",
		"/clusters/a%00/manifests", `/clusters/a\..\b/manifests`, "/addons/..%2f..%2fa/manifests",
	} {
		for _, method := range []string{"POST", "PUT", "GET", "DELETE"} {
			servertest.Problem(t, service.Do(method+" "+path, spec), api.ProblemBadRequest)
		}
	}
}

func TestUnknownRoutesAndMethods(t *testing.T) {
	service := start(t)
	for _, call := range []string{"GET /", "GET /healthz", "POST /clusters/a/manifests/", "POST /Clusters/a/manifests"} {
		servertest.Problem(t, service.Do(call, ""), api.ProblemNotFound)
	}
	for _, method := range []string{"PATCH", "BREW"} {
		answer := service.Do(method+" /clusters/a/manifests", "")
		servertest.Problem(t, answer, api.ProblemMethodNotAllowed)
		assert.Equal(t, "GET, POST, PUT, DELETE", answer.Header.Get("Allow"))
	}
}

func TestQueriesAreChecked(t *testing.T) {
	service := start(t)
	const apply = "PUT /clusters/acme/manifests"
	for call, want := range map[string]string{
		renderAcme + "?targte=guest":              `targte: unknown query parameter; did you mean "target"?`,
		renderAcme + "?target=host":               "target: unknown value",
		renderAcme + "?target=guest&target=guest": "target: is given more than once",
		renderAcme + "?from=":                     "from: unknown value",
		renderAcme + "?includeRegistry=true":      "includeRegistry: needs from=roks",
		renderAcme + "?target=guest;from=roks":    "the query cannot be read",
		apply + "?dryRun=true":                    "dryRun: unknown query parameter",
		apply + "?resume":                         "resume: unknown value",
		apply + "?wait=300":                       "wait: must be a duration",
		apply + "?wait=2h":                        "wait: must be a duration up to 1h",
		"GET /clusters/acme/spec?revision=0":      "revision: must be a whole number",
		"DELETE /clusters/acme/manifests?force=1": "force: unknown query parameter",
	} {
		problem := servertest.Problem(t, service.Do(call, spec), api.ProblemBadRequest)
		assert.Contains(t, problem.Error(), want)
	}
}

func TestAnEmptyPreconditionIsRefused(t *testing.T) {
	servertest.Problem(t, start(t).Do("DELETE /clusters/acme/manifests", "", "If-Match: "), api.ProblemBadRequest)
}

func TestWebPagesCannotDriveTheListener(t *testing.T) {
	service := servertest.Start(t, servertest.Config{AllowedHosts: []string{"dev.example"}})
	port := portOf(t, service)
	for _, headers := range [][]string{
		{"Origin: https://page.example"},
		{"Origin: null"},
		{"Origin: http://127.0.0.1:1"},
		{"Sec-Fetch-Site: cross-site"},
		{"Sec-Fetch-Site: same-site"},
		{"Host: page.example"},
		{"Host: localhost.page.example:" + port},
		{"Host: page.example:" + port, "Origin: http://page.example:" + port, "Sec-Fetch-Site: same-origin"},
	} {
		servertest.Problem(t, service.Do(renderAcme, spec, headers...), api.ProblemForbidden)
		servertest.Problem(t, service.Do("GET /addons", "", headers...), api.ProblemForbidden)
	}
	for _, header := range []string{"Sec-Fetch-Site: none", "Host: LocalHost:" + port, "Host: [::1]:" + port, "Host: dev.example"} {
		assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec, header).Status, header)
	}
}

func TestBehindTheProxy(t *testing.T) {
	service := servertest.Start(t, servertest.Config{BehindProxy: true})
	const user = "X-Remote-User: alice"
	for _, host := range []string{"planewright.planewright.svc:8443", "planewright.example"} {
		assert.Equal(t, http.StatusOK, service.Do(renderAcme, spec, user, "Host: "+host).Status)
	}
	servertest.Problem(t, service.Do(renderAcme, spec), api.ProblemUnauthenticated)
	// A rebound page can set any X- header, but not another port.
	rebound := service.Do("GET /addons", "", user, "Host: page.example:"+portOf(t, service))
	servertest.Problem(t, rebound, api.ProblemForbidden)
}

func portOf(t *testing.T, service *servertest.Service) string {
	address, err := url.Parse(service.URL)
	require.NoError(t, err)
	return address.Port()
}

func TestRoutesThatNeedAManagementClusterSayHowToGetOne(t *testing.T) {
	service := start(t)
	needing := 0
	for _, route := range service.Routes() {
		answer := service.Do(route.Method+" "+strings.NewReplacer("{", "", "}", "").Replace(strings.ToLower(route.Path)), "")
		if answer.Status >= http.StatusInternalServerError {
			assert.Contains(t, servertest.Problem(t, answer, api.ProblemNoManagementCluster).Detail, "--kubeconfig")
			needing++
		}
	}
	assert.Equal(t, 13, needing)
}
