package controlplane

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
)

// maxPatchBytes bounds the merge, whose time grows with the square of a list's length.
const maxPatchBytes = 32 << 10

// patch applies the component's podPatch, if what comes of it is still a pod of this control plane.
func (p *Plane) patch(c *Component, pod *corev1.PodTemplateSpec, selector *metav1.LabelSelector) {
	patch := p.Spec.Components[c.Name].PodPatch
	if patch == nil {
		return
	}
	path := field.NewPath("components", c.Name, "podPatch")
	if len(patch) > maxPatchBytes {
		p.Faults.Add(path, "must be at most 32 KiB as JSON")
		return
	}
	var patched corev1.PodTemplateSpec
	// A merge costs more than the rest of a render, so it is shown only what the patch names.
	named, unnamed := *pod, unnamedFields(patch)
	copyFields(&named.Spec, &corev1.PodSpec{}, unnamed)
	data, err := mergePatch(&named, patch)
	if err != nil {
		// The library's messages quote the patch, which may hold a secret in a variable.
		p.Faults.Add(path, "is not a strategic merge patch of a pod template: it needs metadata or spec, "+
			"and each entry of a list needs its key, such as a container's name")
		return
	}
	faults, err := api.Decode(data, &patched)
	if err != nil {
		p.Faults.Add(path, "%v", err)
		return
	}
	copyFields(&patched.Spec, &pod.Spec, unnamed)
	for _, fault := range faults {
		p.Faults.Add(path.Child(fault.Field), "%s", fault.Detail)
	}
	if !labels.SelectorFromValidatedSet(selector.MatchLabels).Matches(labels.Set(patched.Labels)) {
		p.Faults.Add(path.Child("metadata", "labels"), "cannot change the labels that select the pods")
	}
	p.checkPatched(c, &pod.Spec, &patched.Spec, path.Child("spec"))
	hardenAdded(patched.Spec.Containers)
	hardenAdded(patched.Spec.InitContainers)
	p.checkRestricted(&patched, path)
	// A merge puts new containers first, but the main one must stay there.
	isMain := func(c corev1.Container) bool { return c.Name == pod.Spec.Containers[0].Name }
	if i := slices.IndexFunc(patched.Spec.Containers, isMain); i >= 0 {
		containers := patched.Spec.Containers
		patched.Spec.Containers = slices.Concat(containers[i:i+1], containers[:i], containers[i+1:])
		*pod = patched
	}
}

// hardenAdded spares a user's sidecar from spelling out what restricted asks of every container.
func hardenAdded(containers []corev1.Container) {
	required := *restrictedContainer
	required.ReadOnlyRootFilesystem = nil
	for i := range containers {
		containers[i].SecurityContext = overlaid(&required, containers[i].SecurityContext)
	}
}
