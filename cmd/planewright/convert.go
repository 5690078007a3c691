package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/roks"
)

func convertCommand() *cobra.Command {
	var (
		config          string
		includeRegistry bool
	)
	command := &cobra.Command{
		Use:     "convert --config FILE",
		Short:   "Print a ROKS toolkit file as a native spec",
		Long:    "Print a ROKS toolkit file as a native spec. The spec holds the file's secret values as they are.",
		Example: "  planewright convert --config cluster.yaml > spec.yaml",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return convert(command, config, includeRegistry) },
	}
	command.Flags().StringVar(&config, "config", "", "the toolkit's `file`, or - for standard input")
	command.Flags().BoolVar(&includeRegistry, "include-registry", false, "configure the guest's image registry, as the toolkit's flag does")
	return command
}

func convert(command *cobra.Command, config string, includeRegistry bool) error {
	if config == "" {
		return errors.New("--config: name the toolkit's file, or - for standard input")
	}
	body, err := readConfig(command, config)
	if err != nil {
		return err
	}
	file, err := roks.Convert(body, includeRegistry)
	if err != nil {
		return err
	}
	prefix, err := render.CheckToolkitFile(file)
	if err != nil {
		return fmt.Errorf("the file is not valid:\n%w", err)
	}
	spec, err := manifest.Marshal(file.Spec)
	if err != nil {
		return fmt.Errorf("encode the spec: %w", err)
	}
	for _, warning := range file.Warnings {
		command.PrintErrln("warning:", warning)
	}
	// A spec has neither id nor namespace, and with others it would be a second control plane on the same etcd.
	_, err = fmt.Fprintf(command.OutOrStdout(), "# Render with: --id %s --namespace-prefix %s\n%s", file.ID, prefix, spec)
	return err
}
