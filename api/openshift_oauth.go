package api

import (
	"net"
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

// URL is the OAuth server's public URL.
func (o *OAuth) URL() string {
	return "https://" + strings.TrimSuffix(net.JoinHostPort(o.Host, strconv.Itoa(int(o.Port))), ":443")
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
		provider.validateSettings(faults, at, c)
	}
}
