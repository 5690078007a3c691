package api

import (
	"net/netip"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Node ports default to 30000-32767, but a management cluster may allow any
// others, so only the default port, which none allows, is refused.
const defaultPort, lastNodePort = 6443, 32767

const maxExtraSANs = 200

func (c *Cluster) validateEndpoint(faults *Faults, path *field.Path) {
	e := c.Endpoint
	behindProxy := c.OpenShift != nil && c.OpenShift.APIServer.NodePort != 0
	if e.Type == NodePort && e.Port == defaultPort && !behindProxy {
		faults.Add(path.Child("port"), "must be a node port, usually from 30000 to 32767, with type NodePort")
	}
	faults.checkHost(path.Child("host"), e.Host)
	checkChoice(faults, path.Child("type"), e.Type, LoadBalancer, NodePort, ClusterIP)
	faults.checkPort(path.Child("port"), e.Port)
	switch followsPort := e.KonnectivityPort == e.Port+1; {
	case e.KonnectivityPort == e.Port:
		faults.Add(path.Child("konnectivityPort"), "must differ from endpoint.port")
	case followsPort && e.Type == NodePort && e.Port == lastNodePort:
		faults.Add(path.Child("konnectivityPort"), "is required when endpoint.port is the last node port")
	case !followsPort || e.Port == 65535:
		faults.checkPort(path.Child("konnectivityPort"), e.KonnectivityPort)
	}
	if len(e.ExtraSANs) > maxExtraSANs {
		faults.Add(path.Child("extraSANs"), "has more than %d entries", maxExtraSANs)
	}
	for i, name := range e.ExtraSANs {
		faults.checkHost(path.Child("extraSANs").Index(i), strings.TrimPrefix(name, "*."))
	}
	if address, err := netip.ParseAddr(e.Address); e.Address != "" && (err != nil || !address.IsGlobalUnicast() || address.Zone() != "") {
		faults.Add(path.Child("address"), "must be an IP address that the guest's pods can reach")
	}
	e.validateAnnotations(faults, path.Child("annotations"))
	for i, text := range e.SourceRanges {
		parseRange(faults, path.Child("sourceRanges").Index(i), text)
	}
	if len(e.SourceRanges) > 0 && e.Type != LoadBalancer {
		faults.Add(path.Child("sourceRanges"), "is enforced only with type LoadBalancer")
	}
}

func (e Endpoint) validateAnnotations(faults *Faults, path *field.Path) {
	// A client-side apply stores them a second time, within a limit of 256 KiB.
	const maxBytes = 64 << 10
	size := 0
	for _, key := range sortedKeys(e.Annotations) {
		faults.check(path.Child(Printable(key)), content.IsLabelKey(strings.ToLower(key)))
		size += len(key) + len(e.Annotations[key])
	}
	if size > maxBytes {
		faults.Add(path, "must be at most 64 KiB together")
	}
}

func parseRange(faults *Faults, path *field.Path, text string) (netip.Prefix, bool) {
	prefix, err := netip.ParsePrefix(text)
	switch {
	case err != nil || prefix.Addr().Is4In6():
		faults.Add(path, "must be an address range, such as 10.96.0.0/16 or fd00:10::/108")
	case prefix != prefix.Masked():
		faults.Add(path, "has host bits set; did you mean %s?", prefix.Masked())
	default:
		return prefix, true
	}
	return prefix, false
}

// addressRange is a valid range and the field that gave it.
type addressRange struct {
	netip.Prefix
	path *field.Path
}

func (r addressRange) hostBits() int { return r.Addr().BitLen() - r.Bits() }

func parseFamilies(faults *Faults, path *field.Path, texts []string) []addressRange {
	if len(texts) > 2 {
		faults.Add(path, "takes one range, or one of each IP family")
		return nil
	}
	var ranges []addressRange
	for i, text := range texts {
		if prefix, ok := parseRange(faults, path.Index(i), text); ok {
			ranges = append(ranges, addressRange{prefix, path.Index(i)})
		}
	}
	if len(ranges) == 2 && ranges[0].Addr().Is4() == ranges[1].Addr().Is4() {
		faults.Add(path, "takes one range, or one of each IP family")
	}
	return ranges
}

func (c *Cluster) validateNetwork(faults *Faults) {
	path := field.NewPath("network")
	faults.checkName(path.Child("dnsDomain"), c.Network.DNSDomain)
	services := parseFamilies(faults, path.Child("serviceCIDRs"), c.Network.ServiceCIDRs)
	pods := parseFamilies(faults, path.Child("podCIDRs"), c.Network.PodCIDRs)
	for _, service := range services {
		// Four bits reach the DNS address; the API server allocates from at most twenty.
		if bits := service.Addr().BitLen(); service.hostBits() < 4 {
			faults.Add(service.path, "is too small to hold the DNS address, its tenth; use /%d or larger", bits-4)
		} else if service.hostBits() > 20 {
			faults.Add(service.path, "is too large for the API server; use /%d or smaller", bits-20)
		}
		for _, pod := range pods {
			if pod.Overlaps(service.Prefix) {
				faults.Add(pod.path, "%s overlaps %s, %s", pod.Prefix, service.path, service.Prefix)
			}
		}
		c.Endpoint.validateOutside(faults, service)
	}
	if address, err := netip.ParseAddr(c.Endpoint.Address); err == nil && c.Kubernetes != nil && len(services) > 0 && address.Is4() != services[0].Addr().Is4() {
		faults.Add(field.NewPath("endpoint", "address"), "must be of the same IP family as %s, %s", services[0].path, services[0].Prefix)
	}
	for _, pod := range pods {
		c.Endpoint.validateOutside(faults, pod)
		if pod.hostBits() < 8 {
			faults.Add(pod.path, "is too small for one node's pods; use /%d or larger", pod.Addr().BitLen()-8)
		}
	}
	allRead := len(services) == len(c.Network.ServiceCIDRs) && len(pods) == len(c.Network.PodCIDRs)
	if allRead && (len(pods) != len(services) || len(pods) == 1 && pods[0].Addr().Is4() != services[0].Addr().Is4()) {
		faults.Add(path.Child("podCIDRs"), "must have the same IP families as network.serviceCIDRs")
	}
}

// validateOutside refuses an endpoint that workers would take for one of their own Services or pods.
func (e Endpoint) validateOutside(faults *Faults, guest addressRange) {
	for _, given := range [][2]string{{"host", e.Host}, {"address", e.Address}} {
		if address, err := netip.ParseAddr(given[1]); err == nil && guest.Contains(address) {
			faults.Add(field.NewPath("endpoint", given[0]), "%s lies inside %s, %s", address, guest.path, guest.Prefix)
		}
	}
}
