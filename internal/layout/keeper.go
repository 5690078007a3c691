package layout

import (
	"time"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/pki"
)

// KeeperConfigName is the ConfigMap that holds KeeperConfig as YAML under KeeperConfigKey.
// The keeper reads it through the API, so that changing it restarts nothing.
const (
	KeeperConfigName   = "keeper-config"
	KeeperConfigKey    = "config.yaml"
	KeeperConfigFormat = 1
)

// KeeperConfig is the keeper's share of a spec.
type KeeperConfig struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	// Fixed is what this set was rendered for. The keeper changes nothing while
	// it differs from the immutable ConfigMap.
	Fixed               Fixed        `json:"fixed"`
	CertificateLifetime api.Duration `json:"certificateLifetime"`
	// Version is the distribution's, such as v1.34.3 or 4.17.3.
	Version string `json:"version"`
	// APIServerImage is what the API server's main container runs at Version,
	// so that a roll-out is never credited to a set that was applied only in part.
	APIServerImage string `json:"apiServerImage"`
	// Endpoint is the guest's public URL.
	Endpoint   string `json:"endpoint"`
	Hibernated bool   `json:"hibernated,omitempty"`
	// GuestKubeconfig is the Secret with which the keeper and the service reach
	// the guest. Its server may be a short Service name.
	GuestKubeconfig string     `json:"guestKubeconfig"`
	Needs           []pki.Need `json:"needs"`
}

// ManagesKeys reports whether the keeper issues the cluster's certificates.
func (c KeeperConfig) ManagesKeys() bool { return c.Fixed[FixedPKI] != string(api.ExternalPKI) }

// KeeperStatusName is the ConfigMap that the keeper writes. It outlives its
// cluster, and holds KeeperStatus as JSON under KeeperStatusKey beside one
// RolledOutKey for each minor version that all API servers have reached.
const (
	KeeperStatusName   = "keeper-status"
	KeeperStatusKey    = "status.json"
	KeeperStatusFormat = 1
)

// KeeperStatus is the keeper's report.
type KeeperStatus struct {
	Format int `json:"format"`
	// Version is the last one that was fully rolled out.
	Version string `json:"version,omitempty"`
	// ConfigDigest and IndexDigest are guest.Digest of the KeeperConfig text and
	// the index text that this report is about.
	ConfigDigest string `json:"configDigest,omitempty"`
	IndexDigest  string `json:"indexDigest,omitempty"`
	// Problem says why the keeper is not ready. It is empty when it is.
	Problem        string    `json:"problem,omitempty"`
	EarliestExpiry time.Time `json:"earliestExpiry,omitzero"`
	// Waiting says for each bundle that is held back what it waits for.
	Waiting map[string]string `json:"waiting,omitempty"`
	// Kept names guest objects that left the set but hold data, and so were not pruned.
	Kept []string `json:"kept,omitempty"`
}
