package api

import "time"

// Role is what a kubeconfig may do in the guest.
type Role string

// Each role is a group that the guest's RBAC binds, to cluster-admin and to view.
const (
	RoleAdmin  Role = "admin"
	RoleViewer Role = "viewer"
)

// KubeconfigRequest asks for a short-lived kubeconfig. Every field is optional.
type KubeconfigRequest struct {
	// The user name in the guest, after the prefix planewright:user:.
	// Default: the caller's name or, where that is unknown, the role's.
	User string `json:"user,omitempty"`
	// What it may do. Default admin.
	Role Role `json:"role,omitempty"`
	// How long it is valid, from 1m to 24h. It cannot be revoked. Default 1h.
	TTL Duration `json:"ttl,omitzero"`
}

// Kubeconfig is a credential for a guest.
type Kubeconfig struct {
	// The kubeconfig file, in YAML.
	Kubeconfig string `json:"kubeconfig"`
	// The user name that the guest sees.
	User string `json:"user"`
	// The groups that the guest sees.
	Groups []string `json:"groups"`
	// When it stops working.
	Expires time.Time `json:"expires"`
}

// JoinTokenRequest asks for a token with which workers join. Every field is optional.
type JoinTokenRequest struct {
	// How long it is valid, from 1s to 24h. Default 1h.
	TTL Duration `json:"ttl,omitzero"`
}

// JoinToken lets workers join a guest until it expires or is revoked.
type JoinToken struct {
	// The token's public part, by which it is revoked.
	ID string `json:"id"`
	// The whole token.
	Token string `json:"token"`
	// The hash with which kubeadm verifies the cluster's CA, as sha256:HEX.
	CACertHash string `json:"caCertHash"`
	// The API server's public host and port.
	Endpoint string `json:"endpoint"`
	// The kubeadm join line to run on a worker.
	Command string `json:"command"`
	// When it stops working. Workers that have joined are not affected.
	Expires time.Time `json:"expires"`
}
