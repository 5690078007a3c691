package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/release"
)

func releaseCommand() *cobra.Command {
	options := release.Options{AnyHost: true}
	command := &cobra.Command{
		Use:     "release IMAGE",
		Short:   "Print the pinned release block of an OpenShift release image",
		Long:    "Print the pinned release block of an OpenShift release image.\nUnder a spec's openshift key, it lets the spec render with no registry.",
		Example: "  planewright release quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			reader, err := release.NewReader(options)
			if err != nil {
				return err
			}
			pinned, err := reader.Read(command.Context(), args[0])
			if refused, ok := errors.AsType[*release.RefusedError](err); ok {
				return fmt.Errorf("the image %w", refused)
			}
			if err != nil {
				return err
			}
			text, err := manifest.Marshal(map[string]*api.Release{"release": pinned})
			if err != nil {
				return err
			}
			_, err = io.WriteString(command.OutOrStdout(), text)
			return err
		},
	}
	command.Flags().StringVar(&options.PullSecret, "pull-secret", "", "Docker config `file` with the registry's credentials")
	return command
}
