package controlplane

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api/imagename"
)

// Pulled points to the name of everything that a kubelet fetches from a registry
// for a pod: containers' images, image volumes and seccomp profiles.
func Pulled(pod *corev1.PodSpec) []*string {
	names := make([]*string, 0, len(pod.InitContainers)+len(pod.Containers))
	addProfile := func(profile *corev1.SeccompProfile) {
		if profile != nil && profile.OCI != nil {
			names = append(names, &profile.OCI.Ref)
		}
	}
	for container := range Containers(pod) {
		names = append(names, &container.Image)
		if container.SecurityContext != nil {
			addProfile(container.SecurityContext.SeccompProfile)
		}
	}
	if pod.SecurityContext != nil {
		addProfile(pod.SecurityContext.SeccompProfile)
	}
	for i := range pod.Volumes {
		if image := pod.Volumes[i].Image; image != nil {
			names = append(names, &image.Reference)
		}
	}
	return names
}

// GuestPod applies the spec's mirrors to a pod's images, and to its variables
// that hold one. Components get this without asking.
func (p *Plane) GuestPod(pod *corev1.PodSpec) {
	images := p.Spec.Images
	if len(images.Mirrors) == 0 {
		return
	}
	for _, name := range Pulled(pod) {
		*name = images.Mirrored(*name)
	}
	for container := range Containers(pod) {
		container.Env = slices.Clone(container.Env)
		for i, variable := range container.Env {
			if HoldsImage(variable.Name, variable.Value) {
				container.Env[i].Value = images.Mirrored(variable.Value)
			}
		}
	}
}

// HoldsImage reports whether an environment variable's value is an image's name.
func HoldsImage(name, value string) bool {
	return (strings.Contains(name, "IMAGE") || strings.Contains(name, "IMG")) && strings.Contains(value, "/") && imagename.IsValid(value)
}
