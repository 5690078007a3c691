package main

import (
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/planewright/planewright/internal/metricspush"
)

func metricsPusherCommand() *cobra.Command {
	var pusher metricspush.Pusher
	command := &cobra.Command{
		Use:   "metrics-pusher",
		Short: "Push a component's metrics to the guest's Pushgateway (runs in a pod)",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// Each processor has caches of its own, which on a large node would outweigh the work.
			runtime.GOMAXPROCS(1)
			return pusher.Run(command.Context(), slog.New(slog.NewTextHandler(command.ErrOrStderr(), nil)))
		},
	}
	hostname, _ := os.Hostname() // without one, --instance is asked for
	flags := command.Flags()
	flags.StringVar(&pusher.Kubeconfig, "kubeconfig", "", "`file` that reaches the guest's API server")
	flags.StringVar(&pusher.DestinationPath, "destination-path", "", "`path` of the job on the API server's service proxy")
	flags.StringVar(&pusher.SourceURL, "source-url", "", "`URL` to scrape")
	flags.StringVar(&pusher.SourcePath, "source-path", "", "`path` to scrape on the API server, instead of --source-url")
	flags.StringVar(&pusher.CAFile, "client-ca-file", "", "PEM `file` that verifies --source-url (default: the kubeconfig's authority)")
	flags.StringVar(&pusher.Instance, "instance", hostname, "`name` of this replica's group")
	flags.DurationVar(&pusher.Frequency, "frequency", 30*time.Second, "time between pushes")
	return command
}
