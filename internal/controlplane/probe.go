package controlplane

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
)

// The start-up probe asks every second, so that a pod serves as soon as it can,
// and waits ten minutes. Liveness is patient: restarting a busy server makes
// matters worse.
var (
	startupTiming   = corev1.Probe{PeriodSeconds: 1, TimeoutSeconds: 5, FailureThreshold: 600}
	livenessTiming  = corev1.Probe{PeriodSeconds: 10, TimeoutSeconds: 15, FailureThreshold: 8}
	readinessTiming = corev1.Probe{PeriodSeconds: 5, TimeoutSeconds: 5}
)

func (p *Plane) probe(c *corev1.Container, health Health, given api.Probes, path *field.Path) {
	readyPort := cmp.Or(health.ReadyPort, health.Port)
	c.StartupProbe = cmp.Or(c.StartupProbe, health.probe(readyPort, health.Ready, startupTiming))
	c.LivenessProbe = cmp.Or(c.LivenessProbe, health.probe(health.Port, health.Live, livenessTiming))
	c.ReadinessProbe = cmp.Or(c.ReadinessProbe, health.probe(readyPort, health.Ready, readinessTiming))
	if given == (api.Probes{}) {
		return
	}
	path = path.Child("probes")
	fallback := cmp.Or(c.LivenessProbe, c.ReadinessProbe)
	c.StartupProbe = p.tuned(c.StartupProbe, fallback, given.Startup, path.Child("startup"))
	c.LivenessProbe = p.tuned(c.LivenessProbe, fallback, given.Liveness, path.Child("liveness"))
	c.ReadinessProbe = p.tuned(c.ReadinessProbe, fallback, given.Readiness, path.Child("readiness"))
}

func (h Health) probe(port int32, path string, timing corev1.Probe) *corev1.Probe {
	if path == "" {
		return nil
	}
	probe := timing
	probe.HTTPGet = &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(port), Scheme: cmp.Or(h.Scheme, corev1.URISchemeHTTPS)}
	return &probe
}

// tuned lays the spec's settings over a probe. Where the container has none of
// that kind, it starts from the check that fallback makes.
func (p *Plane) tuned(probe, fallback *corev1.Probe, given *api.Probe, path *field.Path) *corev1.Probe {
	if given == nil {
		return probe
	}
	probe = probe.DeepCopy()
	if probe == nil {
		probe = &corev1.Probe{}
		if fallback != nil {
			probe.ProbeHandler = *fallback.ProbeHandler.DeepCopy()
		}
	}
	if given.Path != "" || given.Port != 0 || given.Scheme != "" || probe.ProbeHandler == (corev1.ProbeHandler{}) {
		get := cmp.Or(probe.HTTPGet, &corev1.HTTPGetAction{})
		get.Path, get.Scheme = cmp.Or(given.Path, get.Path), cmp.Or(given.Scheme, get.Scheme)
		get.Port = cmp.Or(intstr.FromInt32(given.Port), get.Port)
		if get.Port == (intstr.IntOrString{}) {
			p.Faults.Add(path.Child("port"), "is required, since this container has no HTTP probe by default")
		}
		probe.ProbeHandler = corev1.ProbeHandler{HTTPGet: get}
	}
	probe.InitialDelaySeconds = cmp.Or(given.InitialDelaySeconds, probe.InitialDelaySeconds)
	probe.PeriodSeconds = cmp.Or(given.PeriodSeconds, probe.PeriodSeconds)
	probe.TimeoutSeconds = cmp.Or(given.TimeoutSeconds, probe.TimeoutSeconds)
	probe.FailureThreshold = cmp.Or(given.FailureThreshold, probe.FailureThreshold)
	probe.SuccessThreshold = cmp.Or(given.SuccessThreshold, probe.SuccessThreshold)
	return probe
}
