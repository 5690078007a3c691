package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/internal/keeper"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
)

type keeperOptions struct {
	namespace, kubeconfig, probeListen string
}

func keeperCommand() *cobra.Command {
	var o keeperOptions
	command := &cobra.Command{
		Use:   "keeper --namespace NAMESPACE",
		Short: "Keep one control plane's keys and guest objects (runs in its namespace)",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	flags := command.Flags()
	flags.StringVar(&o.namespace, "namespace", "", "`namespace` of the control plane")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "`file` that reaches the management cluster (default the pod's service account)")
	flags.StringVar(&o.probeListen, "probe-listen", fmt.Sprintf(":%d", layout.KeeperProbePort), "`address` of /healthz and /readyz")
	return command
}

func (o *keeperOptions) run(command *cobra.Command) error {
	if o.namespace == "" {
		return errors.New("--namespace is required")
	}
	// There is one keeper for each cluster, and it is idle nearly always: memory counts, and speed does not.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(25)

	config, err := kube.LoadConfig(o.kubeconfig)
	if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", o.probeListen)
	if err != nil {
		return fmt.Errorf("--probe-listen: %w", err)
	}
	k := keeper.New(keeper.Options{Client: client, Namespace: o.namespace, Log: slog.New(slog.NewJSONHandler(command.ErrOrStderr(), nil))})

	ctx, stop := context.WithCancelCause(command.Context())
	defer stop(nil)
	probes := &http.Server{Handler: k.Probes(), ReadHeaderTimeout: 5 * time.Second, IdleTimeout: time.Minute}
	go func() { stop(probes.Serve(listener)) }()
	k.Run(ctx)
	if command.Context().Err() == nil {
		return fmt.Errorf("serve the probes: %w", context.Cause(ctx))
	}
	return probes.Close()
}
