package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// FixedSettingsName is the immutable ConfigMap whose data is Fixed. It outlives its cluster.
const FixedSettingsName = "fixed-settings"

// Fixed holds the settings that cannot change once a cluster has data.
type Fixed map[string]string

// The keys of Fixed. Pods read them as environment variables of the same names.
const (
	FixedFormat       = "FORMAT"
	FixedDistribution = "DISTRIBUTION"
	FixedPKI          = "PKI"
	// FixedEncryption says what encrypts the guest's Secrets, which nothing else could read.
	FixedEncryption   = "ENCRYPTION"
	FixedServiceCIDRs = "SERVICE_CIDRS"
	FixedDNSDomain    = "DNS_DOMAIN"
	// FixedEtcdServers is the client URLs, joined by commas.
	FixedEtcdServers = "STORE_SERVERS"
	// FixedEtcdPeers is etcd's initial cluster, or empty for an external one.
	FixedEtcdPeers  = "STORE_PEERS"
	FixedEtcdPrefix = "STORE_PREFIX"
)

// FixedFormatVersion is the value under FixedFormat.
const FixedFormatVersion = "1"

// EncryptionAsInToolkit is the FixedEncryption of a cluster that the ROKS toolkit installed.
const EncryptionAsInToolkit = "toolkit"

// settings are the keys that say something about the cluster, in the order of their digest.
var settings = []string{
	FixedDistribution, FixedPKI, FixedEncryption, FixedServiceCIDRs, FixedDNSDomain, FixedEtcdServers, FixedEtcdPeers, FixedEtcdPrefix,
}

// DigestKey is a further key, whose name differs for any other settings.
func (f Fixed) DigestKey() string {
	content := make([]byte, 0, 512)
	for _, key := range settings {
		content = append(append(content, f[key]...), 0)
	}
	sum := sha256.Sum256(content)
	return "DIGEST_" + hex.EncodeToString(sum[:8])
}

// Changed lists the spec fields in which other differs, sorted.
func (f Fixed) Changed(other Fixed) []string {
	var fields []string
	for _, key := range settings {
		if f[key] != other[key] {
			fields = append(fields, f.field(key, other))
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func (f Fixed) field(key string, other Fixed) string {
	either := func(key, value string) bool { return f[key] == value || other[key] == value }
	switch {
	case key == FixedDistribution:
		return "openshift"
	case key == FixedPKI:
		return "pki"
	case key == FixedServiceCIDRs:
		return "network.serviceCIDRs"
	case key == FixedDNSDomain:
		return "network.dnsDomain"
	case key == FixedEncryption && either(key, EncryptionAsInToolkit):
		return "openshift.adoptToolkit"
	case key == FixedEncryption:
		return "openshift.kms"
	case either(FixedEtcdPeers, ""):
		return "etcd.external"
	default:
		return "etcd.replicas"
	}
}
