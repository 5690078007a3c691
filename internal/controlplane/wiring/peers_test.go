package wiring

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/clientcmd"
)

// identity is a certificate and its key, and the bundle with which its owner checks the other end.
type identity struct{ cert, key, trust string }

// identity reads the files that three settings name. One that is a path names itself.
func (c *container) identity(cert, key, trust string) identity {
	read := func(name string) string { return c.files[cmp.Or(c.setting(name), name)] }
	return identity{read(cert), read(key), read(trust)}
}

// listeners says what each program serves on which port. Those that name no bundle for
// clients take the API server's, which it publishes in the guest.
func (c *container) listeners(apiServer *container) map[string]identity {
	delegating := func(cert, key string) identity {
		own := c.identity(cert, key, "")
		own.trust = apiServer.identity("", "", "client-ca-file").trust
		return own
	}
	const cert, key, servingCert, servingKey = "tls-cert-file", "tls-private-key-file", "servingInfo.certFile", "servingInfo.keyFile"
	_, bound, _ := net.SplitHostPort(c.setting("servingInfo.bindAddress", "listen"))
	switch c.name {
	case "kube-apiserver":
		return map[string]identity{cmp.Or(c.setting("secure-port"), bound): c.identity(cert, key, "client-ca-file")}
	case "etcd":
		return map[string]identity{
			"2379": c.identity("cert-file", "key-file", "trusted-ca-file"),
			"2380": c.identity("peer-cert-file", "peer-key-file", "peer-trusted-ca-file"),
		}
	case "konnectivity-server":
		return map[string]identity{
			cmp.Or(c.setting("agent-port"), "8091"): c.identity("cluster-cert", "cluster-key", "cluster-ca-cert"),
			c.setting("server-port"):                c.identity("server-cert", "server-key", "server-ca-cert"),
		}
	case "kube-controller-manager":
		return map[string]identity{"10257": delegating(cert, key)}
	case "kube-scheduler":
		return map[string]identity{"10259": delegating(cert, key)}
	case "openshift-apiserver":
		return map[string]identity{"8443": c.identity(servingCert, servingKey, "client-ca-file")}
	case "oauth-apiserver":
		return map[string]identity{c.setting("secure-port"): delegating(cert, key)}
	case "openshift-oauthserver":
		return map[string]identity{bound: delegating(servingCert, servingKey)}
	case "cluster-version-operator":
		return map[string]identity{bound: c.identity("serving-cert-file", "serving-key-file", "")}
	default:
		return nil
	}
}

// dial is a connection that a container makes.
type dial struct {
	url string
	identity
}

// dials lists the connections of a container's settings, and of each kubeconfig that they name.
func (r *report) dials(c *container) []dial {
	var dials []dial
	add := func(urls []string, as identity) {
		for _, list := range urls {
			for address := range strings.SplitSeq(list, ",") {
				_, place, _ := strings.Cut(address, "https://") // an etcd peer's has its name in front
				dials = append(dials, dial{"https://" + place, as})
			}
		}
	}
	add(c.settings["etcd-servers"], c.identity("etcd-certfile", "etcd-keyfile", "etcd-cafile"))
	add(c.settings["storageConfig.urls"], c.identity("storageConfig.certFile", "storageConfig.keyFile", "storageConfig.ca"))
	add(c.settings["initial-cluster"], c.identity("peer-cert-file", "peer-key-file", "peer-trusted-ca-file"))
	add(c.settings["tcp.url"], c.identity("tlsConfig.clientCert", "tlsConfig.clientKey", "tlsConfig.caBundle"))
	add(c.settings["oauthConfig.masterURL"], c.identity("", "", "oauthConfig.masterCA"))
	if host := c.setting("proxy-server-host"); host != "" {
		agent := c.identity("agent-cert", "agent-key", "ca-cert")
		if c.setting("ca-cert") == accountCA {
			agent.trust = r.named("kube-controller-manager").identity("", "", "root-ca-file").trust
		}
		add([]string{"https://" + net.JoinHostPort(host, c.setting("proxy-server-port"))}, agent)
	}
	if c.name == "socks5-proxy" {
		// These are the program's defaults.
		add([]string{"https://konnectivity-server-local:" + cmp.Or(c.setting("konnectivity-port"), "8090")},
			c.identity("/etc/konnectivity/proxy-client/tls.crt", "/etc/konnectivity/proxy-client/tls.key", "/etc/konnectivity/proxy-ca/ca.crt"))
	}
	if source := c.settings["source-url"]; source != nil {
		scraper := kubeconfigDial(c.files[c.setting("kubeconfig")]).identity
		scraper.trust = cmp.Or(c.files[c.setting("client-ca-file")], scraper.trust)
		add(source, scraper)
	}
	for _, values := range c.settings {
		if d := kubeconfigDial(c.files[values[0]]); d.url != "" && !slices.Contains(dials, d) {
			dials = append(dials, d)
		}
	}
	return dials
}

// kubeconfigDial is empty for text that is no kubeconfig.
func kubeconfigDial(text string) dial {
	if !strings.Contains(text, "current-context") {
		return dial{}
	}
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(text))
	if err != nil {
		return dial{}
	}
	return dial{config.Host, identity{string(config.CertData), string(config.KeyData), string(config.CAData)}}
}

// listener follows an address through the Services to whatever answers it.
func (r *report) listener(from *pod, address *url.URL) (*container, identity) {
	for _, c := range r.containers {
		port := r.targetPort(address, c.pod)
		if address.Hostname() == "localhost" && c.pod == from {
			port = address.Port()
		}
		if served := c.listeners(r.named("kube-apiserver"))[port]; served.cert != "" {
			return c, served
		}
	}
	return nil, identity{}
}

// targetPort is the port of a pod that an address leads to, if any.
func (s *site) targetPort(address *url.URL, to *pod) string {
	host, dialled := address.Hostname(), cmp.Or(address.Port(), "443")
	for _, service := range s.services {
		if to.inGuest || !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(to.Labels)) {
			continue
		}
		qualified := service.Name + "." + s.namespace + ".svc"
		inside := host == service.Name || host == service.Spec.ClusterIP || strings.HasSuffix("."+host, "."+qualified)
		for _, port := range service.Spec.Ports {
			public := port.Port
			if service.Spec.Type == "NodePort" {
				public = port.NodePort
			}
			if inside && strconv.Itoa(int(port.Port)) == dialled || slices.Contains(s.publicHosts, host) && strconv.Itoa(int(public)) == dialled {
				return port.TargetPort.String()
			}
		}
	}
	return ""
}
