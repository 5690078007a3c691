package api

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
)

// Component overrides the defaults of one workload or sidecar.
type Component struct {
	// Replaces the image. Mirrors still apply.
	Image string `json:"image,omitempty"`
	// Replaces the cluster's replicas, 1 to 9.
	Replicas int32 `json:"replicas,omitempty" zero:"to stop the control plane, set hibernated"`
	// Requests and limits, laid over the default requests.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// Laid over the default, field by field. It cannot leave Pod Security restricted.
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`
	// Tunes the health checks.
	Probes Probes `json:"probes,omitzero"`
	// Flags in the form --name=value. One that names a default replaces it;
	// one that wiring or security depends on is refused.
	ExtraArgs []string `json:"extraArgs,omitempty"`
	// A strategic merge patch of the pod template, with metadata and spec.
	// It cannot leave Pod Security restricted or change the service account.
	PodPatch json.RawMessage `json:"podPatch,omitempty"`
}

// Probes are a container's health checks.
type Probes struct {
	// Runs until the container has started.
	Startup *Probe `json:"startup,omitempty"`
	// Restarts the container when it fails.
	Liveness *Probe `json:"liveness,omitempty"`
	// Takes the pod out of service when it fails.
	Readiness *Probe `json:"readiness,omitempty"`
}

// Probe tunes an HTTP health check. What is left out keeps its default.
type Probe struct {
	// The path to get.
	Path string `json:"path,omitempty"`
	// The port to get it from.
	Port int32 `json:"port,omitempty"`
	// HTTP or HTTPS.
	Scheme corev1.URIScheme `json:"scheme,omitempty"`
	// Seconds before the first check.
	InitialDelaySeconds int32 `json:"initialDelaySeconds,omitempty"`
	// Seconds between checks.
	PeriodSeconds int32 `json:"periodSeconds,omitempty"`
	// Seconds that one check may take.
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`
	// Failures in a row that count as failed.
	FailureThreshold int32 `json:"failureThreshold,omitempty"`
	// Successes in a row that count as recovered. Above 1 only for readiness.
	SuccessThreshold int32 `json:"successThreshold,omitempty"`
}
