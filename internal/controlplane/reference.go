package controlplane

import corev1 "k8s.io/api/core/v1"

// Reference is a pod's use of a Secret or ConfigMap.
type Reference struct {
	Kind, Name string
	// Keys are those that it names. Without any, it takes the whole object.
	Keys     []string
	Optional bool
}

// References lists what a pod mounts or reads variables from.
func References(pod *corev1.PodSpec) []Reference {
	references := make([]Reference, 0, len(pod.Volumes)+4)
	add := func(kind, name string, optional *bool, keys ...string) {
		references = append(references, Reference{kind, name, keys, optional != nil && *optional})
	}
	for i := range pod.Volumes {
		switch volume := &pod.Volumes[i]; {
		case volume.Secret != nil:
			add("Secret", volume.Secret.SecretName, volume.Secret.Optional, itemKeys(volume.Secret.Items)...)
		case volume.ConfigMap != nil:
			add("ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Optional, itemKeys(volume.ConfigMap.Items)...)
		case volume.Projected != nil:
			for _, source := range volume.Projected.Sources {
				if secret := source.Secret; secret != nil {
					add("Secret", secret.Name, secret.Optional, itemKeys(secret.Items)...)
				}
				if configMap := source.ConfigMap; configMap != nil {
					add("ConfigMap", configMap.Name, configMap.Optional, itemKeys(configMap.Items)...)
				}
			}
		}
	}
	for container := range Containers(pod) {
		addVariables(container, add)
	}
	return references
}

func addVariables(container *corev1.Container, add func(kind, name string, optional *bool, keys ...string)) {
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if secret := variable.ValueFrom.SecretKeyRef; secret != nil {
			add("Secret", secret.Name, secret.Optional, secret.Key)
		}
		if configMap := variable.ValueFrom.ConfigMapKeyRef; configMap != nil {
			add("ConfigMap", configMap.Name, configMap.Optional, configMap.Key)
		}
	}
	for _, source := range container.EnvFrom {
		if secret := source.SecretRef; secret != nil {
			add("Secret", secret.Name, secret.Optional)
		}
		if configMap := source.ConfigMapRef; configMap != nil {
			add("ConfigMap", configMap.Name, configMap.Optional)
		}
	}
}

func itemKeys(items []corev1.KeyToPath) []string {
	var keys []string
	for _, item := range items {
		keys = append(keys, item.Key)
	}
	return keys
}
