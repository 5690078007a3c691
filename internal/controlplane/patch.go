package controlplane

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
)

// patch applies the component's podPatch, if what comes of it is still a pod of this control plane.
func (p *Plane) patch(component string, pod *corev1.PodTemplateSpec, selector *metav1.LabelSelector) {
	patch := p.Spec.Components[component].PodPatch
	if patch == nil {
		return
	}
	path := field.NewPath("components", component, "podPatch")
	var patched corev1.PodTemplateSpec
	data, err := mergePatch(pod, patch)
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
	for _, fault := range faults {
		p.Faults.Add(path.Child(fault.Field), "%s", fault.Detail)
	}
	if !labels.SelectorFromValidatedSet(selector.MatchLabels).Matches(labels.Set(patched.Labels)) {
		p.Faults.Add(path.Child("metadata", "labels"), "cannot change the labels that select the pods")
	}
	p.checkPatchedAccount(&pod.Spec, &patched.Spec, path.Child("spec"))
	p.checkPatchedContainers(pod.Spec.Containers, patched.Spec.Containers, path.Child("spec", "containers"))
	p.checkPatchedContainers(pod.Spec.InitContainers, patched.Spec.InitContainers, path.Child("spec", "initContainers"))
	p.checkPatchedVolumes(&pod.Spec, &patched.Spec, path.Child("spec", "volumes"))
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

func mergePatch(pod *corev1.PodTemplateSpec, patch []byte) (data []byte, err error) {
	// The library panics on some malformed patches, such as a list as a merge key.
	defer func() {
		if recover() != nil {
			err = errors.New("malformed patch")
		}
	}()
	original, err := json.Marshal(pod)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatch(original, patch, pod)
}

func (p *Plane) checkPatchedAccount(before, after *corev1.PodSpec, path *field.Path) {
	const detail = "cannot change the pod's service account or its token"
	if after.ServiceAccountName != before.ServiceAccountName || after.DeprecatedServiceAccount != "" {
		p.Faults.Add(path.Child("serviceAccountName"), detail)
	}
	if !reflect.DeepEqual(after.AutomountServiceAccountToken, before.AutomountServiceAccountToken) {
		p.Faults.Add(path.Child("automountServiceAccountToken"), detail)
	}
}

func (p *Plane) checkPatchedContainers(before, after []corev1.Container, path *field.Path) {
	names := make([]string, len(before))
	for i, original := range before {
		names[i] = original.Name
		at := slices.IndexFunc(after, func(c corev1.Container) bool { return c.Name == original.Name })
		switch {
		case at < 0:
			p.Faults.Add(path, "cannot remove %s", original.Name)
		case !slices.Equal(after[at].Command, original.Command) || !slices.Equal(after[at].Args, original.Args):
			p.Faults.Add(path.Key(original.Name), "cannot change command or args; use extraArgs")
		case !keepsAll(after[at].Env, original.Env) || !keepsAll(after[at].VolumeMounts, original.VolumeMounts):
			p.Faults.Add(path.Key(original.Name), "can add variables and mounts, but cannot change those that are there")
		}
	}
	for _, container := range after {
		switch at := path.Key(api.Printable(container.Name)); {
		case container.Image == "":
			p.Faults.Add(at, "is a new container with no image; %s", api.Suggest(container.Name, names))
		case !imagename.IsValid(container.Image):
			p.Faults.Add(at.Child("image"), "must be an image name")
		}
	}
}

func (p *Plane) checkPatchedVolumes(before, after *corev1.PodSpec, path *field.Path) {
	for _, volume := range after.Volumes {
		hides := func(m corev1.VolumeMount) bool { return m.Name == volume.Name }
		isNew := !slices.ContainsFunc(before.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name })
		if isNew && slices.ContainsFunc(before.Containers[0].VolumeMounts, hides) {
			p.Faults.Add(path.Key(volume.Name), "is the name of the persistent volume")
		}
	}
	if !keepsAll(after.Volumes, before.Volumes) {
		p.Faults.Add(path, "can add volumes, but cannot change those that are there")
	}
}

func keepsAll[T any](after, before []T) bool {
	return !slices.ContainsFunc(before, func(original T) bool {
		return !slices.ContainsFunc(after, func(kept T) bool { return reflect.DeepEqual(kept, original) })
	})
}
