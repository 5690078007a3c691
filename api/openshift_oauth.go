package api

import (
	"encoding/json"
	"net"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// OAuth configures the OAuth server. Its Service has the endpoint's type and source ranges.
type OAuth struct {
	// The DNS name or IP address at which people reach it. With endpoint type LoadBalancer it
	// has a load balancer of its own, and so must be given. Otherwise the default is endpoint.host.
	Host string `json:"host,omitempty"`
	// The public port; with endpoint type NodePort, the node port, which must be given. Default 443.
	Port int32 `json:"port,omitempty"`
	// Annotations of its Service. Default: endpoint.annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The ways to sign in.
	IdentityProviders []IdentityProvider `json:"identityProviders,omitempty"`
}

// IdentityProvider is one way to sign in.
type IdentityProvider struct {
	// Shown on the login page, and the first part of its users' identities.
	Name string `json:"name"`
	// One of BasicAuthPasswordIdentityProvider, GitHubIdentityProvider, GitLabIdentityProvider,
	// GoogleIdentityProvider, HTPasswdPasswordIdentityProvider, KeystonePasswordIdentityProvider,
	// LDAPPasswordIdentityProvider, OpenIDIdentityProvider and RequestHeaderIdentityProvider.
	Kind string `json:"kind"`
	// How identities become users: claim, lookup, add or generate. Default claim.
	MappingMethod string `json:"mappingMethod,omitempty"`
	// Whether command-line clients can sign in with a password.
	// Default: true for the kinds that check passwords.
	Challenge *bool `json:"challenge,omitempty"`
	// Whether browsers can sign in. Default true.
	Login *bool `json:"login,omitempty"`
	// The kind's fields in osin.config.openshift.io/v1, such as clientID and urls.
	// Secrets and files go in the fields below.
	Config json.RawMessage `json:"config,omitempty"`
	// The client secret, for GitHub, GitLab, Google and OpenID.
	ClientSecret SecretValue `json:"clientSecret,omitzero"`
	// The password of bindDN, for LDAP.
	BindPassword SecretValue `json:"bindPassword,omitzero"`
	// The file of users and password hashes, for HTPasswd.
	HTPasswd SecretValue `json:"htpasswd,omitzero"`
	// The PEM bundle that verifies the provider or, for RequestHeader, the proxy.
	CA SecretValue `json:"ca,omitzero"`
	// The PEM client certificate, for BasicAuth and Keystone.
	Certificate SecretValue `json:"certificate,omitzero"`
	// The PEM client key, for BasicAuth and Keystone.
	Key SecretValue `json:"key,omitzero"`
}

// URL is the OAuth server's public URL.
func (o *OAuth) URL() string {
	return "https://" + strings.TrimSuffix(net.JoinHostPort(o.Host, strconv.Itoa(int(o.Port))), ":443")
}

// ProviderFile is a secret field of an identity provider, which the OAuth server reads as a file.
type ProviderFile struct {
	// Field is its name in the spec, and Setting that of the provider's field that names the file.
	Field, Setting string
	Value          SecretValue
	// Indirect says that the setting is {file: path}, not the path alone.
	Indirect bool
}

// Files lists every secret field, given or not.
func (p IdentityProvider) Files() []ProviderFile {
	ca := "ca"
	if p.Kind == requestHeaderProvider {
		ca = "clientCA"
	}
	return []ProviderFile{
		{"clientSecret", "clientSecret", p.ClientSecret, true},
		{"bindPassword", "bindPassword", p.BindPassword, true},
		{"htpasswd", "file", p.HTPasswd, false},
		{"ca", ca, p.CA, false},
		{"certificate", "certFile", p.Certificate, false},
		{"key", "keyFile", p.Key, false},
	}
}

const requestHeaderProvider = "RequestHeaderIdentityProvider"

// providerKind lists the settings of one kind, separated by spaces.
type providerKind struct{ name, required, optional string }

var providerKinds = []providerKind{
	{"BasicAuthPasswordIdentityProvider", "url", "ca certFile keyFile"},
	{"GitHubIdentityProvider", "clientID clientSecret", "organizations teams hostname ca"},
	{"GitLabIdentityProvider", "url clientID clientSecret", "ca legacy"},
	{"GoogleIdentityProvider", "clientID clientSecret", "hostedDomain"},
	{"HTPasswdPasswordIdentityProvider", "file", ""},
	{"KeystonePasswordIdentityProvider", "url domainName", "ca certFile keyFile useKeystoneIdentity"},
	{"LDAPPasswordIdentityProvider", "url attributes", "bindDN bindPassword insecure ca"},
	{"OpenIDIdentityProvider", "clientID clientSecret urls claims", "ca extraScopes extraAuthorizeParameters"},
	// Without clientCA, anyone could sign in as anyone by sending the header.
	{requestHeaderProvider, "clientCA headers", "loginURL challengeURL clientCommonNames preferredUsernameHeaders nameHeaders emailHeaders"},
}

func (o *OAuth) setDefaults(endpoint Endpoint) {
	o.Host = canonicalHost(o.Host)
	if o.Host == "" && endpoint.Type != LoadBalancer {
		o.Host = endpoint.Host
	}
	if o.Port == 0 && endpoint.Type != NodePort {
		o.Port = 443
	}
	for i := range o.IdentityProviders {
		provider := &o.IdentityProviders[i]
		provider.MappingMethod = choose(provider.MappingMethod, "claim", "lookup", "add", "generate")
		if provider.Challenge == nil {
			provider.Challenge = new(strings.Contains(provider.Kind, "Password"))
		}
		if provider.Login == nil {
			provider.Login = new(true)
		}
	}
}

func (c *Cluster) validateOAuth(faults *Faults, path *field.Path) {
	oauth := c.OpenShift.OAuth
	if oauth.Host != c.Endpoint.Host || c.Endpoint.Type == LoadBalancer {
		faults.checkHost(path.Child("host"), oauth.Host)
	}
	switch port := path.Child("port"); {
	case oauth.Port == 0:
		faults.Add(port, "is required with endpoint type NodePort")
	case (oauth.Host == c.Endpoint.Host || c.Endpoint.Type == NodePort) && oauth.Port == c.Endpoint.Port:
		faults.Add(port, "must differ from endpoint.port")
	case c.Endpoint.Type == NodePort && c.OpenShift.Konnectivity.On() && oauth.Port == c.Endpoint.KonnectivityPort:
		faults.Add(port, "must differ from endpoint.konnectivityPort, %d", oauth.Port)
	default:
		faults.checkPort(port, oauth.Port)
	}
	Endpoint{Annotations: oauth.Annotations}.validateAnnotations(faults, path.Child("annotations"))
	seen := map[string]bool{}
	for i, provider := range oauth.IdentityProviders {
		at := path.Child("identityProviders").Index(i)
		switch name := at.Child("name"); {
		case !faults.require(name, provider.Name):
		case strings.ContainsAny(provider.Name, "/%:") || provider.Name == "." || provider.Name == "..":
			faults.Add(name, "cannot be . or .., or hold /, %% or :")
		case seen[provider.Name]:
			faults.Add(name, "is listed more than once")
		}
		seen[provider.Name] = true
		checkChoice(faults, at.Child("mappingMethod"), provider.MappingMethod, "claim", "lookup", "add", "generate")
		provider.validateSettings(faults, at, c.PKI == ExternalPKI)
	}
}

// validateSettings lets config name files only where the user makes the Secrets that could hold them.
func (p IdentityProvider) validateSettings(faults *Faults, path *field.Path, mayNameFiles bool) {
	at := slices.IndexFunc(providerKinds, func(kind providerKind) bool { return kind.name == p.Kind })
	if at < 0 {
		var names []string
		for _, kind := range providerKinds {
			names = append(names, kind.name)
		}
		checkChoice(faults, path.Child("kind"), p.Kind, names...)
		return
	}
	var config map[string]any
	if len(p.Config) > 0 && json.Unmarshal(p.Config, &config) != nil {
		faults.Add(path.Child("config"), "must be a mapping")
		return
	}
	required := strings.Fields(providerKinds[at].required)
	known := append(strings.Fields(providerKinds[at].optional), required...)
	for _, name := range sortedKeys(config) {
		if !slices.Contains(known, name) {
			faults.Add(path.Child("config", Printable(name)), "is not a field of %s; %s", p.Kind, Suggest(name, known))
		}
	}
	for _, file := range p.Files() {
		given, setting := !file.Value.IsZero(), config[file.Setting]
		switch named := !isUnset(setting); {
		case given && !slices.Contains(known, file.Setting):
			faults.Add(path.Child(file.Field), "is not used by %s", p.Kind)
		case named && (given || !mayNameFiles || !file.isPath(setting)):
			faults.Add(path.Child("config", file.Setting), "cannot be set here; give %s, as a value or a secretRef", path.Child(file.Field))
		case !named && !given && slices.Contains(required, file.Setting):
			faults.Add(path.Child(file.Field), "is required, as a value or a secretRef")
		}
		required = slices.DeleteFunc(required, func(name string) bool { return name == file.Setting })
	}
	for _, name := range required {
		if isUnset(config[name]) {
			faults.Add(path.Child("config", name), "is required")
		}
	}
	for _, name := range []string{"clientID", "url", "bindDN", "domainName"} {
		if _, isText := config[name].(string); !isText && config[name] != nil {
			faults.Add(path.Child("config", name), "must be a string; put it in quotes")
		}
	}
}

// isUnset takes empty members for absent ones, as the OAuth server does.
func isUnset(setting any) bool {
	members, isMapping := setting.(map[string]any)
	for _, member := range members {
		if !isUnset(member) {
			return false
		}
	}
	return isMapping || setting == nil || setting == ""
}

// isPath reports whether the setting only points to the secret, and so is safe in a ConfigMap.
func (f ProviderFile) isPath(setting any) bool {
	if f.Indirect {
		members, _ := setting.(map[string]any)
		for name, member := range members {
			if name != "file" && name != "keyFile" && !isUnset(member) {
				return false
			}
		}
		setting = members["file"]
	}
	text, _ := setting.(string)
	return strings.HasPrefix(text, "/")
}
