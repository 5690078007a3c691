package controlplane

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
)

// checkPatched lets a patch add to a pod, but not undo its wiring. It also
// catches the usual slips, which would leave a plain apply half done.
func (p *Plane) checkPatched(c *Component, before, after *corev1.PodSpec, path *field.Path) {
	const account = "cannot change the pod's service account or its token"
	//nolint:staticcheck // The API server still heeds the old field.
	if after.ServiceAccountName != before.ServiceAccountName || after.DeprecatedServiceAccount != "" {
		p.Faults.Add(path.Child("serviceAccountName"), account)
	}
	if !reflect.DeepEqual(after.AutomountServiceAccountToken, before.AutomountServiceAccountToken) {
		p.Faults.Add(path.Child("automountServiceAccountToken"), account)
	}
	if after.RestartPolicy != "" && after.RestartPolicy != corev1.RestartPolicyAlways {
		p.Faults.Add(path.Child("restartPolicy"), "must be Always")
	}
	if after.PodNetwork != nil && *after.PodNetwork != corev1.PodNetworkDefault {
		p.Faults.Add(path.Child("podNetwork"), "must be Default")
	}
	volumes := p.checkPatchedVolumes(c, before, after, path.Child("volumes"))
	p.checkPatchedContainers(c.Containers, before.Containers, after.Containers, volumes, path.Child("containers"))
	p.checkPatchedContainers(c.InitContainers, before.InitContainers, after.InitContainers, volumes, path.Child("initContainers"))
}

// checkPatchedVolumes returns the names that containers can mount.
func (p *Plane) checkPatchedVolumes(c *Component, before, after *corev1.PodSpec, path *field.Path) (names []string) {
	if !keepsAll(after.Volumes, before.Volumes) {
		p.Faults.Add(path, "can add volumes, but cannot change those that are there")
	}
	for _, volume := range after.Volumes {
		names = append(names, volume.Name)
	}
	if c.Claim == nil {
		return names
	}
	if slices.Contains(names, c.Claim.Name) {
		p.Faults.Add(path.Key(c.Claim.Name), "is the name of the persistent volume")
	}
	return append(names, c.Claim.Name)
}

func (p *Plane) checkPatchedContainers(described []Container, before, after []corev1.Container, volumes []string, path *field.Path) {
	names := make([]string, len(before))
	for i, original := range before {
		names[i] = original.Name
		if at := slices.IndexFunc(after, func(c corev1.Container) bool { return c.Name == original.Name }); at < 0 {
			p.Faults.Add(path, "cannot remove %s", original.Name)
		} else if detail := rewired(described[i], original, after[at]); detail != "" {
			p.Faults.Add(path.Key(original.Name), "%s", detail)
		}
	}
	for _, container := range after {
		at := path.Key(api.Printable(container.Name))
		switch {
		case container.Image == "":
			p.Faults.Add(at, "is a new container with no image; %s", api.Suggest(container.Name, names))
		case !imagename.IsValid(container.Image):
			p.Faults.Add(at.Child("image"), "must be an image name")
		case len(validation.IsDNS1123Label(container.Name)) > 0:
			p.Faults.Add(at.Child("name"), "must be a DNS label, in lower case")
		}
		for _, mount := range container.VolumeMounts {
			if !slices.Contains(volumes, mount.Name) {
				p.Faults.Add(at.Child("volumeMounts").Key(api.Printable(mount.Name)), "is not a volume of the pod; %s", api.Suggest(mount.Name, volumes))
			}
		}
		p.Faults.CheckResources(at.Child("resources"), container.Resources)
	}
}

// rewired says how a patch would change what a container's program does, or nothing.
func rewired(described Container, before, after corev1.Container) string {
	switch {
	case !slices.Equal(after.Command, before.Command) || !slices.Equal(after.Args, before.Args):
		return "cannot change command or args; use extraArgs"
	case !keepsAll(after.Env, before.Env) || !keepsAll(after.VolumeMounts, before.VolumeMounts):
		return "can add variables and mounts, but cannot change those that are there"
	}
	for _, mount := range after.VolumeMounts {
		for _, existing := range before.VolumeMounts {
			if !keepsAll(before.VolumeMounts, []corev1.VolumeMount{mount}) && isWithin(mount.MountPath, existing.MountPath) {
				return "cannot mount anything inside " + existing.MountPath
			}
		}
	}
	for _, variable := range after.Env {
		// As etcd reads ETCD_DATA_DIR for --data-dir.
		flag, isFlag := strings.CutPrefix(FlagName(strings.ToLower(variable.Name)), before.Name+"-")
		if isFlag && described.protects(flag) {
			return "cannot set --" + flag + " through a variable"
		}
	}
	return ""
}

func isWithin(path, folder string) bool {
	return strings.HasPrefix(filepath.Join("/", path)+"/", filepath.Clean(folder)+"/")
}

func keepsAll[T any](after, before []T) bool {
	return !slices.ContainsFunc(before, func(original T) bool {
		return !slices.ContainsFunc(after, func(kept T) bool { return reflect.DeepEqual(kept, original) })
	})
}
