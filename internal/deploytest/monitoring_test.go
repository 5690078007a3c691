//go:build conformance

package deploytest

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/testenv"
)

func promtool(t *testing.T, dir, stdin string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Program(t, "promtool"), args...)
	command.Dir, command.Stdin = dir, strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestConformanceCase24TheGatewayShowsEachReplicaUntilItStops(t *testing.T) {
	server, gateway := installed(t), testenv.Pushgateway(t)
	token := tokenFor(t, server, "operate", "metrics")
	first, second := startReplica(t, server, "first", gateway), startReplica(t, server, "second", gateway)
	for _, replica := range []*replica{first, second} {
		replica.succeed(t, token, "watched", example(t, "minimal.yaml"), "PUT /clusters/ID/manifests")
	}
	gateway.Await(t, "planewright_apply_duration_seconds", "planewright", "first", "second")
	require.NoError(t, second.service.Signal(syscall.SIGTERM))
	gateway.Await(t, "push_time_seconds", "planewright", "first")

	// A replica that starts now finds a cluster, and its keeper's report, in its first survey.
	report, err := json.Marshal(layout.KeeperStatus{Format: layout.KeeperStatusFormat, EarliestExpiry: time.Now().Add(time.Hour)})
	require.NoError(t, err)
	kubectl(t, server, "", "create", "configmap", "-n", "master-watched", layout.KeeperStatusName, "--from-literal="+layout.KeeperStatusKey+"="+string(report))
	kubectl(t, server, "", "label", "configmap", "-n", "master-watched", layout.KeeperStatusName, layout.ClusterLabel+"=watched")
	third := startReplica(t, server, "third", gateway)
	gateway.Await(t, "planewright_clusters", "planewright", "first", "third")
	var metrics string
	for _, replica := range []*replica{first, third} {
		status, text := replica.call(t, token, "GET /metrics", nil)
		require.Equal(t, http.StatusOK, status)
		promtool(t, "", text, "check", "metrics")
		metrics += text
	}
	for _, name := range regexp.MustCompile(`planewright_\w+`).FindAllString(kustomize(t, testenv.Root("deploy/overlays/monitoring")), -1) {
		assert.True(t, regexp.MustCompile(`(?m)^`+name+`[{ ]`).MatchString(metrics), "a rule or panel uses %s, which the service does not report", name)
	}
}

func TestConformanceRulesAndPanelsPassPromtool(t *testing.T) {
	documents, dir := kustomize(t, testenv.Root("deploy/overlays/monitoring")), t.TempDir()
	rules := objectIn[struct{ Spec json.RawMessage }](t, documents, "PrometheusRule", "planewright")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rules.yaml"), rules.Spec, 0o600))
	promtool(t, dir, "", "check", "rules", "rules.yaml")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	promtool(t, dir, "", "test", "rules", "alerts.yaml")

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	file := objectIn[corev1.ConfigMap](t, documents, "ConfigMap", "planewright-dashboard").Data["planewright.json"]
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(file, "$__rate_interval", "5m")), &dashboard))
	require.NotEmpty(t, dashboard.Panels)
	queries := "groups:\n- name: panels\n  rules:\n"
	for _, panel := range dashboard.Panels {
		queries += "  - record: panel\n    expr: |\n      " + panel.Targets[0].Expr + "\n"
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "panels.yaml"), []byte(queries), 0o600))
	promtool(t, dir, "", "check", "rules", "--lint=none", "panels.yaml")
}
