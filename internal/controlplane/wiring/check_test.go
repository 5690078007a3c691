package wiring

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

// report is the outcome of checking a site.
type report struct {
	*site
	containers []*container
	faults     []string
	paths      int
	// connections lists what was verified, as "client -> server".
	connections []string
	verified    map[string]bool
}

func check(s *site) *report {
	r := &report{site: s, containers: s.containers(), verified: map[string]bool{}}
	for _, c := range r.containers {
		r.checkPaths(c)
		for _, d := range r.dials(c) {
			r.checkDial(c.String(), c.pod, d)
		}
	}
	// People and the keeper read these through the API.
	for _, secret := range []string{layout.AdminKubeconfig, "keeper-kubeconfig"} {
		if d := kubeconfigDial(s.data["Secret "+secret][layout.KubeconfigKey]); d.url != "" {
			r.checkDial(secret, nil, d)
		}
	}
	r.checkAggregation()
	r.checkKubelets()
	r.checkNothingIsLeft()
	return r
}

func (r *report) fault(format string, args ...any) {
	r.faults = append(r.faults, fmt.Sprintf(format, args...))
}

func (r *report) named(name string) *container {
	return r.containers[slices.IndexFunc(r.containers, func(c *container) bool { return c.name == name })]
}

func (r *report) checkDial(client string, from *pod, d dial) {
	if d.trust == supplied {
		return
	}
	address, err := url.Parse(d.url)
	if err != nil {
		r.fault("%s: %v", client, err)
		return
	}
	server, served := r.listener(from, address)
	if server == nil {
		r.fault("%s dials %s, where nothing listens", client, d.url)
		return
	}
	r.checkHandshake(client+" -> "+server.String(), address.Hostname(), d.identity, served)
}

func (r *report) checkHandshake(connection, name string, client, server identity) {
	if client.trust == supplied || server.cert == supplied {
		return
	}
	r.connections = append(r.connections, connection)
	r.verify(connection+": server", server, client.trust, name, x509.ExtKeyUsageServerAuth)
	if server.trust != "" && client.cert != "" {
		r.verify(connection+": client", client, server.trust, "", x509.ExtKeyUsageClientAuth)
	}
}

func (r *report) verify(what string, owner identity, trust, name string, usage x509.ExtKeyUsage) *x509.Certificate {
	r.verified[owner.cert] = true
	pair, err := tls.X509KeyPair([]byte(owner.cert), []byte(owner.key))
	if err != nil {
		r.fault("%s: %v", what, err)
		return &x509.Certificate{}
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(trust))
	if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name, KeyUsages: []x509.ExtKeyUsage{usage}}); err != nil {
		r.fault("%s: %v", what, err)
	}
	return pair.Leaf
}

// checkAggregation follows each APIService of the guest back into the management cluster.
func (r *report) checkAggregation() {
	apiServer := r.named(layout.APIServer)
	proxy := apiServer.identity("proxy-client-cert-file", "proxy-client-key-file", "requestheader-client-ca-file")
	if proxy.cert == supplied {
		return
	}
	name := r.verify("the aggregator", proxy, proxy.trust, "", x509.ExtKeyUsageClientAuth).Subject.CommonName
	if !slices.Contains(apiServer.settings["requestheader-allowed-names"], name) {
		r.fault("the aggregator's name %q is not allowed", name)
	}
	for _, service := range r.apiServices {
		address := r.guestEndpoints[service.Service.Name]
		server, served := r.listener(nil, &url.URL{Host: address})
		if server == nil {
			r.fault("the guest's Service %s leads to %q, where nothing listens", service.Service.Name, address)
			continue
		}
		served.trust = cmp.Or(server.identity("", "", "requestheader-client-ca-file").trust, proxy.trust)
		r.checkHandshake("aggregator -> "+server.String(), service.Service.Name+"."+service.Service.Namespace+".svc",
			identity{proxy.cert, proxy.key, string(service.CABundle)}, served)
		if apiServer.setting("egress-selector-config-file") != "" && !r.isTunnelled(address) {
			r.fault("no konnectivity agent announces %s, the address of %s", address, server)
		}
	}
}

func (r *report) isTunnelled(address string) bool {
	return slices.ContainsFunc(r.containers, func(c *container) bool {
		return !c.pod.inGuest && strings.Contains(c.setting("agent-identifiers")+"&", "="+address+"&")
	})
}

// checkKubelets takes a kubelet to trust, and to have its certificate from, what the controller manager hands out.
func (r *report) checkKubelets() {
	client := r.named(layout.APIServer).identity("kubelet-client-certificate", "kubelet-client-key", "client-ca-file")
	signer := r.named("kube-controller-manager").identity("cluster-signing-cert-file", "cluster-signing-key-file", "root-ca-file")
	if client.cert != supplied {
		r.verify("the API server as a kubelet's client", client, signer.trust, "", x509.ExtKeyUsageClientAuth)
		r.verify("the signer of kubelets", signer, client.trust, "", x509.ExtKeyUsageAny)
	}
}

// withoutClients are containers whose port only probes and optional scrapers dial.
var withoutClients = []string{
	"kube-controller-manager", "kube-scheduler", "cluster-version-operator",
	"openshift-controller-manager", "route-controller-manager", "cluster-policy-controller",
}

// checkNothingIsLeft keeps a new certificate from going unchecked because no listener or dial here knows it.
func (r *report) checkNothingIsLeft() {
	for _, c := range r.containers {
		for name, values := range c.settings {
			content := c.files[values[0]]
			isLeaf := strings.Contains(strings.ToLower(name), "cert") && strings.HasPrefix(content, "-----BEGIN CERTIFICATE") && !isAuthority(content)
			if isLeaf && !r.verified[content] && !slices.Contains(withoutClients, c.name) {
				r.fault("%s: no connection uses the certificate of %s", c, name)
			}
		}
	}
}

func isAuthority(text string) bool {
	certificate, err := pki.ParseCertificate([]byte(text))
	return err == nil && certificate.IsCA
}
