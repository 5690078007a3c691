package wiring

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// container is what one program finds when it starts.
type container struct {
	name string
	pod  *pod
	// files holds the content of each mounted path, and directories the mount points.
	files       map[string]string
	directories []string
	writable    []string
	// settings holds the values of flags, variables and the members of configuration
	// files. A member goes by its last two names, as in servingInfo.certFile.
	settings map[string][]string
}

func (c *container) String() string { return c.pod.workload + "/" + c.name }

// setting returns the first value under any of the names.
func (c *container) setting(names ...string) string {
	for _, name := range names {
		if values := c.settings[name]; len(values) > 0 {
			return values[0]
		}
	}
	return ""
}

func (s *site) containers() []*container {
	var all []*container
	for i := range s.pods {
		pod := &s.pods[i]
		for _, spec := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			c := &container{name: spec.Name, pod: pod, files: map[string]string{}, settings: map[string][]string{}}
			for _, mount := range spec.VolumeMounts {
				c.mount(s.dataOf(pod.inGuest), mount)
			}
			c.readCommand(spec, s.environment(pod, spec))
			all = append(all, c)
		}
	}
	return all
}

func (c *container) mount(data map[string]map[string]string, mount corev1.VolumeMount) {
	c.directories = append(c.directories, path.Clean(mount.MountPath))
	project := func(object string, items []corev1.KeyToPath, optional *bool) {
		if optional != nil && *optional {
			c.writable = append(c.writable, path.Clean(mount.MountPath))
		}
		for key, content := range data[object] {
			if len(items) == 0 {
				c.files[path.Join(mount.MountPath, key)] = content
			}
			for _, item := range items {
				if item.Key == key {
					c.files[path.Join(mount.MountPath, item.Path)] = content
				}
			}
		}
	}
	for _, volume := range c.pod.Spec.Volumes {
		switch {
		case volume.Name != mount.Name:
		case volume.EmptyDir != nil:
			c.writable = append(c.writable, path.Clean(mount.MountPath))
		case volume.Secret != nil:
			project("Secret "+volume.Secret.SecretName, volume.Secret.Items, volume.Secret.Optional)
		case volume.ConfigMap != nil:
			project("ConfigMap "+volume.ConfigMap.Name, volume.ConfigMap.Items, volume.ConfigMap.Optional)
		case volume.Projected != nil:
			for _, source := range volume.Projected.Sources {
				if source.Secret != nil {
					project("Secret "+source.Secret.Name, source.Secret.Items, source.Secret.Optional)
				}
				if source.ServiceAccountToken != nil {
					c.files[path.Join(mount.MountPath, source.ServiceAccountToken.Path)] = "token"
				}
			}
		}
	}
}

func (s *site) environment(pod *pod, spec corev1.Container) map[string]string {
	env := map[string]string{}
	if links := pod.Spec.EnableServiceLinks; !pod.inGuest && (links == nil || *links) {
		for _, service := range s.services {
			env[strings.ToUpper(strings.ReplaceAll(service.Name, "-", "_"))+"_SERVICE_HOST"] = service.Spec.ClusterIP
		}
	}
	for _, variable := range spec.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
			env[variable.Name] = expand(variable.Value, env)
		case from.ConfigMapKeyRef != nil:
			if value, exists := s.dataOf(pod.inGuest)["ConfigMap "+from.ConfigMapKeyRef.Name][from.ConfigMapKeyRef.Key]; exists {
				env[variable.Name] = value
			}
		case from.SecretKeyRef != nil:
			if _, exists := s.dataOf(pod.inGuest)["Secret "+from.SecretKeyRef.Name][from.SecretKeyRef.Key]; exists {
				env[variable.Name] = "secret"
			}
		case from.FieldRef != nil:
			env[variable.Name] = pod.workload + "-0"
		}
	}
	return env
}

var (
	variableReference = regexp.MustCompile(`\$\([A-Z_]+\)`)
	pathInScript      = regexp.MustCompile(`[ =](/[\w/.-]+)`)
)

// expand leaves a reference to an undefined variable as it is, like the kubelet.
func expand(text string, env map[string]string) string {
	return variableReference.ReplaceAllStringFunc(text, func(reference string) string {
		if value, defined := env[strings.Trim(reference, "$()")]; defined {
			return value
		}
		return reference
	})
}

func (c *container) readCommand(spec corev1.Container, env map[string]string) {
	for name, value := range env {
		c.set(name, value)
	}
	for _, arg := range spec.Args {
		arg = expand(arg, env)
		if name, value, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") {
			c.set(name[2:], value)
			continue
		}
		for _, match := range pathInScript.FindAllStringSubmatch(arg, -1) {
			c.set("script", match[1])
		}
	}
}

// set records a value, and reads the configuration file that it may name.
func (c *container) set(name, value string) {
	c.settings[name] = append(c.settings[name], value)
	var config map[string]any
	if content, isFile := c.files[value]; isFile && yaml.Unmarshal([]byte(content), &config) == nil && config["kind"] != "Config" {
		c.setMembers("", "", config)
	}
}

func (c *container) setMembers(parent, name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range slices.Sorted(maps.Keys(value)) {
			c.setMembers(name, member, value[member])
		}
	case []any:
		for _, item := range value {
			c.setMembers(parent, name, item)
		}
	case string:
		if parent != "apiServerArguments" {
			name = parent + "." + name
		}
		c.set(name, value)
	}
}
