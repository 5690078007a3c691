//go:build bench

package service

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/client"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

const rounds = 5

// operation is one piece of work at each interface that has it. In its texts,
// ID stands for a cluster's id.
type operation struct {
	name string
	// call is "METHOD /path", with an optional Accept header.
	call, accept, body string
	goClient           func(id string) error
	// command gets body as its standard input.
	command string
}

// stopwatch times operations in rounds. Each round at each interface has a
// cluster of its own, which the operations take through its life in order.
type stopwatch struct {
	t       *testing.T
	service *servertest.Process
	table   *tabwriter.Writer
}

func (s stopwatch) run(input string, operations []operation) {
	for _, op := range operations {
		median := func(offered bool, side string, work func(id string)) string {
			if !offered {
				return "-"
			}
			var times timings
			for round := range rounds {
				times = append(times, timed(func() { work(fmt.Sprintf("%s-%s%d", input, side, round)) }))
			}
			return fmt.Sprintf("%.2f", times.percentile(50).Seconds()*1000)
		}
		overHTTP := median(op.call != "", "http", func(id string) {
			status := send(s.service, strings.Replace(op.call, "ID", id, 1), op.body, "Accept: "+op.accept)
			require.Equal(s.t, http.StatusOK, status, "%s of %s", op.name, input)
		})
		fromGo := median(op.goClient != nil, "go", func(id string) { require.NoError(s.t, op.goClient(id), op.name) })
		asCommand := median(op.command != "", "command", func(id string) {
			command := exec.Command(testenv.Binary(s.t), strings.Fields(strings.ReplaceAll(op.command, "ID", id))...)
			command.Stdin = strings.NewReader(op.body)
			_, err := command.Output()
			require.NoError(s.t, err, op.command)
		})
		fmt.Fprintf(s.table, "%s\t%s\t%s\t%s\t%s\n", input, op.name, overHTTP, fromGo, asCommand)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestEveryInterface(t *testing.T) {
	servertest.Management(t)
	service := servertest.Serve(t, "--kubeconfig", testenv.Management(t).Kubeconfig)
	c := &client.Client{URL: service.URL, Attempts: 1}
	watch := stopwatch{t, service, tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	fmt.Printf("Milliseconds, median of %d. Join tokens need a running guest and are not timed.\n", rounds)
	fmt.Fprintln(watch.table, "input\toperation\tHTTP\tGo client\tcommand")
	for _, spec := range specs(t) {
		watch.run(spec.name, renderOperations(t, c, spec.text))
		watch.run(spec.name, fleetOperations(t, c, spec.text))
	}
	watch.run("toolkit", toolkitOperations(t, c))
	watch.run("other", otherOperations(t, c))
	require.NoError(t, watch.table.Flush())
}

func renderOperations(t *testing.T, c *client.Client, text string) []operation {
	const call, command = "POST /clusters/ID/manifests", "render --id ID --config -"
	ctx, spec := t.Context(), client.SpecFile([]byte(text))
	return []operation{
		{"render YAML", call, "", text, func(id string) error { return failure(c.Render(ctx, id, spec)) }, command},
		{"render JSON", call, "application/json", text, nil, command + " -o json"},
		{"render guest", call + "?target=guest", "", text, func(id string) error { return failure(c.RenderGuest(ctx, id, spec)) }, command + " --target guest"},
		{"render to files", "", "", text, nil, command + " --output-dir " + filepath.Join(t.TempDir(), "ID")},
	}
}

func fleetOperations(t *testing.T, c *client.Client, text string) []operation {
	ctx, changed := t.Context(), text+"\ncertificateLifetime: 720h\n"
	plan := func(name, text string) operation {
		return operation{name: name, call: "POST /plans/ID", body: text, goClient: func(id string) error {
			return failure(c.Plan(ctx, id, client.SpecFile([]byte(text)), client.PlanOptions{}))
		}}
	}
	apply := func(name, text string) operation {
		return operation{name: name, call: "PUT /clusters/ID/manifests", body: text, goClient: func(id string) error {
			return failure(c.Apply(ctx, id, client.SpecFile([]byte(text)), client.ApplyOptions{}))
		}}
	}
	plain := func(name, call string, goClient func(id string) error) operation {
		return operation{name: name, call: call, goClient: goClient}
	}
	return []operation{
		plan("plan, new", text), apply("apply, first", text), apply("apply, unchanged", text),
		plan("plan, changed", changed), apply("apply, changed", changed),
		plain("rollback", "PUT /clusters/ID/rollback?revision=1", func(id string) error { return failure(c.Rollback(ctx, id, 1, client.ApplyOptions{})) }),
		plain("status", "GET /clusters/ID/status", func(id string) error { return failure(c.Status(ctx, id)) }),
		plain("revisions", "GET /clusters/ID/revisions", func(id string) error { return failure(c.Revisions(ctx, id)) }),
		plain("manifests", "GET /clusters/ID/manifests", func(id string) error { return failure(c.Manifests(ctx, id, client.Newest)) }),
		plain("spec", "GET /clusters/ID/spec", func(id string) error {
			_, _, err := c.Spec(ctx, id, client.Newest)
			return err
		}),
		plain("list", "GET /clusters", func(string) error { return failure(c.List(ctx, 0, "")) }),
		plain("kubeconfig", "POST /credentials/ID/kubeconfig", func(id string) error { return failure(c.Kubeconfig(ctx, id, api.KubeconfigRequest{})) }),
		plain("delete", "DELETE /clusters/ID/manifests", func(id string) error { return failure(c.Delete(ctx, id, client.DeleteOptions{})) }),
		plain("purge", "DELETE /data/ID", func(id string) error { return failure(c.Purge(ctx, id, client.DeleteOptions{})) }),
	}
}

func toolkitOperations(t *testing.T, c *client.Client) []operation {
	file := servertest.ToolkitFile(t)
	render := func(string) error {
		return failure(c.Render(t.Context(), "acme", client.ToolkitFile([]byte(file), false)))
	}
	return []operation{
		{"render YAML", "POST /clusters/acme/manifests?from=roks", "", file, render, "render --from roks --config -"},
		{name: "convert", body: file, command: "convert --config -"},
	}
}

func otherOperations(t *testing.T, c *client.Client) []operation {
	const addon = "cluster-group-upgrades-operator"
	return []operation{
		{name: "list add-ons", call: "GET /addons", goClient: func(string) error { return failure(c.Addons(t.Context())) }},
		{name: "render an add-on", call: "POST /addons/" + addon + "/manifests", goClient: func(string) error {
			return failure(c.RenderAddon(t.Context(), addon, api.AddonRequest{}))
		}},
		{name: "OpenAPI document", call: "GET /openapi.yaml"},
		{name: "metrics", call: "GET /metrics"},
		{name: "start and exit", command: "--version"},
	}
}
