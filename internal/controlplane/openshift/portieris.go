package openshift

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/pki"
)

// addPortieris runs the image admission webhook, which the API server dials on localhost.
func (s *apiServerPod) addPortieris(p *plane) {
	if p.Portieris == nil {
		return
	}
	const name, certificates = "portieris", "portieris-certs"
	c := program(name, p.Portieris.Image, controlplane.Requests("10m", "32Mi"), "/portieris")
	c.Args = []string{"--alsologtostderr"}
	c.Flags = []controlplane.Flag{wired("kubeconfig", kubeconfigDir+"/"+kubeconfigFile), tunable("v", "4")}
	c.Ports = []corev1.ContainerPort{{Name: "http", ContainerPort: api.PortierisPort, Protocol: corev1.ProtocolTCP}}
	c.VolumeMounts = []corev1.VolumeMount{readOnly("kubeconfig", kubeconfigDir), readOnly(certificates, "/etc/certs")}
	c.LivenessProbe = patientProbe(corev1.URISchemeHTTPS, api.PortierisPort, "/health/liveness")
	s.Containers = append(s.Containers, c)
	s.Volumes = append(s.Volumes, p.adminVolume("kubeconfig", ""), controlplane.Volume{Name: certificates, Keys: &pki.Need{
		Name: certificates, Pairs: controlplane.TLSPair(pki.Leaf{Signer: pki.ServiceCA, Name: name, Hosts: localhost}),
	}})
}
