package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/server/servertest"
)

func TestAuditLineOfARender(t *testing.T) {
	service := servertest.Start(t, servertest.Config{BehindProxy: true})
	answer := service.Do(renderAcme+"?target=guest", secretSpec, "X-Remote-User: alice", "X-Remote-Groups: a|b", "X-Request-Id: order-17")
	require.Equal(t, http.StatusOK, answer.Status, answer.Body)
	assert.Subset(t, service.AuditLine(answer), map[string]any{
		"requestID": "order-17", "caller": "alice", "groups": "a|b", "cluster": "acme", "route": "renderCluster",
		"status": 200.0, "specHash": digest(secretSpec), "outputDigest": digest(answer.Body), "query.target": "guest",
	})
	assert.Contains(t, answer.Body, secretValue)
	assert.NotContains(t, service.AuditLog(), secretValue)
	assert.Equal(t, 1, strings.Count(service.AuditLog(), "\n"))
}

func TestCallerIsTrustedOnlyBehindTheProxy(t *testing.T) {
	service := start(t)
	assert.NotContains(t, service.AuditLine(service.Do(renderAcme, spec, "X-Remote-User: alice")), "caller")
}

func TestRefusalsAreAudited(t *testing.T) {
	service := start(t)
	line := service.AuditLine(service.Do("PUT /clusters/a/%2e%2e/%0a/manifests", spec, `X-Request-Id: a"b`))
	assert.Subset(t, line, map[string]any{"status": 400.0, "problem": string(api.ProblemBadRequest), "path": "/clusters/a/%2e%2e/%0a/manifests"})
	assert.Len(t, line["requestID"], 36, "an id with odd characters is replaced")
}

func TestAWholeJoinTokenInThePathIsNotLogged(t *testing.T) {
	service := start(t)
	for _, dot := range []string{".", "%2E", ":"} {
		line := service.AuditLine(service.Do("DELETE /credentials/acme/join-token/abcdef"+dot+"0123456789abcdef", ""))
		assert.Equal(t, "/credentials/acme/join-token/abcdef", line["path"])
	}
}
