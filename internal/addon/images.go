package addon

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/manifest"
)

// mirrored returns the objects with mirrors applied, changing none of them.
func mirrored(objects []manifest.Object, images api.Images) []manifest.Object {
	if len(images.Mirrors) == 0 {
		return objects
	}
	objects = slices.Clone(objects)
	for i, object := range objects {
		if mayHoldImages(object) {
			objects[i] = kinds.Copy(object)
			rewriteImages(objects[i], images.Mirrored)
		}
	}
	return objects
}

// imagesOf lists the images that an object names.
func imagesOf(object manifest.Object) (images []string) {
	if mayHoldImages(object) {
		rewriteImages(kinds.Copy(object), func(image string) string {
			images = append(images, image)
			return image
		})
	}
	return images
}

func mayHoldImages(object manifest.Object) bool {
	switch object.(type) {
	case *corev1.ConfigMap:
		return true
	case *unstructured.Unstructured:
		return !kinds.IsBuiltIn(kinds.Of(object).Group)
	default:
		return kinds.Pod(object) != nil
	}
}

// rewriter changes the images in an object: those that its pod pulls, and those
// that it hands on in variables, flags, a ConfigMap or a custom resource.
type rewriter func(image string) string

func rewriteImages(object manifest.Object, rewrite rewriter) {
	switch object := object.(type) {
	case *corev1.ConfigMap:
		for key, value := range object.Data {
			object.Data[key] = rewrite.named(key, value)
		}
	case *unstructured.Unstructured:
		rewrite.untyped("", object.Object["spec"])
	default:
		pod := kinds.Pod(object)
		for _, name := range controlplane.Pulled(pod) {
			*name = rewrite(*name)
		}
		for container := range controlplane.Containers(pod) {
			rewrite.handedOn(container)
		}
	}
}

func (rewrite rewriter) handedOn(container *corev1.Container) {
	for i, variable := range container.Env {
		container.Env[i].Value = rewrite.named(variable.Name, variable.Value)
	}
	for _, args := range [][]string{container.Command, container.Args} {
		for i, arg := range args {
			if flag, value, ok := strings.Cut(arg, "="); ok {
				args[i] = flag + "=" + rewrite.named(flag, value)
			} else if i > 0 {
				args[i] = rewrite.named(args[i-1], arg)
			}
		}
	}
}

func (rewrite rewriter) untyped(name string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			memberName := key
			if variable, ok := value["name"].(string); ok && key == "value" {
				memberName = variable
			}
			value[key] = rewrite.untyped(memberName, member)
		}
	case []any:
		for i, item := range value {
			value[i] = rewrite.untyped(name, item)
		}
	case string:
		return rewrite.named(name, value)
	}
	return value
}

// named rewrites a value that its name says is an image, or that can only be one: a registry, a path and a tag.
func (rewrite rewriter) named(name, value string) string {
	isTagged := strings.Contains(path.Base(value), ":")
	isSaidToBe := controlplane.HoldsImage(strings.ToUpper(name), value)
	isPlainly := isTagged && (name == "image" || imagename.Qualify(value) == value) && imagename.IsValid(value)
	if isSaidToBe || isPlainly {
		return rewrite(value)
	}
	return value
}
