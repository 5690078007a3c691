package controlplane

import (
	"cmp"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/layout"
)

func (p *Plane) pod(c *Component, selector *metav1.LabelSelector) corev1.PodTemplateSpec {
	pod := corev1.PodTemplateSpec{
		Labels: merged(c.PodLabels, selector.MatchLabels), Annotations: c.PodAnnotations,
		Spec: corev1.PodSpec{
			ServiceAccountName:           c.ServiceAccount,
			AutomountServiceAccountToken: new(c.ServiceAccount != ""),
			// A Service named etcd would otherwise set ETCD_PORT, which etcd takes for a flag.
			EnableServiceLinks: new(c.ServiceLinks),
			SecurityContext:    restrictedPod,
			Containers:         make([]corev1.Container, len(c.Containers)),
		},
	}
	if p.Spec.RestartDate != "" {
		pod.Annotations = merged(pod.Annotations, map[string]string{p.RestartAnnotation: p.Spec.RestartDate})
	}
	if c.GraceSeconds != 0 {
		pod.Spec.TerminationGracePeriodSeconds = &c.GraceSeconds
	}
	for _, name := range p.Spec.Images.PullSecrets {
		pod.Spec.ImagePullSecrets = append(pod.Spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	for i, container := range c.Containers {
		if i == 0 {
			container.Settings, container.Name = c.Name, cmp.Or(container.Name, c.Name)
		}
		pod.Spec.Containers[i] = p.BuildContainer(container)
	}
	for _, container := range c.InitContainers {
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, p.BuildContainer(container))
	}
	if c.AfterAPIServers {
		p.holdForAPIServers(&pod.Spec)
	}
	p.mountVolumes(c, &pod.Spec)
	p.place(&pod, selector, c.Replicas != 1)
	p.patch(c, &pod, selector)
	p.GuestPod(&pod.Spec)
	return pod
}

// holdForAPIServers makes the first container to start depend on a key that
// the keeper writes once the API servers are rolled out. Unlike an init
// container of ours, it keeps Planewright's image out of the pod, so that a new
// Planewright restarts no control plane.
func (p *Plane) holdForAPIServers(pod *corev1.PodSpec) {
	first := &pod.Containers[0]
	if len(pod.InitContainers) > 0 {
		first = &pod.InitContainers[0]
	}
	first.Env = append(slices.Clip(first.Env), configMapVariable("API_SERVERS_ROLLED_OUT", layout.KeeperStatusName, layout.RolledOutKey(p.Version)))
}

// Containers yields a pod's init containers, then the others.
func Containers(pod *corev1.PodSpec) iter.Seq[*corev1.Container] {
	return func(yield func(*corev1.Container) bool) {
		for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
			for i := range containers {
				if !yield(&containers[i]) {
					return
				}
			}
		}
	}
}
