package openshift

import (
	"net/url"
	"strings"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

// etcdFiles are the paths of an API server's credentials for etcd.
type etcdFiles struct{ ca, cert, key string }

// connectToEtcd gives an API server its credentials. A cluster that the toolkit
// installed has them among that server's own keys and bundles.
func (p *plane) connectToEtcd(c *controlplane.Component, keys, authorities controlplane.Volume) etcdFiles {
	if external := p.Spec.Etcd.External; external != nil && external.Key.IsZero() {
		const ca, client = "etcd-ca.crt", "etcd-client"
		authorities.Keys.Trust[ca] = []pki.Authority{pki.EtcdCA}
		keys.Keys.Pairs = append(keys.Keys.Pairs, pair(client, pki.Leaf{Signer: pki.EtcdCA, Name: client}))
		directory := strings.TrimSuffix(keys.MountPath, "/") + "/"
		return etcdFiles{strings.TrimSuffix(authorities.MountPath, "/") + "/" + ca, directory + client + ".crt", directory + client + ".key"}
	}
	const directory = "/etc/kubernetes/etcd/"
	c.Volumes = append(c.Volumes, p.EtcdClient(directory))
	return etcdFiles{directory + controlplane.CAFile, directory + controlplane.CertFile, directory + controlplane.KeyFile}
}

func (p *plane) etcdServers() []string { return strings.Split(p.Fixed[layout.FixedEtcdServers], ",") }

func (p *plane) etcdHosts() []string {
	var hosts []string
	for _, server := range p.etcdServers() {
		if parsed, err := url.Parse(server); err == nil {
			hosts = append(hosts, parsed.Hostname())
		}
	}
	return hosts
}

// sharesEtcd says that the cluster's keys go under a prefix of its own.
func (p *plane) sharesEtcd() bool { return p.Spec.Etcd.External != nil && !p.AdoptToolkit }

// etcdPrefix is where the keys of one family of APIs are stored, such as openshift.io.
func (p *plane) etcdPrefix(family string) string {
	if p.sharesEtcd() {
		return p.Fixed[layout.FixedEtcdPrefix] + "/" + family
	}
	return family
}
