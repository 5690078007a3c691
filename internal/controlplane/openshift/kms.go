package openshift

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/manifest"
)

// addKMS runs the Key Protect plug-in, which the API server reaches through a socket in /tmp.
func (s *apiServerPod) addKMS(p *plane) {
	if p.KMS == nil {
		return
	}
	const config, configDir, socket, wrappedKey = "kms-config", "/etc/kubernetes/kms-config/", "kms-socket", "kms-kp"
	p.Require(api.Prerequisite{
		Kind: "ConfigMap", Name: config, Keys: []string{configFile},
		Reason: "the encryption configuration for openshift.kms, with endpoint unix://" + kmsSocket,
	})
	s.addFlags(wired("encryption-provider-config", configDir+configFile), tunable("encryption-provider-config-automatic-reload", "false"))
	s.Volumes = append(s.Volumes,
		controlplane.Volume{Name: config, MountPath: configDir, Source: controlplane.ConfigMapSource(config)},
		controlplane.Scratch(socket, "/tmp"),
		controlplane.Volume{Name: wrappedKey, Source: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
			SecretName: "kp-wdek-secret", Optional: new(true), DefaultMode: new(int32(0o440)),
		}}})

	c := program("kms", p.KMS.Image, controlplane.Requests("10m", "32Mi"))
	c.Env = kmsVariables(p)
	c.VolumeMounts = []corev1.VolumeMount{{Name: socket, MountPath: "/tmp"}, readOnly(wrappedKey, "/tmp/kp")}
	c.LivenessProbe = patientProbe(corev1.URISchemeHTTP, api.KMSHealthPort, "healthz/liveness")
	s.Containers = append(s.Containers, c)
}

const kmsSocket = "/tmp/keyprotectprovider.sock"

func kmsVariables(p *plane) []corev1.EnvVar {
	env := []corev1.EnvVar{
		variable("REGION", p.KMS.Region),
		variable("LOG_LEVEL", "info"),
		variable("NUM_LEN_BYTES", "4"),
		variable("CACHE_TIMEOUT_IN_HOURS", "1"),
		variable("RESTART_DELAY_IN_SECONDS", "0"),
		variable("UNIX_SOCKET_PATH", kmsSocket),
		variable("KP_TIMEOUT", "10"),
		variable("KP_DATA_JSON", p.KMS.KeyInfo),
		variable("KP_WDEK_PATH", "/tmp/kp/wdek"),
		variable("KP_STATE_PATH", "/tmp/kp/state"),
		variable("HEALTHZ_PATH", "/healthz"),
		variable("HEALTHZ_PORT", ":"+number(api.KMSHealthPort)),
		variable("SHUTDOWN_DELAY_IN_SECONDS", number(drainSeconds+20)),
	}
	apiKey := corev1.EnvVar{Name: "API_KEY"}
	if !p.KMS.APIKey.IsZero() {
		ref := p.addSecret("kms-api-key", "api-key", p.KMS.APIKey)
		apiKey.ValueFrom = &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: ref.Name}, Key: ref.Key,
		}}
	}
	return append(env, apiKey)
}

// addSecret says where a secret field is to be found, and puts it there if it is a value.
func (p *plane) addSecret(name, key string, secret api.SecretValue) api.SecretRef {
	if secret.SecretRef != nil {
		return *secret.SecretRef
	}
	p.Add(&corev1.Secret{ObjectMeta: manifest.Meta("", name), Data: map[string][]byte{key: []byte(secret.Value)}})
	return api.SecretRef{Name: name, Key: key}
}

// patientProbe is for a sidecar whose health depends on a service outside the cluster.
func patientProbe(scheme corev1.URIScheme, port int32, path string) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:        corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Scheme: scheme, Port: intstr.FromInt32(port), Path: path}},
		InitialDelaySeconds: 120, PeriodSeconds: 300, TimeoutSeconds: 160,
	}
}
