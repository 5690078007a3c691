package api

import (
	"net"
	"net/netip"
	"strconv"

	"k8s.io/apimachinery/pkg/util/version"
)

// HostPort is the endpoint as host:port, with an IPv6 address in brackets.
func (e Endpoint) HostPort() string { return net.JoinHostPort(e.Host, strconv.Itoa(int(e.Port))) }

// URL is the API server's public URL.
func (e Endpoint) URL() string { return "https://" + e.HostPort() }

// APIAddress is the address of the guest's `kubernetes` Service.
func (n Network) APIAddress() netip.Addr { return n.ServiceAddress(1) }

// DNSAddress is the address of the guest's DNS Service.
func (n Network) DNSAddress() netip.Addr { return n.ServiceAddress(dnsOffset) }

const dnsOffset = 10

// ServiceAddress counts from the start of the primary service range.
func (n Network) ServiceAddress(offset int) netip.Addr {
	prefix, _ := netip.ParsePrefix(n.ServiceCIDRs[0]) // Validate reports a bad range
	address := prefix.Addr()
	for range offset {
		address = address.Next()
	}
	return address
}

// Minor is the 34 of v1.34.3, or zero if the version is not valid.
func (k *Kubernetes) Minor() uint {
	parsed, err := version.ParseSemantic(k.Version)
	if err != nil || parsed.Major() != 1 {
		return 0
	}
	return parsed.Minor()
}
