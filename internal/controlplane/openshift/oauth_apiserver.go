package openshift

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const oauthAPIServerName = "openshift-oauth-apiserver"

func oauthAPIServer(p *plane) {
	const name, keysDir, policyDir, logDir = oauthAPIServerName, "/var/run/secret", "/var/run/audit", "/var/log/oauth-apiserver"
	keys := controlplane.Volume{Name: "secret", MountPath: keysDir, Keys: p.serverKeys(name, pki.ClusterCA, p.aggregatedHosts(name)...)}
	c := controlplane.Component{Name: name, Volumes: []controlplane.Volume{
		keys,
		controlplane.Scratch("audit-dir", logDir),
		{
			Name: "audit-policy", MountPath: policyDir, ObjectName: name + "-auditpolicy",
			Files: map[string]string{auditPolicyFile: p.Text(aggregatedAuditPolicy())},
		},
	}}
	// It learns its clients' authorities from the guest, so it has a bundle only for the toolkit's etcd.
	authorities := controlplane.Volume{Name: "config", MountPath: "/var/run/config", Keys: bundles(name, trust{})}
	etcd := p.connectToEtcd(&c, keys, authorities)
	if len(authorities.Keys.Trust) > 0 {
		c.Volumes = append(c.Volumes, authorities)
	}

	main := program("oauth-apiserver", p.image("oauth-apiserver"), controlplane.Requests("25m", "80Mi"), "/usr/bin/oauth-apiserver")
	main.Args = []string{"start"}
	main.Ports = []corev1.ContainerPort{{ContainerPort: securePort, Protocol: corev1.ProtocolTCP}}
	main.Health = controlplane.Health{Port: securePort, Live: "healthz", Ready: "readyz"}
	main.Fixed = []string{layout.FixedEtcdServers}
	main.Reserved = []string{"etcd-prefix", "etcd-servers-overrides"}
	main.Flags = append([]controlplane.Flag{
		wired("kubeconfig", keysDir+"/"+kubeconfigFile),
		wired("authentication-kubeconfig", keysDir+"/"+kubeconfigFile),
		wired("authorization-kubeconfig", keysDir+"/"+kubeconfigFile),
		wired("api-audiences", tokenIssuer),
		wired("secure-port", number(securePort)),
		wired("tls-cert-file", keysDir+"/"+serverCert),
		wired("tls-private-key-file", keysDir+"/"+serverKey),
		wired("etcd-servers", controlplane.FromFixed(layout.FixedEtcdServers)),
		wired("etcd-cafile", etcd.ca),
		wired("etcd-certfile", etcd.cert),
		wired("etcd-keyfile", etcd.key),
		tunable("audit-policy-file", policyDir+"/"+auditPolicyFile),
		tunable("audit-log-path", logDir+"/audit.log"),
		tunable("audit-log-format", "json"),
		tunable("audit-log-maxsize", "100"),
		tunable("audit-log-maxbackup", "10"),
		tunable("cors-allowed-origins", localOrigins[0]),
		tunable("cors-allowed-origins", localOrigins[1]),
		tunable("shutdown-delay-duration", "3s"),
		tunable("v", "2"),
	}, tlsFlags...)
	if p.sharesEtcd() {
		main.Flags = append(main.Flags, wired("etcd-prefix", p.etcdPrefix("openshift.io")))
	}
	c.Containers = []controlplane.Container{main}
	p.runAggregated(c, p.OAuthAPIServer)
}
