package openshift

import (
	"encoding/json"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

const (
	oauthServerName = "oauth-openshift"
	oauthServerPort = 6443
	oauthKeysDir    = "/etc/oauth-openshift-secrets/"
	oauthTrustDir   = "/etc/oauth-openshift-config/"
	sessionDir      = "/etc/oauth-openshift-sessionsecret/"
	sessionFile     = "v4-0-config-system-session"
	providerDir     = "/etc/oauth-openshift-providers/"
	osinVersion     = "osin.config.openshift.io/v1"
)

func oauthServer(p *plane) {
	if p.OAuth == nil {
		return
	}
	const name, configDir, session = oauthServerName, "/etc/oauth-openshift-configfile/", oauthServerName + "-sessionsecret"
	main := program("openshift-oauthserver", p.image("oauth-server"), controlplane.Requests("25m", "40Mi"))
	main.Args = []string{"osinserver"}
	main.Flags = []controlplane.Flag{wired("config", configDir+configFile)}
	main.WorkingDir = runDir
	main.Health = controlplane.Health{Port: oauthServerPort, Live: "livez", Ready: "readyz"}

	providers, providerFiles := identityProviders(p)
	volumes := []controlplane.Volume{
		controlplane.Scratch("logs", runDir),
		configVolume(name, name+"-configfile", configDir, p.YAML(oauthServerConfig(p, providers))),
		{Name: name + "-secrets", MountPath: oauthKeysDir, Keys: p.serverKeys(name, pki.ClusterCA, append(p.ServiceHosts(name), p.OAuth.Host)...)},
		{Name: session, MountPath: sessionDir, Keys: &pki.Need{Name: session, Generated: map[string]pki.Generator{sessionFile: pki.SessionSecrets}}},
		oauthBundles(p),
	}
	if len(providerFiles) > 0 {
		volumes = append(volumes, controlplane.Volume{Name: "providers", MountPath: providerDir, Secrets: providerFiles})
	}
	p.run(controlplane.Component{
		Name: name, MaxReplicas: standby, MinReadySeconds: 15,
		Containers:  []controlplane.Container{main},
		Volumes:     volumes,
		PublicPorts: []int32{oauthServerPort},
		Objects:     []manifest.Object{oauthService(p)},
	})
}

func oauthBundles(p *plane) controlplane.Volume {
	volume := controlplane.Volume{Name: oauthServerName + "-config", MountPath: oauthTrustDir}
	if p.managesKeys() {
		volume.Keys = bundles(oauthServerName, trust{controlplane.CAFile: clusterCA})
	} else {
		volume.Source = controlplane.ConfigMapSource(oauthServerName)
	}
	return volume
}

func oauthService(p *plane) *corev1.Service {
	port := controlplane.Port("https", p.OAuth.Port, oauthServerPort)
	if p.Spec.Endpoint.Type == api.NodePort {
		port.Port, port.NodePort = 443, p.OAuth.Port
	}
	service := p.Publish(controlplane.Service(oauthServerName, oauthServerName, port))
	if len(p.OAuth.Annotations) > 0 {
		service.Annotations = p.OAuth.Annotations
	}
	return service
}

func oauthServerConfig(p *plane, providers []settings) settings {
	serving := listening(oauthServerPort)
	serving.CertFile, serving.KeyFile = oauthKeysDir+serverCert, oauthKeysDir+serverKey
	serving.MaxRequestsInFlight, serving.RequestTimeoutSeconds = 1000, 300
	// It dials its own public URL to show a browser its token. Without a bundle it trusts the public roots.
	ownCA := ""
	if p.managesKeys() {
		ownCA = oauthTrustDir + controlplane.CAFile
	}
	return settings{
		"apiVersion": osinVersion, "kind": "OsinServerConfig",
		"kubeClientConfig": settings{"kubeConfig": oauthKeysDir + kubeconfigFile, "connectionOverrides": settings{"qps": 400, "burst": 400}},
		"servingInfo":      serving,
		"oauthConfig": settings{
			"assetPublicURL":    p.ConsoleURL(),
			"loginURL":          p.Spec.Endpoint.URL(),
			"masterCA":          ownCA,
			"masterURL":         p.OAuthURL(),
			"masterPublicURL":   p.OAuthURL(),
			"identityProviders": providers,
			"grantConfig":       settings{"method": "auto", "serviceAccountMethod": "prompt"},
			"sessionConfig":     settings{"sessionName": "ssn", "sessionMaxAgeSeconds": 300, "sessionSecretsFile": sessionDir + sessionFile},
			"tokenConfig":       settings{"accessTokenMaxAgeSeconds": 86400, "authorizeTokenMaxAgeSeconds": 300},
		},
	}
}

// identityProviders names each secret field as a file, and returns those files apart.
func identityProviders(p *plane) (providers []settings, files map[string]api.SecretValue) {
	files = map[string]api.SecretValue{}
	for i, given := range p.OAuth.IdentityProviders {
		provider := settings{"apiVersion": osinVersion, "kind": given.Kind}
		var config map[string]json.RawMessage
		_ = json.Unmarshal(given.Config, &config) // validation reports one that is no mapping
		for name, value := range config {
			provider[name] = value
		}
		for _, secret := range given.Files() {
			if secret.Value.IsZero() {
				continue
			}
			file := strconv.Itoa(i) + "-" + secret.Field
			files[file] = secret.Value
			provider[secret.Setting] = providerDir + file
			if secret.Indirect {
				provider[secret.Setting] = settings{"file": providerDir + file}
			}
		}
		providers = append(providers, settings{
			"name": given.Name, "mappingMethod": given.MappingMethod, "challenge": given.Challenge, "login": given.Login, "provider": provider,
		})
	}
	return providers, files
}
