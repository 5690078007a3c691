package main

import "github.com/spf13/cobra"

func releaseCommand() *cobra.Command { return &cobra.Command{Use: "release"} }
