package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// execute runs a command line in this process.
func execute(t *testing.T, stdin string, args ...string) (stdout, stderr string, err error) {
	var out, messages bytes.Buffer
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&messages)
	err = root.ExecuteContext(t.Context())
	return out.String(), messages.String(), err
}

func renderAcme(t *testing.T, spec string, flags ...string) (stdout, stderr string, err error) {
	return execute(t, spec, append([]string{"render", "--id", "acme", "--config", "-"}, flags...)...)
}

func TestRenderAndServeGiveTheSameBytes(t *testing.T) {
	const image = "--image=registry.example/planewright:v1"
	service := servertest.Serve(t, image)
	compare := func(spec, query, accept string, flags ...string) {
		answer := service.Do("POST /clusters/acme/manifests"+query, spec, "Accept: "+accept)
		require.Equal(t, http.StatusOK, answer.Status, answer.Body)
		printed, _, err := renderAcme(t, spec, append(flags, image)...)
		require.NoError(t, err)
		assert.Equal(t, answer.Body, printed)
	}
	examples, err := filepath.Glob(testenv.Root("examples", "*.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, examples)
	for _, path := range examples {
		spec, err := os.ReadFile(path)
		require.NoError(t, err)
		compare(string(spec), "", "*/*")
		compare(string(spec), "?target=guest", "*/*", "--target=guest")
		compare(string(spec), "", "application/json", "-o", "json")
	}
	compare(servertest.ToolkitFile(t), "?from=roks&includeRegistry=true", "*/*", "--from=roks", "--include-registry")
}

func TestTheToolkitsCommandLineWorks(t *testing.T) {
	dir := t.TempDir()
	config, pullSecret, output := filepath.Join(dir, "cluster.yaml"), filepath.Join(dir, "pull.json"), filepath.Join(dir, "out")
	require.NoError(t, os.WriteFile(config, []byte(servertest.ToolkitFile(t)+"kmsAPIKey: x\n"), 0o600))
	require.NoError(t, os.WriteFile(pullSecret, []byte(`{"auths": {}}`), 0o600))
	stdout, stderr, err := execute(t, "", "render", "--from", "roks",
		"--config", config, "--pull-secret", pullSecret, "--output-dir", output, "--include-registry")
	require.NoError(t, err)
	assert.Empty(t, stdout)
	assert.Regexp(t, "warning: .*kmsAPIKey", stderr)
	assert.FileExists(t, filepath.Join(output, "deployment_master-acme_cluster-version-operator.yaml"))
}

func TestKustomizeBuildsTheOutputDirectory(t *testing.T) {
	for _, target := range []string{"--target=management", "--target=guest"} {
		dir := t.TempDir()
		_, _, err := renderAcme(t, servertest.Spec, target, "--output-dir", dir)
		require.NoError(t, err)
		built, err := exec.Command(testenv.Program(t, "kubectl"), "kustomize", dir).CombinedOutput()
		require.NoError(t, err, string(built))
		printed, _, err := renderAcme(t, servertest.Spec, target)
		require.NoError(t, err)
		assert.Equal(t, strings.Count(printed, "\nkind: "), strings.Count(string(built), "\nkind: "))
	}
}

func TestBadInputWritesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	for want, test := range map[string]struct{ spec, flag string }{
		`replica: unknown field`: {servertest.Spec + "replica: 1", "--target=guest"},
		"larger than the limit":  {servertest.Spec + strings.Repeat("#", api.MaxBodyBytes), "--target=guest"},
		"id: ":                   {servertest.Spec, "--id="},
		"--config: ":             {servertest.Spec, "--config="},
		"no such file":           {servertest.Spec, "--config=absent.yaml"},
		"--target: ":             {servertest.Spec, "--target=host"},
		"--from: ":               {servertest.Spec, "--from=helm"},
		"needs --from roks":      {servertest.Spec, "--include-registry"},
		"--image: ":              {servertest.Spec, "--image=a b"},
		"--namespace-prefix: ":   {servertest.Spec, "--namespace-prefix=Tenant_"},
		"--catalog: ":            {servertest.Spec, "--catalog=absent"},
		"--pushgateway: ":        {servertest.Spec, "--pushgateway=gateway:9091"},
	} {
		stdout, _, err := renderAcme(t, test.spec, test.flag, "--output-dir", dir)
		assert.ErrorContains(t, err, want)
		assert.Empty(t, stdout)
		assert.NoDirExists(t, dir)
	}
}

func TestAnEmptyOutputDirectoryPrintsNoSecrets(t *testing.T) {
	stdout, _, err := renderAcme(t, servertest.Spec, "--output-dir=")
	assert.ErrorContains(t, err, "--output-dir: ")
	assert.Empty(t, stdout)
}

func TestRenderPushesOnceAndSurvivesAnOutage(t *testing.T) {
	pushes := make(chan string, 2)
	gateway := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		pushes <- r.Method + " " + r.URL.Path + " " + string(body)
	}))
	flag := "--pushgateway=" + strings.Replace(gateway.URL, "//", "//user:hunter2@", 1)
	want, _, err := renderAcme(t, servertest.Spec, flag)
	require.NoError(t, err)
	require.Len(t, pushes, 1)
	assert.Regexp(t, `(?s)^POST /metrics/job/planewright-render/instance/acme .*planewright_batch_render_objects`, <-pushes)

	gateway.Close()
	got, stderr, err := renderAcme(t, servertest.Spec, flag)
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Contains(t, stderr, "warning: push metrics")
	assert.NotContains(t, stderr, "hunter2")
}
