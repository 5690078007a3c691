package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/internal/release"
	"github.com/planewright/planewright/internal/server"
)

type serveOptions struct {
	rendererOptions
	management          managementOptions
	listen, probeListen string
	pushgateway         string
	releaseRegistries   []string
	server              server.Options
	process             server.Process
}

func serveCommand() *cobra.Command {
	var o serveOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the HTTP service",
		Long: "Run the HTTP service. It touches a cluster only with --kubeconfig or --in-cluster.\n" +
			"Audit lines go to standard output, and everything else to standard error.",
		Args:    cobra.NoArgs,
		PreRunE: refuseEmpty("listen", "kubeconfig", "allowed-registries", "allowed-priority-classes"),
		RunE:    func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	o.register(command)
	o.management.register(command)
	flags := command.Flags()
	flags.StringVar(&o.listen, "listen", "127.0.0.1:8080", "`address` of the API")
	flags.StringVar(&o.probeListen, "probe-listen", "", "`address` of /healthz and /readyz (default none)")
	flags.BoolVar(&o.server.BehindProxy, "behind-proxy", false, "take the caller from kube-rbac-proxy's X-Remote-User, and refuse calls without it")
	flags.StringSliceVar(&o.server.AllowedHosts, "allowed-hosts", nil, "`names` that a call on loopback may have as its Host, besides localhost")
	flags.StringSliceVar(&o.releaseRegistries, "release-registries", nil, "`hosts` from which release images may be read, such as quay.io or *.example.com (default none)")
	flags.IntVar(&o.server.MaxRenders, "max-renders", server.DefaultMaxRenders, "renders at a time")
	flags.IntVar(&o.server.MaxOperations, "max-operations", server.DefaultMaxOperations, "changes of the management cluster at a time, and as many reads")
	flags.StringVar(&o.pushgateway, "pushgateway", "", "`URL` of a Pushgateway to push metrics to")
	flags.DurationVar(&o.process.Push.Interval, "push-interval", 15*time.Second, "time between pushes")
	flags.StringVar(&o.process.Push.Instance, "push-instance", "", "`name` of this replica's group in the Pushgateway (default the host's name)")
	flags.DurationVar(&o.process.ShutdownDelay, "shutdown-delay", 0, "time for which calls are still taken after SIGTERM, while /readyz fails")
	flags.DurationVar(&o.process.ShutdownTimeout, "shutdown-timeout", 25*time.Second, "time that calls under way then have to finish")
	return command
}

func (o *serveOptions) run(command *cobra.Command) (err error) {
	defer runtime.KeepAlive(tuneCollector())

	log := slog.New(slog.NewJSONHandler(command.ErrOrStderr(), nil))
	o.server.Log, o.server.Audit = log, slog.New(slog.NewJSONHandler(command.OutOrStdout(), nil))
	if o.server.MaxRenders < 1 || o.server.MaxOperations < 1 || o.process.Push.Interval <= 0 {
		return errors.New("--max-renders, --max-operations and --push-interval must be more than zero")
	}
	if o.server.Renderer, err = o.renderer(release.Options{Hosts: o.releaseRegistries}); err != nil {
		return err
	}
	for _, problem := range o.server.Renderer.Catalog.Problems() {
		log.Warn("an add-on of the catalog cannot be used", "error", problem)
	}
	if o.server.Fleet, err = o.management.connect(o.server.Renderer); err != nil {
		return err
	}
	if err := o.preparePush(); err != nil {
		return err
	}
	if err := o.openListeners(log); err != nil {
		return err
	}
	return server.New(o.server).Serve(command.Context(), o.process)
}

// tuneCollector lets garbage grow to 10 MiB plus half the live heap. By default
// the collector would run every few renders, yet let a burst double the heap.
// The ballast counts as live, but its pages are never touched.
func tuneCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(50)
	return make([]byte, 20<<20)
}

func (o *serveOptions) preparePush() (err error) {
	push := &o.process.Push
	if push.Gateway, err = parseGateway(o.pushgateway); push.Gateway != nil && push.Instance == "" {
		push.Instance, err = os.Hostname()
	}
	return err
}

func (o *serveOptions) openListeners(log *slog.Logger) error {
	address, err := net.ResolveTCPAddr("tcp", o.listen)
	switch {
	case err != nil:
		return fmt.Errorf("--listen: %w", err)
	case address.IP.IsLoopback():
	case o.server.BehindProxy:
		return errors.New("--behind-proxy needs --listen on loopback: anyone who went round the proxy could name any caller")
	default:
		log.Warn("the API has no authentication of its own, and --listen opens it to other machines")
	}
	if o.process.API, err = net.ListenTCP("tcp", address); err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	if o.probeListen != "" {
		if o.process.Probes, err = net.Listen("tcp", o.probeListen); err != nil {
			return errors.Join(fmt.Errorf("--probe-listen: %w", err), o.process.API.Close())
		}
	}
	log.Info("listening", "address", o.process.API.Addr().String(), "version", version)
	return nil
}
