// Package pushmetrics brings a control plane's metrics into its guest, whose
// Prometheus cannot reach the management cluster: a sidecar beside each
// component pushes them to a gateway there. Without the spec's metrics.push,
// nothing here has any effect.
package pushmetrics

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const (
	sidecarName = "metrics-pusher"
	// pusherUser may read metrics and write to the gateway, and nothing else.
	pusherUser = "planewright:metrics-pusher"
)

// Source says where a sidecar finds the metrics and its credentials.
type Source struct {
	// URL is the component's own listener, and Path a path on the API server. Give one.
	URL, Path string
	// CAFile verifies URL. Default: the kubeconfig's authority.
	CAFile string
	// Kubeconfig is the path of a file that reaches the guest.
	Kubeconfig string
	// Mounts hold those files. The component declares their volumes.
	Mounts []corev1.VolumeMount
}

// Sidecar adds the pusher to a component, whose name becomes the metrics' job.
func Sidecar(p *controlplane.Plane, c *controlplane.Component, source Source) {
	if !p.Spec.Metrics.Push {
		return
	}
	flags := []controlplane.Flag{
		controlplane.Wired("destination-path",
			"/api/v1/namespaces/"+gatewayNamespace(p)+"/services/"+gatewayService+"/proxy/metrics/job/"+c.Name),
		controlplane.Wired("kubeconfig", source.Kubeconfig),
		controlplane.Tunable("frequency", "30s"),
	}
	if source.URL != "" {
		flags = append(flags, controlplane.Wired("source-url", source.URL))
	} else {
		flags = append(flags, controlplane.Wired("source-path", source.Path))
	}
	if source.CAFile != "" {
		flags = append(flags, controlplane.Wired("client-ca-file", source.CAFile))
	}
	c.Containers = append(c.Containers, controlplane.Container{
		Name:         sidecarName,
		Image:        p.Image,
		Command:      []string{"planewright", sidecarName},
		Resources:    controlplane.Requests("1m", "15Mi"),
		VolumeMounts: source.Mounts,
		Flags:        flags,
		Reserved:     []string{"source-url", "source-path", "client-ca-file", "instance"},
	})
}

// Attach adds a Sidecar with an identity of its own, which reaches the API
// server at server. An empty sourceURL stands for the API server's own metrics.
// Any other must be served with a certificate of the cluster's authority.
func Attach(p *controlplane.Plane, c *controlplane.Component, server, sourceURL string) {
	if !p.Spec.Metrics.Push {
		return
	}
	const directory = "/etc/metrics-pusher"
	// One Secret for each component, since they may dial different servers.
	identity := pki.Need{Name: c.Name + "-" + sidecarName, Kubeconfigs: controlplane.Kubeconfig(server, pusherUser)}
	identity.Kubeconfigs[0].Client.Reloaded = true
	c.Volumes = append(c.Volumes, controlplane.Volume{Name: sidecarName, Keys: &identity})
	Sidecar(p, c, Source{
		URL:        sourceURL,
		Path:       "/metrics",
		Kubeconfig: directory + "/" + layout.KubeconfigKey,
		Mounts:     []corev1.VolumeMount{{Name: sidecarName, MountPath: directory, ReadOnly: true}},
	})
}
