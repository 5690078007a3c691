package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/render"
)

// managementOptions name the management cluster, and what may be applied to it.
type managementOptions struct {
	kubeconfig string
	inCluster  bool
	fleet      fleet.Options
}

func (o *managementOptions) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "kubeconfig `file` of the management cluster; $KUBECONFIG is never read")
	flags.BoolVar(&o.inCluster, "in-cluster", false, "manage the cluster that this pod runs in")
	flags.StringSliceVar(&o.fleet.Policy.Registries, "allowed-registries", nil, "`prefixes` of the images that a PUT may run, such as registry.k8s.io (default any)")
	flags.StringSliceVar(&o.fleet.Policy.PriorityClasses, "allowed-priority-classes", nil, "priority class `names` that a PUT may use (default any but system-*)")
	flags.StringVar(&o.fleet.ServiceAccount, "service-account", "", "the service's own account as `namespace/name`, to bind --namespace-role to")
	flags.StringVar(&o.fleet.NamespaceRole, "namespace-role", "", "`ClusterRole` that the service binds to itself in each cluster's namespace")
	command.MarkFlagsMutuallyExclusive("kubeconfig", "in-cluster")
	command.MarkFlagsRequiredTogether("service-account", "namespace-role")
}

// connect returns nil if no management cluster is named.
func (o *managementOptions) connect(renderer *render.Renderer) (*fleet.Fleet, error) {
	if o.kubeconfig == "" && !o.inCluster {
		return nil, nil
	}
	config, err := kube.LoadConfig(o.kubeconfig)
	if err == nil {
		o.fleet.Client, err = kube.New(config)
	}
	if err != nil {
		return nil, fmt.Errorf("configure the management cluster: %w", err)
	}
	o.fleet.Renderer = renderer
	return fleet.New(o.fleet)
}
