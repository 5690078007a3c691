package api

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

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

// audienceLimits are the settings that narrow a public provider to one's own people.
var audienceLimits = map[string][]string{
	"GitHubIdentityProvider": {"organizations", "teams", "hostname"},
	"GoogleIdentityProvider": {"hostedDomain"},
}

func (p IdentityProvider) validateSettings(faults *Faults, path *field.Path, c *Cluster) {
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
	// Only then does the user make the Secrets that could hold the files.
	mayNameFiles := c.PKI == ExternalPKI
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
	if !c.AdoptsToolkit() {
		p.validateAudience(faults, path, config)
	}
	for _, name := range []string{"clientID", "url", "bindDN", "domainName"} {
		if _, isText := config[name].(string); !isText && config[name] != nil {
			faults.Add(path.Child("config", name), "must be a string; put it in quotes")
		}
	}
}

func (p IdentityProvider) validateAudience(faults *Faults, path *field.Path, config map[string]any) {
	limits := audienceLimits[p.Kind]
	if limits != nil && p.MappingMethod != "lookup" && !slices.ContainsFunc(limits, func(name string) bool { return !isUnset(config[name]) }) {
		faults.Add(path.Child("config"), "needs %s, or anyone with an account could sign in; or use mappingMethod lookup", strings.Join(limits, " or "))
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
	if items, isList := setting.([]any); isList {
		return len(items) == 0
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
