package openshift

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/internal/controlplane"
)

// standby is how many replicas a controller with an elected leader needs: one, and one to take over.
const standby = 2

// writableRoot is for programs that write to /tmp and beside their working
// directory, as those of an OpenShift release do.
var writableRoot = &corev1.SecurityContext{ReadOnlyRootFilesystem: new(false)}

// run adds a component that may not run ahead of kube-apiserver.
func (p *plane) run(c controlplane.Component) {
	c.AfterAPIServers = true
	p.Run(c)
}

// program is a container that runs a command of the image.
func program(name, image string, requests corev1.ResourceRequirements, command ...string) controlplane.Container {
	return controlplane.Container{Name: name, Image: image, Command: command, Resources: requests, SecurityContext: writableRoot}
}

// script is a container that runs a shell script, which takes its values from
// the environment so that none of them is ever read as code.
func script(name, image, text string, env ...corev1.EnvVar) controlplane.Container {
	c := program(name, image, controlplane.Requests("1m", "16Mi"), "/bin/bash")
	c.Args = []string{"-c", text}
	c.Env = env
	return c
}

// lasting makes a script go on running after its work. A container's first
// process ignores SIGTERM unless it has a handler, so that comes before the work.
func lasting(work string) string {
	return "trap exit TERM\n" + work + "sleep infinity & wait\n"
}

func variable(name, value string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: controlplane.Literal(value)}
}

func readOnly(volume, path string) corev1.VolumeMount {
	return corev1.VolumeMount{Name: volume, MountPath: path, ReadOnly: true}
}

// outlast keeps a sidecar up while the server beside it drains.
func outlast(seconds int) *corev1.Lifecycle {
	return &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{
		Exec: &corev1.ExecAction{Command: []string{"/bin/sh", "-c", "sleep " + strconv.Itoa(seconds)}},
	}}
}

// patientProbe is for a sidecar whose health depends on a service outside the cluster.
func patientProbe(scheme corev1.URIScheme, port int32, path string) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:        httpGet(scheme, port, path),
		InitialDelaySeconds: 120, PeriodSeconds: 300, TimeoutSeconds: 160,
	}
}

func httpGet(scheme corev1.URIScheme, port int32, path string) corev1.ProbeHandler {
	return corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Scheme: scheme, Port: intstr.FromInt32(port), Path: path}}
}

func number(value int32) string { return strconv.Itoa(int(value)) }

// featureGateFlags are the same for the controller manager and the scheduler.
func (p *plane) featureGateFlags() []controlplane.Flag {
	var flags []controlplane.Flag
	for _, gate := range p.KubernetesGates() {
		flags = append(flags, extendable("feature-gates", gate))
	}
	return flags
}
