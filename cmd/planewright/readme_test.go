package main

import (
	"testing"

	"github.com/planewright/planewright/internal/doctest"
	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestReadmeCommands(t *testing.T) {
	doctest.Run(t, testenv.Root("README.md"), doctest.Setting{
		Dir:     testenv.Root(),
		Env:     []string{"KUBECONFIG=" + testenv.Start(t).Kubeconfig},
		Replace: []string{"localhost:8080", servertest.Serve(t).URL, "| kubectl", "| " + testenv.Program(t, "kubectl")},
	})
}
