package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/release"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/server"
)

// rendererOptions are the flags that decide what is rendered. `serve` and
// `render` share them, so that both give the same bytes.
type rendererOptions struct {
	image, namespacePrefix string
	catalog, pullSecret    string
}

func (o *rendererOptions) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.image, "image", render.DefaultImage, "Planewright's own `image`, for specs without images.planewright")
	flags.StringVar(&o.namespacePrefix, "namespace-prefix", render.DefaultNamespacePrefix, "`text` that precedes a cluster's id in its namespace's name")
	flags.StringVar(&o.catalog, "catalog", "", "`directory` with one folder for each add-on of your own")
	flags.StringVar(&o.pullSecret, "pull-secret", "", "Docker config `file` for reading OpenShift release images")
}

// renderer reads release images from the given registries only.
func (o *rendererOptions) renderer(registries release.Options) (*render.Renderer, error) {
	if o.namespacePrefix == "" || len(api.ValidateID(o.namespacePrefix+"a", "")) > 0 {
		return nil, fmt.Errorf("--namespace-prefix: %q cannot begin a namespace's name; use lower-case letters, digits and -", o.namespacePrefix)
	}
	if !imagename.IsValid(o.image) {
		return nil, fmt.Errorf("--image: %q is not the name of an image", o.image)
	}
	catalog, err := addon.Load(o.catalog)
	if err != nil {
		return nil, fmt.Errorf("--catalog: %w", err)
	}
	registries.PullSecret = o.pullSecret
	releases, err := release.NewReader(registries)
	if err != nil {
		return nil, err
	}
	return &render.Renderer{NamespacePrefix: o.namespacePrefix, Image: o.image, Catalog: catalog, Releases: releases}, nil
}

// parseGateway reads --pushgateway, and returns nil if it is not given.
func parseGateway(address string) (*server.Gateway, error) {
	if address == "" {
		return nil, nil
	}
	gateway, err := server.ParseGateway(address)
	if err != nil {
		return nil, fmt.Errorf("--pushgateway: %w", err)
	}
	return gateway, nil
}

// refuseEmpty keeps an unset variable in a script from silently lifting a
// limit, or from sending Secrets to standard output.
func refuseEmpty(names ...string) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		for _, name := range names {
			// An empty list prints as its brackets.
			if flag := command.Flag(name); flag.Changed && slices.Contains([]string{"", "[]"}, flag.Value.String()) {
				return fmt.Errorf("--%s: is empty; give a value, or leave the flag out", name)
			}
		}
		return nil
	}
}
