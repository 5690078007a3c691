package controlplane

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/internal/layout"
)

// BuildContainer hardens a container and applies the spec's overrides to it.
// Components get this without asking; a guest's workload calls it to be
// tunable in the same way.
func (p *Plane) BuildContainer(c Container) corev1.Container {
	name := cmp.Or(c.Settings, c.Name)
	p.settings = append(p.settings, name)
	given, path := p.Spec.Components[name], field.NewPath("components", name)

	built := c.Container
	built.Image = cmp.Or(given.Image, c.Image)
	built.ImagePullPolicy = cmp.Or(c.ImagePullPolicy, corev1.PullIfNotPresent)
	built.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	built.Args = p.arguments(c, given.ExtraArgs, path)
	built.Env = slices.Clip(c.Env)
	for _, key := range c.Fixed {
		built.Env = append(built.Env, configMapVariable(key, layout.FixedSettingsName, key))
	}
	if c.SameFixed {
		built.Env = append(built.Env, configMapVariable("SAME_FIXED_SETTINGS", layout.FixedSettingsName, p.Fixed.DigestKey()))
	}
	built.Resources = sized(c.Resources, given.Resources)
	p.secure(&built, given.SecurityContext, path)
	p.probe(&built, c.Health, given.Probes, path)
	return built
}

var parsedRequests sync.Map

// Requests are a container's default CPU and memory. They are constants of its
// builder, so each pair is parsed once and shared.
func Requests(cpu, memory string) corev1.ResourceRequirements {
	key := [2]string{cpu, memory}
	list, parsed := parsedRequests.Load(key)
	if !parsed {
		list = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
		parsedRequests.Store(key, list)
	}
	return corev1.ResourceRequirements{Requests: list.(corev1.ResourceList)}
}

// sized lays the spec's resources over the defaults. A default request gives
// way to a lower limit, which the API server would otherwise refuse.
func sized(defaults, given corev1.ResourceRequirements) corev1.ResourceRequirements {
	resources := corev1.ResourceRequirements{
		Requests: merged(defaults.Requests, given.Requests),
		Limits:   merged(defaults.Limits, given.Limits),
	}
	for name, limit := range resources.Limits {
		if request := resources.Requests[name]; request.Cmp(limit) > 0 {
			resources.Requests = maps.Clone(resources.Requests)
			resources.Requests[name] = limit
		}
	}
	return resources
}

func configMapVariable(name, configMap, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
		Name: configMap, Key: key,
	}}}
}

// FieldVariable is an environment variable that holds a field of its pod.
func FieldVariable(name, fieldPath string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: fieldPath}}}
}
