package controlplane

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

const (
	etcdImage          = "registry.k8s.io/etcd:3.6.5-0"
	etcdClientPort     = 2379
	etcdPeerPort       = 2380
	etcdHealthPort     = 2381
	externalEtcdSecret = "external-etcd-client"
	// membersLabel is in the selector, which is immutable, so that no apply can change the count.
	membersLabel = "planewright.io/etcd-members"
)

// The files of a directory that holds one certificate.
const (
	CAFile   = "ca.crt"
	CertFile = "tls.crt"
	KeyFile  = "tls.key"
)

// TLSPair is a certificate under CertFile and KeyFile.
func TLSPair(leaf pki.Leaf) []pki.Pair {
	return []pki.Pair{{Leaf: leaf, CertKey: CertFile, PrivateKey: KeyFile}}
}

func (p *Plane) etcdHost(member string) string {
	return member + "." + layout.Etcd + "." + p.Namespace + ".svc"
}

func (p *Plane) etcdMembers() []string {
	members := []string{"etcd-0", "etcd-1", "etcd-2"}
	if p.Spec.Etcd.Replicas == 1 {
		return members[:1]
	}
	return members
}

func (p *Plane) etcdURLs() (servers, peers []string) {
	if external := p.Spec.Etcd.External; external != nil {
		return slices.Sorted(slices.Values(external.Endpoints)), nil
	}
	for _, member := range p.etcdMembers() {
		servers = append(servers, "https://"+p.etcdHost(member)+":2379")
		peers = append(peers, member+"=https://"+p.etcdHost(member)+":2380")
	}
	return servers, peers
}

// etcdPrefix keeps clusters that share an external etcd apart.
func (p *Plane) etcdPrefix() string {
	if p.Spec.Etcd.External != nil && !p.Spec.AdoptsToolkit() {
		return "/planewright/" + p.ID
	}
	return "/registry"
}

// EtcdClient is the volume with an API server's CAFile, CertFile and KeyFile for etcd.
func (p *Plane) EtcdClient(mountPath string) Volume {
	volume := Volume{Name: "etcd-client", MountPath: mountPath}
	if external := p.Spec.Etcd.External; external != nil {
		volume.ObjectName = externalEtcdSecret
		volume.Secrets = map[string]api.SecretValue{CAFile: external.CA, CertFile: external.Certificate, KeyFile: external.Key}
		return volume
	}
	volume.Keys = &pki.Need{
		Name:  "etcd-client",
		Trust: map[string][]pki.Authority{CAFile: {pki.EtcdCA}},
		Pairs: TLSPair(pki.Leaf{Signer: pki.EtcdCA, Name: "etcd-client", Reloaded: true}),
	}
	return volume
}

// RunEtcd adds etcd, unless the spec names an external one.
func (p *Plane) RunEtcd() {
	if p.Spec.Etcd.External != nil {
		return
	}
	service := Service(layout.Etcd, layout.Etcd, Port("client", etcdClientPort, etcdClientPort), Port("peer", etcdPeerPort, etcdPeerPort))
	service.Spec.ClusterIP = corev1.ClusterIPNone
	// Members must find one another before any is ready.
	service.Spec.PublishNotReadyAddresses = true
	p.Run(Component{
		Name:       layout.Etcd,
		Selector:   map[string]string{layout.AppLabel: layout.Etcd, membersLabel: strconv.Itoa(int(p.Spec.Etcd.Replicas))},
		Replicas:   p.Spec.Etcd.Replicas,
		Claim:      p.etcdClaim(),
		Containers: []Container{p.etcdContainer()},
		Volumes:    []Volume{{Name: "keys", MountPath: "/etc/etcd", Keys: p.etcdKeys()}},
		Objects:    []manifest.Object{service},
	})
}

func (p *Plane) etcdKeys() *pki.Need {
	// No wildcard: etcd checks a peer's address against those by reverse lookup,
	// whose answer depends on the management cluster's DNS domain.
	hosts := []string{"localhost", "127.0.0.1"}
	for _, member := range p.etcdMembers() {
		hosts = append(hosts, p.etcdHost(member))
	}
	return &pki.Need{
		Name:  "etcd-keys",
		Trust: map[string][]pki.Authority{CAFile: {pki.EtcdCA}},
		Pairs: TLSPair(pki.Leaf{Signer: pki.EtcdCA, Name: layout.Etcd, Hosts: hosts, AlsoClient: true, Reloaded: true}),
	}
}

func (p *Plane) etcdClaim() *corev1.PersistentVolumeClaim {
	storage := p.Spec.Etcd.Storage
	// The list of claims is compared whole, so it states what the API server would
	// add. Otherwise two appliers of the same set would conflict.
	claim := &corev1.PersistentVolumeClaim{
		APIVersion: "v1", Kind: "PersistentVolumeClaim",
		Status: corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimPending},
		Name:   "data",
		Spec: corev1.PersistentVolumeClaimSpec{
			VolumeMode:  new(corev1.PersistentVolumeFilesystem),
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: storage.Size}},
		},
	}
	if storage.ClassName != "" {
		claim.Spec.StorageClassName = &storage.ClassName
	}
	return claim
}

func (p *Plane) etcdContainer() Container {
	const ca, cert, key = "/etc/etcd/" + CAFile, "/etc/etcd/" + CertFile, "/etc/etcd/" + KeyFile
	self := "https://" + p.etcdHost("$(POD_NAME)")
	// A third of the volume leaves room for the log and for defragmenting's copy.
	// Above 8 GiB etcd warns.
	quota := min(p.Spec.Etcd.Storage.Size.Value()/3, 8<<30)
	return Container{
		Image:        etcdImage,
		Command:      []string{"etcd"},
		Env:          []corev1.EnvVar{FieldVariable("POD_NAME", "metadata.name")},
		Resources:    Requests("50m", "256Mi"),
		VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/var/lib/etcd"}},
		Fixed:        []string{layout.FixedEtcdPeers},
		Health: Health{
			Port: etcdHealthPort, Scheme: corev1.URISchemeHTTP,
			// A full database still serves reads and deletes, and restarting restores no quorum.
			Live: "/health?exclude=NOSPACE&serializable=true", Ready: "/health?exclude=NOSPACE",
		},
		Flags: []Flag{
			Wired("name", "$(POD_NAME)"),
			Wired("data-dir", "/var/lib/etcd/data"),
			Wired("listen-client-urls", "https://0.0.0.0:2379"),
			Wired("listen-peer-urls", "https://0.0.0.0:2380"),
			Wired("listen-metrics-urls", "http://0.0.0.0:2381"),
			Wired("advertise-client-urls", self+":2379"),
			Wired("initial-advertise-peer-urls", self+":2380"),
			Wired("initial-cluster", FromFixed(layout.FixedEtcdPeers)),
			Wired("client-cert-auth", "true"),
			Wired("trusted-ca-file", ca),
			Wired("cert-file", cert),
			Wired("key-file", key),
			Wired("peer-client-cert-auth", "true"),
			Wired("peer-trusted-ca-file", ca),
			Wired("peer-cert-file", cert),
			Wired("peer-key-file", key),
			Tunable("auto-compaction-retention", "1h"),
			// A dead leader is missed after up to twice this, so etcd's 1000 ms can stop writes for over 2 s.
			Tunable("election-timeout", "700"),
			Tunable("quota-backend-bytes", strconv.FormatInt(quota, 10)),
		},
		Reserved: []string{
			"config-file", "force-new-cluster", "initial-cluster-state", "initial-cluster-token", "wal-dir",
			"listen-client-http-urls", "auto-tls", "peer-auto-tls", "unsafe-no-fsync", "discovery", "discovery-srv",
		},
	}
}
