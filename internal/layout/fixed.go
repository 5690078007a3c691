package layout

import (
	"maps"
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

// Changed lists the spec fields in which other differs, sorted.
func (f Fixed) Changed(other Fixed) []string {
	etcd := "etcd.replicas"
	if f[FixedEtcdPeers] == "" || other[FixedEtcdPeers] == "" {
		etcd = "etcd.external"
	}
	fields := map[string]string{
		FixedDistribution: "openshift",
		FixedPKI:          "pki",
		FixedServiceCIDRs: "network.serviceCIDRs",
		FixedDNSDomain:    "network.dnsDomain",
		FixedEtcdServers:  etcd,
		FixedEtcdPeers:    etcd,
		FixedEtcdPrefix:   "etcd.external",
	}
	maps.DeleteFunc(fields, func(key, _ string) bool { return f[key] == other[key] })
	return slices.Compact(slices.Sorted(maps.Values(fields)))
}
