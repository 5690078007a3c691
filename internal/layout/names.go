// Package layout fixes the names and formats of what a control plane's
// namespace holds, which the renderer, the keeper and the service all rely on.
package layout

// Labels.
const (
	// ClusterLabel holds the cluster's id, on its namespace and on every object in the set.
	ClusterLabel = "planewright.io/cluster"
	// AppLabel holds the component's name, on its workload and its pods.
	AppLabel = "app"
)

// Annotations of pod templates, each a reason for a restart.
const (
	// ConfigHashAnnotation digests the files of the set that the pods mount.
	ConfigHashAnnotation = "planewright.io/config-hash"
	// RestartedAtAnnotation holds the spec's restartDate.
	RestartedAtAnnotation = "planewright.io/restarted-at"
	// KeysAnnotation is the keeper's, set once it has reissued a key that the pods do not reload.
	KeysAnnotation = "planewright.io/keys"
)

// Workloads that code outside their builders refers to.
const (
	Keeper            = "keeper"
	APIServer         = "kube-apiserver"
	Etcd              = "etcd"
	ControllerManager = "kube-controller-manager"
)

// Secrets that hold a kubeconfig under KubeconfigKey.
const (
	// AdminKubeconfig reaches the guest at its endpoint, as a member of AdminGroup.
	AdminKubeconfig = "admin-kubeconfig"
	KubeconfigKey   = "kubeconfig"
)

// Secrets that Planewright keeps for itself.
const (
	RootsName           = "pki-roots"
	KeeperInventoryName = "keeper-inventory"
	// RevisionPrefix is followed by the revision's number.
	RevisionPrefix = "planewright-revision-"
)

// Groups that every guest binds to its cluster-admin and view roles.
const (
	AdminGroup  = "planewright:admins"
	ViewerGroup = "planewright:viewers"
)

// The keeper's probe listener.
const (
	KeeperProbePort = 8081
	KeeperLivePath  = "/healthz"
	KeeperReadyPath = "/readyz"
)
