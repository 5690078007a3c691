package release

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
)

// versionsAnnotation lists what a component holds, as in kubernetes=1.30.5,kubectl=1.30.2.
const versionsAnnotation = "io.openshift.build.versions"

// imageStream is as much of OpenShift's ImageStream as a release needs.
type imageStream struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            struct {
		Tags []struct {
			Name        string                 `json:"name"`
			Annotations map[string]string      `json:"annotations"`
			From        corev1.ObjectReference `json:"from"`
		} `json:"tags"`
	} `json:"spec"`
}

// Parse reads a release image's file image-references. Its errors are *RefusedError.
func Parse(references []byte) (*api.Release, error) {
	var stream imageStream
	if json.Unmarshal(references, &stream) != nil || stream.Kind != "ImageStream" || stream.Metadata.Name == "" || len(stream.Spec.Tags) == 0 {
		return nil, refuse("is not an OpenShift release image: its /%s is not an ImageStream with a name and tags", referencesFile)
	}
	release := &api.Release{Version: stream.Metadata.Name, Images: make(map[string]string, len(stream.Spec.Tags))}
	for _, tag := range stream.Spec.Tags {
		if _, twice := release.Images[tag.Name]; twice || tag.From.Kind != "DockerImage" || !imagename.IsValid(tag.From.Name) {
			return nil, refuse("does not name exactly one image for its component %q", api.Printable(tag.Name))
		}
		release.Images[tag.Name] = tag.From.Name
		// Should components disagree, the one that holds the API server is right.
		if version := kubernetesVersion(tag.Annotations[versionsAnnotation]); version != "" && (release.KubernetesVersion == "" || tag.Name == "hyperkube") {
			release.KubernetesVersion = version
		}
	}
	return release, nil
}

// kubernetesVersion drops the build metadata.
func kubernetesVersion(versions string) string {
	for entry := range strings.SplitSeq(versions, ",") {
		if version, found := strings.CutPrefix(strings.TrimSpace(entry), "kubernetes="); found {
			version, _, _ = strings.Cut(version, "+")
			return version
		}
	}
	return ""
}
