package main

import "github.com/spf13/cobra"

func metricsPusherCommand() *cobra.Command { return &cobra.Command{Use: "metrics_pusher"} }
