package openshift

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
)

const (
	tokenIssuer       = "https://kubernetes.default.svc"
	oauthMetadataFile = "oauthMetadata.json"
)

// arguments are flags in a configuration file, without their dashes.
type arguments = map[string][]string

// aggregatorNames are the clients from which an aggregated API takes identities.
var aggregatorNames = []string{"kube-apiserver-proxy", "system:kube-apiserver-proxy", aggregatorUser}

// addConfig writes the configuration file. Its flags override the command
// line's, so one that extraArgs names is either left out of it or refused.
func (s *apiServerPod) addConfig(p *plane) {
	main := &s.Containers[0]
	main.Reserved = slices.AppendSeq([]string{
		"bind-address", "secure-port", "service-account-key-file", "service-cluster-ip-range", "tls-cipher-suites", "tls-min-version",
		"tls-sni-cert-key", "admission-control-config-file", "authorization-config", "etcd-servers-overrides",
	}, maps.Keys(s.wired))
	for _, arg := range p.Spec.Components[layout.APIServer].ExtraArgs {
		delete(s.tunable, controlplane.FlagName(arg))
	}
	all := s.wired
	maps.Copy(all, s.tunable)
	// The command line adds to these two lists.
	all["enable-admission-plugins"] = admissionPlugins
	all["feature-gates"] = p.KubernetesGates()
	main.FileFlags = []controlplane.Flag{controlplane.Extendable("enable-admission-plugins", strings.Join(admissionPlugins, ","))}

	network := p.Spec.Network
	config := p.Text(apiServerConstants()) + p.YAML(struct {
		Admission        settings    `json:"admission"`
		Arguments        arguments   `json:"apiServerArguments"`
		ConsolePublicURL string      `json:"consolePublicURL"`
		ServicesSubnet   string      `json:"servicesSubnet"`
		ServingInfo      servingInfo `json:"servingInfo"`
	}{admission(slices.Concat(network.PodCIDRs, network.ServiceCIDRs)), all, p.ConsoleURL(), p.Fixed[layout.FixedServiceCIDRs], s.serving})
	s.Volumes = append(s.Volumes, configVolume(layout.APIServer, "apiserver-config", apiServerConfigDir, config))
}

var apiServerConstants = encodedOnce(func() settings {
	return settings{
		"apiVersion": "kubecontrolplane.config.openshift.io/v1", "kind": "KubeAPIServerConfig",
		"authConfig":                   settings{"oauthMetadataFile": oauthMetadataDir + oauthMetadataFile},
		"corsAllowedOrigins":           localOrigins,
		"imagePolicyConfig":            settings{"internalRegistryHostname": internalRegistry},
		"projectConfig":                settings{"defaultNodeSelector": ""},
		"serviceAccountPublicKeyFiles": []string{trustDir + "service-account.pub"},
	}
})

func wiredArguments(p *plane) arguments {
	flags := arguments{
		// Probes and OAuth discovery come without credentials; RBAC gives them nothing else.
		"anonymous-auth": {"true"},
		"api-audiences":  {tokenIssuer},
		"authentication-token-webhook-config-file": {tokenWebhookDir + "/" + kubeconfigFile},
		"authentication-token-webhook-version":     {"v1"},
		"authorization-mode":                       {"Scope", "SystemMasters", "RBAC", "Node"},
		"audit-policy-file":                        {auditDir + auditPolicyFile},
		"client-ca-file":                           {trustDir + clientCAFile},
		"enable-aggregator-routing":                {"true"},
		// The pod's own address means nothing in the guest.
		"endpoint-reconciler-type":           {"none"},
		"kubelet-certificate-authority":      {trustDir + "kubelet-client-ca.crt"},
		"kubelet-client-certificate":         {secretDir + "kubelet-client.crt"},
		"kubelet-client-key":                 {secretDir + "kubelet-client.key"},
		"proxy-client-cert-file":             {secretDir + "proxy-client.crt"},
		"proxy-client-key-file":              {secretDir + "proxy-client.key"},
		"requestheader-allowed-names":        aggregatorNames,
		"requestheader-client-ca-file":       {trustDir + aggregatorCAFile},
		"requestheader-extra-headers-prefix": {"X-Remote-Extra-"},
		"requestheader-group-headers":        {"X-Remote-Group"},
		"requestheader-username-headers":     {"X-Remote-User"},
		"service-account-issuer":             {tokenIssuer},
		"service-account-lookup":             {"true"},
		"service-account-signing-key-file":   {secretDir + "service-account.key"},
		"storage-backend":                    {"etcd3"},
		"storage-media-type":                 {"application/vnd.kubernetes.protobuf"},
		"tls-cert-file":                      {secretDir + serverCert},
		"tls-private-key-file":               {secretDir + serverKey},
	}
	if address := p.Spec.Endpoint.Address; address != "" {
		flags["advertise-address"] = []string{address}
	}
	if p.CloudProvider != "" {
		flags["cloud-provider"] = []string{p.CloudProvider}
	}
	return flags
}

func tunableArguments() arguments {
	return arguments{
		"allow-privileged":                     {"true"},
		"audit-log-format":                     {"json"},
		"audit-log-maxbackup":                  {"10"},
		"audit-log-maxsize":                    {"100"},
		"audit-log-path":                       {apiServerLogDir + "/audit.log"},
		"enable-logs-handler":                  {"false"},
		"event-ttl":                            {"3h"},
		"goaway-chance":                        {"0.001"},
		"http2-max-streams-per-connection":     {"2000"},
		"kubelet-preferred-address-types":      {"InternalIP"},
		"kubelet-read-only-port":               {"0"},
		"kubernetes-service-node-port":         {"0"},
		"max-mutating-requests-inflight":       {"1000"},
		"max-requests-inflight":                {"3000"},
		"min-request-timeout":                  {"3600"},
		"profiling":                            {"false"},
		"service-node-port-range":              {"30000-32767"},
		"shutdown-delay-duration":              {number(drainSeconds) + "s"},
		"shutdown-send-retry-after":            {"true"},
		"strict-transport-security-directives": {"max-age=31536000"},
	}
}

var admissionPlugins = []string{
	"CertificateApproval", "CertificateSigning", "CertificateSubjectRestriction", "DefaultIngressClass",
	"DefaultStorageClass", "DefaultTolerationSeconds", "LimitRanger", "MutatingAdmissionWebhook", "NamespaceLifecycle",
	"NodeRestriction", "OwnerReferencesPermissionEnforcement", "PersistentVolumeClaimResize", "PodNodeSelector",
	"PodTolerationRestriction", "Priority", "ResourceQuota", "RuntimeClass", "ServiceAccount",
	"StorageObjectInUseProtection", "TaintNodesByCondition", "ValidatingAdmissionWebhook", "ValidatingAdmissionPolicy",
	"authorization.openshift.io/RestrictSubjectBindings", "authorization.openshift.io/ValidateRoleBindingRestriction",
	"config.openshift.io/DenyDeleteClusterConfiguration", "config.openshift.io/ValidateAPIServer",
	"config.openshift.io/ValidateAuthentication", "config.openshift.io/ValidateConsole",
	"config.openshift.io/ValidateFeatureGate", "config.openshift.io/ValidateImage", "config.openshift.io/ValidateOAuth",
	"config.openshift.io/ValidateProject", "config.openshift.io/ValidateScheduler",
	"image.openshift.io/ImagePolicy",
	"network.openshift.io/ExternalIPRanger", "network.openshift.io/RestrictedEndpointsAdmission",
	"quota.openshift.io/ClusterResourceQuota", "quota.openshift.io/ValidateClusterResourceQuota",
	"route.openshift.io/IngressAdmission",
	"scheduling.openshift.io/OriginPodNodeEnvironment",
	"security.openshift.io/DefaultSecurityContextConstraints", "security.openshift.io/SCCExecRestrictions",
	"security.openshift.io/SecurityContextConstraint", "security.openshift.io/ValidateSecurityContextConstraints",
	"storage.openshift.io/CSIInlineVolumeSecurity",
}

// admission keeps users from pointing Endpoints into the guest's own ranges.
// Pod Security only warns: security context constraints do the enforcing.
func admission(restrictedRanges []string) settings {
	const network = "network.openshift.io/v1"
	return settings{"pluginConfig": settings{
		"network.openshift.io/ExternalIPRanger": settings{"location": "", "configuration": settings{
			"apiVersion": network, "kind": "ExternalIPRangerAdmissionConfig", "allowIngressIP": false, "externalIPNetworkCIDRs": nil,
		}},
		"network.openshift.io/RestrictedEndpointsAdmission": settings{"configuration": settings{
			"apiVersion": network, "kind": "RestrictedEndpointsAdmissionConfig", "restrictedCIDRs": restrictedRanges,
		}},
		"PodSecurity": settings{"configuration": settings{
			"apiVersion": "pod-security.admission.config.k8s.io/v1", "kind": "PodSecurityConfiguration",
			"defaults": map[string]string{
				"enforce": "privileged", "audit": "restricted", "warn": "restricted",
				"enforce-version": "latest", "audit-version": "latest", "warn-version": "latest",
			},
			"exemptions": settings{"usernames": []string{"system:serviceaccount:openshift-infra:build-controller"}},
		}},
	}}
}

// oauthMetadata is served as it is, at /.well-known/oauth-authorization-server.
func oauthMetadata(p *plane) string {
	issuer := p.OAuthURL()
	text, err := json.Marshal(struct {
		Issuer           string   `json:"issuer"`
		Authorization    string   `json:"authorization_endpoint"`
		Token            string   `json:"token_endpoint"`
		Scopes           []string `json:"scopes_supported"`
		ResponseTypes    []string `json:"response_types_supported"`
		GrantTypes       []string `json:"grant_types_supported"`
		ChallengeMethods []string `json:"code_challenge_methods_supported"`
	}{
		Issuer: issuer, Authorization: issuer + "/oauth/authorize", Token: issuer + "/oauth/token",
		Scopes:           []string{"user:check-access", "user:full", "user:info", "user:list-projects", "user:list-scoped-projects"},
		ResponseTypes:    []string{"code", "token"},
		GrantTypes:       []string{"authorization_code", "implicit"},
		ChallengeMethods: []string{"plain", "S256"},
	})
	return p.Text(string(text), err)
}
