package controlplane

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

// keyFileMode lets the pod's fsGroup read a key, and nobody else.
var keyFileMode int32 = 0o640

func (p *Plane) mountVolumes(c *Component, pod *corev1.PodSpec) {
	main := &pod.Containers[0]
	main.VolumeMounts = slices.Grow(slices.Clip(main.VolumeMounts), len(c.Volumes))
	pod.Volumes = make([]corev1.Volume, len(c.Volumes))
	for i := range c.Volumes {
		volume := &c.Volumes[i]
		source := p.volumeSource(c.Name, volume)
		pod.Volumes[i] = corev1.Volume{Name: volume.Name, VolumeSource: source}
		if volume.MountPath != "" {
			main.VolumeMounts = append(main.VolumeMounts,
				corev1.VolumeMount{Name: volume.Name, MountPath: volume.MountPath, ReadOnly: source.EmptyDir == nil})
		}
	}
}

func (p *Plane) volumeSource(component string, volume *Volume) corev1.VolumeSource {
	meta := func() metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: cmp.Or(volume.ObjectName, component+"-"+volume.Name), Annotations: volume.Annotations}
	}
	switch need := volume.Keys; {
	case need != nil:
		if !slices.ContainsFunc(p.needs, func(known pki.Need) bool { return known.Name == need.Name && known.Public == need.Public }) {
			p.Issue(*need)
		}
		if need.Public {
			return ConfigMapSource(need.Name)
		}
		return SecretSource(need.Name)
	case volume.Files != nil:
		files := &corev1.ConfigMap{ObjectMeta: meta(), Data: volume.Files}
		p.addShared(files)
		return ConfigMapSource(files.Name)
	case volume.Secrets != nil:
		return p.secretFiles(meta(), volume.Secrets)
	default:
		return volume.Source
	}
}

// addShared adds an object that several components may declare alike.
func (p *Plane) addShared(object manifest.Object) {
	if !slices.ContainsFunc(p.objects, func(known manifest.Object) bool {
		return known.GetName() == object.GetName() && manifest.RefOf(known) == manifest.RefOf(object)
	}) {
		p.Add(object)
	}
}

// secretFiles gathers values and references in one directory.
func (p *Plane) secretFiles(meta metav1.ObjectMeta, files map[string]api.SecretValue) corev1.VolumeSource {
	values := map[string][]byte{}
	var sources []corev1.VolumeProjection
	project := func(secret string, items ...corev1.KeyToPath) {
		sources = append(sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			Name: secret, Items: items,
		}})
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if ref := files[file].SecretRef; ref != nil {
			project(ref.Name, corev1.KeyToPath{Key: ref.Key, Path: file})
		} else {
			values[file] = []byte(files[file].Value)
		}
	}
	if len(values) == len(files) {
		p.addShared(&corev1.Secret{ObjectMeta: meta, Data: values})
		return SecretSource(meta.Name)
	}
	if len(values) > 0 {
		p.addShared(&corev1.Secret{ObjectMeta: meta, Data: values})
		project(meta.Name)
	}
	return corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources, DefaultMode: &keyFileMode}}
}

// SecretSource mounts a whole Secret.
func SecretSource(name string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name, DefaultMode: &keyFileMode}}
}

// ConfigMapSource mounts a whole ConfigMap.
func ConfigMapSource(name string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{Name: name}}
}
