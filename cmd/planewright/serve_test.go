package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/doctest"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestServeRefusesBadFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--behind-proxy --listen=192.0.2.1:8080": "needs --listen on loopback",
		"--listen=8080":                          "--listen: ",
		"--listen=":                              "--listen: ",
		"--listen=127.0.0.1:0 --probe-listen=x":  "--probe-listen: ",
		"--kubeconfig=":                          "--kubeconfig: ",
		"--allowed-registries=":                  "--allowed-registries: ",
		"--allowed-priority-classes=":            "--allowed-priority-classes: ",
		"--kubeconfig=absent":                    "absent",
		"--kubeconfig=a --in-cluster":            "none of the others",
		"--service-account=a/b":                  "namespace-role",
		"--max-renders=0":                        "more than zero",
	} {
		_, _, err := execute(t, "", append([]string{"serve"}, strings.Fields(flags)...)...)
		assert.ErrorContains(t, err, want, flags)
	}
}

func TestServeTouchesAClusterOnlyWhenTold(t *testing.T) {
	t.Setenv("KUBECONFIG", testenv.Management(t).Kubeconfig)
	service := servertest.Serve(t)
	servertest.Problem(t, service.Do("PUT /clusters/acme/manifests", servertest.Spec), api.ProblemNoManagementCluster)

	require.NoError(t, service.Signal(syscall.SIGTERM))
	<-service.Exited()
	assert.Contains(t, service.Output(), `"msg":"audit"`)
	assert.Regexp(t, `"msg":"shutting down".*\n$`, service.Output())
}

func TestPolicyFlags(t *testing.T) {
	servertest.Management(t)
	service := servertest.Serve(t, "--kubeconfig", testenv.Management(t).Kubeconfig,
		"--allowed-registries=registry.k8s.io,mirror.example/k8s", "--allowed-priority-classes=gold", "--release-registries=quay.io")
	for spec, field := range map[string]string{
		servertest.Spec + "components: {kube-scheduler: {image: other.example/scheduler}}": "components.kube-scheduler.image",
		servertest.Spec + "placement: {priorityClassName: silver}":                         "placement.priorityClassName",
		"endpoint: {host: a.example}\nopenshift: {baseDomain: a.example, controlPlaneOperator: {image: a.example/b}, releaseImage: '" +
			testenv.FreeAddress(t) + "/release:4.17.3'}": "openshift.releaseImage",
	} {
		problem := servertest.Problem(t, service.Do("PUT /clusters/policy/manifests", spec), api.ProblemInvalid)
		assert.Equal(t, field, problem.Errors[0].Field)
	}
}

func TestABrokenAddonIsReportedAndStopsNoOther(t *testing.T) {
	catalog := t.TempDir()
	for name, text := range map[string]string{"good": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}", "broken": "kind: ["} {
		require.NoError(t, os.Mkdir(filepath.Join(catalog, name), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(catalog, name, "objects.yaml"), []byte(text), 0o644))
	}
	service := servertest.Serve(t, "--catalog", catalog)
	assert.Regexp(t, "broken.*objects.yaml", service.Output())
	assert.Contains(t, service.Do("POST /addons/good/manifests", "").Body, "name: settings")

	_, stderr, err := renderAcme(t, servertest.Spec+"addons: [{name: good}]", "--catalog", catalog)
	require.NoError(t, err)
	assert.Regexp(t, "broken.*objects.yaml", stderr)
}

func TestHostileBodiesAreRefusedUnderAMemoryCap(t *testing.T) {
	// Go maps its heap 64 MiB at a time, and each thread's stack counts too.
	service := servertest.ServeUnder(t, "327680")
	var senders sync.WaitGroup
	for name, body := range servertest.HostileBodies() {
		senders.Go(func() {
			for _, call := range []string{"/clusters/acme/manifests", "/clusters/acme/manifests?from=roks", "/addons/cloud-credential-operator/manifests"} {
				answer := service.Do("POST "+call, body)
				for answer.Status == http.StatusTooManyRequests {
					answer = service.Do("POST "+call, body)
				}
				assert.Contains(t, []int{400, 413, 422}, answer.Status, "%s at %s", name, call)
				assert.Less(t, len(answer.Body), 128<<10, "%s at %s", name, call)
			}
		})
	}
	senders.Wait()
	assert.Equal(t, http.StatusOK, service.Do("POST /clusters/acme/manifests", servertest.Spec).Status)
}

func TestPortalPage(t *testing.T) {
	servertest.Management(t)
	service := servertest.Serve(t, "--kubeconfig", testenv.Management(t).Kubeconfig)
	doctest.Run(t, testenv.Root("docs", "portal.md"), doctest.Setting{Replace: []string{"http://localhost:8080", service.URL}})
}

func TestCommandsPage(t *testing.T) {
	path := testenv.Root("docs", "commands.md")
	doctest.Run(t, path, doctest.Setting{Replace: []string{
		"planewright render", testenv.Binary(t) + " render", "examples/", testenv.Root("examples") + "/",
	}})

	page, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, flags := range []*pflag.FlagSet{serveCommand().Flags(), renderCommand().Flags()} {
		flags.VisitAll(func(flag *pflag.Flag) { assert.Contains(t, string(page), "`--"+flag.Name+"`") })
	}
}
