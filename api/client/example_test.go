package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/client"
)

func Example() {
	ctx := context.Background()
	service := &client.Client{
		URL: "https://planewright.planewright.svc:8443",
		Token: func() (string, error) {
			token, err := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/token")
			return string(token), err
		},
	}
	spec := client.SpecOf(&api.Cluster{
		Kubernetes: &api.Kubernetes{Version: "v1.34.3"},
		Endpoint:   api.Endpoint{Host: "api.acme.example"},
	})

	plan, err := service.Plan(ctx, "acme", spec, client.PlanOptions{})
	if err != nil {
		log.Fatal(err)
	}
	options := client.ApplyOptions{Wait: 5 * time.Minute, Progress: func(p api.Progress) { fmt.Println(p.Message) }}
	outcome, err := service.Apply(ctx, "acme", spec, options.Unchanged(plan))
	switch {
	case errors.Is(err, api.ProblemPreconditionFailed):
		fmt.Println("the cluster has changed since the plan")
	case errors.Is(err, client.ErrNotReady):
		fmt.Println("revision", outcome.Revision, "is still starting")
	case err != nil:
		log.Fatal(err)
	}
}
