// Package controlplane turns components into objects. Placement, security,
// probes, overrides and roll-out hashes are written here once; the
// distributions in its subfolders only describe their components.
package controlplane

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

// Component describes one workload.
type Component struct {
	Name string
	// Selector defaults to app: Name.
	Selector map[string]string
	// PodLabels and PodAnnotations are added to the pods' own.
	PodLabels, PodAnnotations map[string]string
	// Replicas fixes their number. Zero follows the spec.
	Replicas int32
	// MaxReplicas caps what it takes from the cluster's replicas.
	MaxReplicas int32
	// Awake keeps it running while the cluster hibernates.
	Awake bool
	// AfterAPIServers keeps a new version from starting before all API servers run it.
	AfterAPIServers bool
	MinReadySeconds int32
	// GraceSeconds is the time to shut down. Zero is Kubernetes' default.
	GraceSeconds int64
	// ServiceAccount gives the pods a token for the management cluster.
	ServiceAccount string
	// ServiceLinks puts the addresses of the namespace's Services in the environment.
	ServiceLinks bool
	// Claim makes it a StatefulSet, governed by the Service of its name.
	Claim *corev1.PersistentVolumeClaim

	// Containers starts with the main one, which the component's overrides apply to.
	Containers     []Container
	InitContainers []Container
	Volumes        []Volume

	// PublicPorts may be reached from anywhere. All others are open only to the cluster's own pods.
	PublicPorts []int32
	// Objects are its Services and RBAC. Namespace and cluster label are filled in.
	Objects []manifest.Object
}

// Container is a container before hardening and overrides. Set a
// SecurityContext only for what differs from restricted, such as an added
// NET_BIND_SERVICE or a writable root; it is laid over the default.
type Container struct {
	corev1.Container
	// Settings is the name under which the spec's components tune a sidecar or
	// init container. Default: the container's name.
	Settings string
	// Flags follow Args.
	Flags []Flag
	// Reserved names flags that are not set but which extraArgs may not add either.
	Reserved []string
	// FileFlags are extendable flags that the program reads from a file, and which extraArgs may not reverse either.
	FileFlags []Flag
	// Health gives it default probes where it has none of its own.
	Health Health
	// Fixed lists keys of layout.Fixed to put in its environment. See FromFixed.
	Fixed []string
	// SameFixed is for a container whose files repeat fixed settings: it cannot
	// start if the set was rendered for other ones than the namespace holds.
	SameFixed bool
}

// Health says where a container reports on itself.
type Health struct {
	Port int32
	// Scheme defaults to HTTPS.
	Scheme corev1.URIScheme
	// Live and Ready are paths. An empty one leaves that probe out.
	Live, Ready string
	// ReadyPort defaults to Port.
	ReadyPort int32
}

// Volume has a name and one source.
type Volume struct {
	Name string
	// MountPath mounts it in the main container, read-only unless it is an emptyDir.
	MountPath string

	// Files becomes the ConfigMap ObjectName, and restarts the pods when it changes.
	Files map[string]string
	// Secrets are files from the spec's secret fields: values go into the Secret
	// ObjectName, and references become prerequisites.
	Secrets map[string]api.SecretValue
	// ObjectName defaults to the component's name, a dash and the volume's name.
	ObjectName string
	// Annotations are those of the ConfigMap or Secret.
	Annotations map[string]string

	// Keys is a Secret or ConfigMap that the keeper maintains. Several
	// components may mount the same one.
	Keys *pki.Need

	// Source is anything else. A Secret or ConfigMap that it names and that is
	// neither optional, in the set nor the keeper's becomes a prerequisite.
	Source corev1.VolumeSource
}

// Scratch is an empty, writable volume.
func Scratch(name, mountPath string) Volume {
	return Volume{Name: name, MountPath: mountPath, Source: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}
}
