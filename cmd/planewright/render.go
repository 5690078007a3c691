package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/outputdir"
	"github.com/planewright/planewright/internal/release"
	"github.com/planewright/planewright/internal/render"
)

type renderOptions struct {
	rendererOptions
	request           render.Request
	config, from      string
	target, output    string
	outputDir, pushTo string
}

func renderCommand() *cobra.Command {
	var o renderOptions
	command := &cobra.Command{
		Use:   "render --id ID --config FILE",
		Short: "Print a control plane's manifests, as POST /clusters/ID/manifests would",
		Example: "  planewright render --id acme --config spec.yaml | kubectl apply -f -\n" +
			"  planewright render --from roks --config cluster.yaml --output-dir manifests",
		Args:    cobra.NoArgs,
		PreRunE: refuseEmpty("output-dir"),
		RunE:    func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	o.register(command)
	flags := command.Flags()
	flags.StringVar(&o.request.ID, "id", "", "the cluster's `id`; a toolkit file has its own")
	flags.StringVar(&o.config, "config", "", "`file` with the spec, or - for standard input")
	flags.StringVar(&o.from, "from", "", "`roks` if the file is the ROKS toolkit's")
	flags.BoolVar(&o.request.IncludeRegistry, "include-registry", false, "with --from roks, add the image registry's configuration, as the toolkit does")
	flags.StringVar(&o.target, "target", "management", "`guest` for the guest's objects, unwrapped")
	flags.StringVarP(&o.output, "output", "o", "yaml", "`json` for a v1 List")
	flags.StringVar(&o.outputDir, "output-dir", "", "`directory` to write one file for each object to, with a kustomization")
	flags.StringVar(&o.pushTo, "pushgateway", "", "`URL` of a Pushgateway to report this run to")
	command.MarkFlagsMutuallyExclusive("output", "output-dir")
	return command
}

func (o *renderOptions) check() error {
	o.request.FromROKS = o.from == "roks"
	switch {
	case o.config == "":
		return errors.New("--config: name the file with the spec, or - for standard input")
	case o.from != "" && !o.request.FromROKS:
		return errors.New("--from: the only choice is roks")
	case o.request.IncludeRegistry && !o.request.FromROKS:
		return errors.New("--include-registry needs --from roks")
	case o.target != "management" && o.target != "guest":
		return errors.New("--target: the choices are management and guest")
	case o.output != "yaml" && o.output != "json":
		return errors.New("--output: the choices are yaml and json")
	}
	return nil
}

func (o *renderOptions) run(command *cobra.Command) error {
	if err := o.check(); err != nil {
		return err
	}
	gateway, err := parseGateway(o.pushTo)
	if err != nil {
		return err
	}
	started := time.Now()
	set, err := o.render(command)
	if err == nil {
		err = o.write(command.OutOrStdout(), set)
	}
	if gateway != nil {
		// The manifests are the job; a gateway's outage does not fail it.
		if pushErr := gateway.ReportRender(o.request.ID, time.Since(started), len(set), err == nil); pushErr != nil {
			command.PrintErrln("warning: push metrics:", pushErr)
		}
	}
	return err
}

func (o *renderOptions) render(command *cobra.Command) (manifest.Set, error) {
	renderer, err := o.renderer(release.Options{AnyHost: true})
	if err != nil {
		return nil, err
	}
	for _, problem := range renderer.Catalog.Problems() {
		command.PrintErrln("warning:", problem)
	}
	if o.request.Body, err = readConfig(command, o.config); err != nil {
		return nil, err
	}
	cluster, err := renderer.Read(command.Context(), o.request)
	if faults, ok := errors.AsType[api.Faults](err); ok {
		return nil, fmt.Errorf("the request is not valid:\n%w", faults)
	} else if err != nil {
		return nil, err
	}
	o.request.ID = cluster.ID
	for _, warning := range cluster.Warnings {
		command.PrintErrln("warning:", warning)
	}
	if o.target == "guest" {
		return cluster.Guest()
	}
	return cluster.Objects, nil
}

func (o *renderOptions) write(out io.Writer, set manifest.Set) error {
	if o.outputDir != "" {
		return outputdir.Write(o.outputDir, o.request.ID+"/"+o.target, set)
	}
	encode := set.AppendYAML
	if o.output == "json" {
		encode = set.AppendList
	}
	text, err := encode(nil)
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

// readConfig reads a file, or standard input for "-", no further than it takes
// to tell that it is too large.
func readConfig(command *cobra.Command, path string) ([]byte, error) {
	source := command.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(io.LimitReader(source, api.MaxBodyBytes+1))
}
