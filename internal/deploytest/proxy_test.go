//go:build conformance

package deploytest

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/testenv"
)

func example(t *testing.T, name string) []byte {
	t.Helper()
	spec, err := os.ReadFile(testenv.Root("examples", name))
	require.NoError(t, err)
	return spec
}

func TestConformanceEachRoleOpensOnlyItsRoutes(t *testing.T) {
	server := installed(t)
	tokens := map[string]string{}
	for _, role := range []string{"render", "operate", "credentials", "purge", "metrics", "cluster-acme"} {
		tokens[role] = tokenFor(t, server, role)
	}
	replica := startReplica(t, server, "roles", testenv.Pushgateway(t))
	for route, roles := range map[string]string{
		"POST /clusters/acme/manifests":              "render operate cluster-acme",
		"POST /clusters/acme2/manifests":             "render operate",
		"GET /addons":                                "render operate",
		"POST /addons/none/manifests":                "render operate",
		"GET /openapi.yaml":                          "render operate",
		"POST /plans/acme":                           "operate cluster-acme",
		"POST /plans/acme2":                          "operate",
		"PUT /clusters/acme/manifests":               "operate cluster-acme",
		"PUT /clusters/other/manifests":              "operate",
		"PUT /clusters/acme/rollback?revision=1":     "operate cluster-acme",
		"GET /clusters/acme/manifests":               "operate cluster-acme",
		"GET /clusters/acme/spec":                    "operate cluster-acme",
		"GET /clusters/acme/status":                  "operate cluster-acme",
		"GET /clusters/acme2/status":                 "operate",
		"DELETE /clusters/acme/manifests":            "operate cluster-acme",
		"GET /clusters":                              "operate",
		"POST /credentials/acme/kubeconfig":          "credentials cluster-acme",
		"POST /credentials/acme2/kubeconfig":         "credentials",
		"POST /credentials/acme/join-token":          "credentials cluster-acme",
		"DELETE /credentials/acme/join-token/abcdef": "credentials cluster-acme",
		"DELETE /data/acme":                          "purge",
		"GET /metrics":                               "metrics",
	} {
		status, _ := replica.call(t, "", route, nil, "X-Remote-User", "admin")
		assert.Equal(t, http.StatusUnauthorized, status, route)
		for role, token := range tokens {
			status, answer := replica.call(t, token, route, nil)
			if slices.Contains(strings.Fields(roles), role) {
				assert.Contains(t, []int{200, 400, 404, 422}, status, "%s as %s: %s", route, role, answer)
			} else {
				assert.Equal(t, http.StatusForbidden, status, "%s as %s", route, role)
			}
		}
	}
	assert.Contains(t, replica.service.Output(), `:caller"`, "the audit names the caller")
}

func TestConformanceCase28NoSpellingReachesAnotherCluster(t *testing.T) {
	server, spec := installed(t), example(t, "minimal.yaml")
	token := tokenFor(t, server, "cluster-acme")
	replica := startReplica(t, server, "spellings", testenv.Pushgateway(t))
	status, _ := replica.call(t, token, "POST /clusters/acme/manifests", spec, "X-Remote-User", "someone-else")
	require.Equal(t, http.StatusOK, status)
	assert.NotContains(t, replica.service.Output(), "someone-else")

	for _, path := range []string{
		"/clusters/b/manifests", "/clusters/acmeb/manifests", "/clusters/acme%62/manifests", "/clusters/ACME/manifests",
		"/clusters/acme/../b/manifests", "/clusters/acme/%2e%2e/b/manifests", "/clusters/acme/.%2E/b/manifests",
		"/clusters/acme%2f..%2fb/manifests", "/clusters/acme%2Fb/manifests", "/clusters/acme/%252e%252e/b/manifests",
		"/clusters/acme/..;/b/manifests", "/clusters/acme/..%5cb/manifests", "/clusters/acme//b/manifests", "//clusters/b/manifests",
		"/clusters/acme/b/manifests", "/clusters/acme/%2e%2e/%2e%2e/plans/b",
	} {
		for _, method := range []string{http.MethodPost, http.MethodPut} {
			status, answer := replica.call(t, token, method+" "+path, spec)
			assert.Contains(t, []int{400, 403, 404}, status, "%s %s: %.200s", method, path, answer)
		}
	}
}

// Whatever the renderer can put in a set, the shipped roles and policy must let the service write.
func TestConformanceTheServicesRightsSufficeForEveryExample(t *testing.T) {
	server := installed(t)
	kubectl(t, server, "", "create", "priorityclass", "hosted-control-plane")
	kubectl(t, server, "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: fast}\nprovisioner: none.test/none", "create", "-f", "-")
	token := tokenFor(t, server, "operate", "purge")
	replica := startReplica(t, server, "examples", testenv.Pushgateway(t))
	files, err := filepath.Glob(testenv.Root("examples", "*.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		id := strings.TrimSuffix(filepath.Base(file), ".yaml")
		spec := bytes.ReplaceAll(example(t, filepath.Base(file)), []byte("deletionProtection: true"), nil)
		t.Run(id, func(t *testing.T) {
			replica.succeed(t, token, id, spec, "POST /plans/ID", "PUT /clusters/ID/manifests")
			replica.succeed(t, token, id, append(spec, "\nhibernated: true\n"...), "POST /plans/ID", "PUT /clusters/ID/manifests")
			replica.succeed(t, token, id, nil, "PUT /clusters/ID/rollback?revision=1", "GET /clusters", "GET /clusters/ID/status",
				"GET /clusters/ID/manifests", "GET /clusters/ID/revisions", "GET /clusters/ID/spec", "DELETE /clusters/ID/manifests", "DELETE /data/ID")
			assert.Contains(t, kubectl(t, server, "", "get", "namespace", "master-"+id), "Terminating")
		})
	}
}

func TestConformanceTheServicesRightsSufficeForAClusterThatKubectlApplied(t *testing.T) {
	server, spec := installed(t), example(t, "minimal.yaml")
	token := tokenFor(t, server, "operate")
	replica := startReplica(t, server, "adoption", testenv.Pushgateway(t))
	_, set := replica.call(t, token, "POST /clusters/taken/manifests", spec)
	kubectl(t, server, set, "apply", "-f", "-")
	replica.succeed(t, token, "taken", nil, "GET /clusters/ID/status")
	replica.succeed(t, token, "taken", spec, "POST /plans/ID", "PUT /clusters/ID/manifests")
	replica.succeed(t, token, "taken", nil, "DELETE /clusters/ID/manifests")
	assert.Empty(t, kubectl(t, server, "", "get", "deployments", "-n", "master-taken"))
}
