package openshift

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
)

// KMSContainer is the plug-in's name in the API server's pod.
const KMSContainer = "kms"

const (
	kmsSocket       = "/tmp/keyprotectprovider.sock"
	apiKeyVariable  = "API_KEY"
	apiKeySource    = "API_KEY_FROM_SECRET"
	apiKeyReference = "$(" + apiKeySource + ")"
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

	c := program(KMSContainer, p.KMS.Image, controlplane.Requests("10m", "32Mi"))
	c.Env = kmsVariables(p)
	c.VolumeMounts = []corev1.VolumeMount{{Name: socket, MountPath: "/tmp"}, readOnly(wrappedKey, "/tmp/kp")}
	c.LivenessProbe = patientProbe(corev1.URISchemeHTTP, api.KMSHealthPort, "healthz/liveness")
	s.Containers = append(s.Containers, c)
}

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
	return append(env, kmsAPIKey(p)...)
}

// kmsAPIKey goes by way of a second variable. The toolkit's API_KEY has a value,
// which a server-side apply can replace but not exchange for a valueFrom.
func kmsAPIKey(p *plane) []corev1.EnvVar {
	if p.KMS.APIKey.IsZero() {
		return []corev1.EnvVar{{Name: apiKeyVariable}}
	}
	ref := p.addSecret("kms-api-key", "api-key", p.KMS.APIKey)
	key := &corev1.SecretKeySelector{Name: ref.Name, Key: ref.Key}
	return []corev1.EnvVar{{Name: apiKeySource, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: key}}, {Name: apiKeyVariable, Value: apiKeyReference}}
}
