package kubernetes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

const (
	apiServerPort = 6443
	// internalService is for the control plane's own clients, so that no change
	// of the endpoint touches them.
	internalService = "kube-apiserver-internal"
	internalURL     = "https://" + internalService + ":6443"
	loopbackURL     = "https://localhost:6443"
	// drainSeconds is how long a stopping API server goes on serving, while its
	// Services stop sending to it.
	drainSeconds = 5

	servingDir        = "/etc/kubernetes/serving/"
	etcdDir           = "/etc/kubernetes/etcd/"
	kubeletClientUser = "kube-apiserver-kubelet-client"
	frontProxyUser    = "front-proxy-client"
)

func apiServer(p *controlplane.Plane) {
	serving := &pki.Need{
		Name: "kube-apiserver-serving",
		Pairs: controlplane.TLSPair(pki.Leaf{
			Signer: pki.ClusterCA, Name: layout.APIServer, Reloaded: true,
			Hosts: slices.Concat(p.APIServerHosts(), p.ServiceHosts(layout.APIServer), p.ServiceHosts(internalService), localhost),
		}),
	}
	files := map[string]string{auditPolicyFile: p.Text(auditPolicy())}
	endpoint := controlplane.Service(layout.APIServer, layout.APIServer, controlplane.Port("https", p.Spec.Endpoint.Port, apiServerPort))
	c := controlplane.Component{
		Name: layout.APIServer,
		// The drain, then up to a minute for requests in flight.
		GraceSeconds: drainSeconds + 65,
		Containers: []controlplane.Container{{
			Image:           upstreamImage(p, layout.APIServer),
			Command:         []string{layout.APIServer},
			Resources:       controlplane.Requests("100m", "512Mi"),
			SecurityContext: controlplane.BindService(),
			Flags:           append(apiServerFlags(), issuerFlags(p)...),
			Reserved:        []string{"authorization-config", "bind-address", "etcd-servers-overrides"},
			Fixed:           []string{layout.FixedEtcdServers, layout.FixedEtcdPrefix, layout.FixedServiceCIDRs, layout.FixedDNSDomain},
			Health:          controlplane.Health{Port: apiServerPort, Live: "/livez?exclude=etcd", Ready: "/readyz"},
		}},
		Volumes: []controlplane.Volume{
			{Name: "keys", MountPath: keysDir, Keys: apiServerKeys},
			{Name: "serving", MountPath: servingDir, Keys: serving},
			p.EtcdClient(etcdDir),
			{Name: "files", MountPath: configDir, Files: files},
		},
		PublicPorts: []int32{apiServerPort},
		Objects: []manifest.Object{
			endpoint,
			controlplane.Service(internalService, layout.APIServer, controlplane.Port("https", apiServerPort, apiServerPort)),
		},
	}
	addOIDC(p, &c.Containers[0], files)
	addKonnectivityServer(p, &c, files, serving, endpoint)
	pushmetrics.Attach(p, &c, internalURL, "")
	p.Publish(endpoint)
	p.Run(c)
}

var localhost = []string{"localhost", "127.0.0.1"}

var apiServerKeys = &pki.Need{
	Name:  "kube-apiserver-keys",
	Trust: map[string][]pki.Authority{"ca.crt": {pki.ClusterCA}, "front-proxy-ca.crt": {pki.FrontProxyCA}},
	Roots: map[string]pki.Root{"token.key": pki.TokenSigningKey, "token.pub": pki.TokenPublicKey, "encryption.yaml": pki.EncryptionConfig},
	Pairs: []pki.Pair{
		{CertKey: "kubelet-client.crt", PrivateKey: "kubelet-client.key", Signer: pki.ClusterCA, Name: kubeletClientUser},
		{CertKey: "front-proxy-client.crt", PrivateKey: "front-proxy-client.key", Signer: pki.FrontProxyCA, Name: frontProxyUser},
	},
}

func apiServerFlags() []controlplane.Flag {
	return []controlplane.Flag{
		wired("secure-port", strconv.Itoa(apiServerPort)),
		wired("tls-cert-file", servingDir+controlplane.CertFile),
		wired("tls-private-key-file", servingDir+controlplane.KeyFile),
		wired("client-ca-file", keysDir+"ca.crt"),
		// Probes and `kubeadm join` come without credentials; RBAC gives them nothing else.
		wired("anonymous-auth", "true"),
		wired("enable-bootstrap-token-auth", "true"),
		wired("authorization-mode", "Node,RBAC"),
		extendable("enable-admission-plugins", "NodeRestriction"),

		wired("etcd-servers", controlplane.FromFixed(layout.FixedEtcdServers)),
		wired("etcd-prefix", controlplane.FromFixed(layout.FixedEtcdPrefix)),
		wired("etcd-cafile", etcdDir+controlplane.CAFile),
		wired("etcd-certfile", etcdDir+controlplane.CertFile),
		wired("etcd-keyfile", etcdDir+controlplane.KeyFile),
		wired("encryption-provider-config", keysDir+"encryption.yaml"),

		wired("service-cluster-ip-range", controlplane.FromFixed(layout.FixedServiceCIDRs)),
		// The pod's own address means nothing in the guest, so the keeper writes the EndpointSlice.
		wired("endpoint-reconciler-type", "none"),

		wired("service-account-key-file", keysDir+"token.pub"),
		wired("service-account-signing-key-file", keysDir+"token.key"),

		wired("kubelet-client-certificate", keysDir+"kubelet-client.crt"),
		wired("kubelet-client-key", keysDir+"kubelet-client.key"),
		tunable("kubelet-preferred-address-types", "InternalIP,ExternalIP,Hostname"),

		wired("proxy-client-cert-file", keysDir+"front-proxy-client.crt"),
		wired("proxy-client-key-file", keysDir+"front-proxy-client.key"),
		wired("requestheader-client-ca-file", keysDir+"front-proxy-ca.crt"),
		wired("requestheader-allowed-names", frontProxyUser),
		wired("requestheader-username-headers", "X-Remote-User"),
		wired("requestheader-group-headers", "X-Remote-Group"),
		wired("requestheader-extra-headers-prefix", "X-Remote-Extra-"),
		tunable("enable-aggregator-routing", "true"),

		tunable("audit-policy-file", configDir+auditPolicyFile),
		tunable("audit-log-path", "-"),
		tunable("allow-privileged", "true"),
		tunable("profiling", "false"),
		tunable("shutdown-delay-duration", strconv.Itoa(drainSeconds)+"s"),
		// Otherwise open watches hold a stopping server for the whole minute.
		tunable("shutdown-send-retry-after", "true"),
	}
}

// issuerFlags name first the issuer that signs. None depends on the endpoint,
// so that moving it ends no token.
func issuerFlags(p *controlplane.Plane) []controlplane.Flag {
	const flag = "service-account-issuer"
	flags := []controlplane.Flag{wired(flag, "https://kubernetes.default.svc."+controlplane.FromFixed(layout.FixedDNSDomain))}
	if issuer := p.Spec.Kubernetes.TokenIssuer; issuer != "" {
		flags = slices.Insert(flags, 0, wired(flag, controlplane.Literal(issuer)))
	}
	return append(flags, tunable("service-account-jwks-uri", strings.TrimSuffix(flags[0].Value, "/")+"/openid/v1/jwks"))
}
