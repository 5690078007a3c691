package release

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

// allowList holds the hosts that may be contacted.
type allowList struct {
	patterns []string
	any      bool
}

func newAllowList(hosts []string, anyHost bool) (allowList, error) {
	list := allowList{any: anyHost}
	for _, host := range hosts {
		plain := strings.TrimPrefix(host, "*.")
		if parsed, err := url.Parse("https://" + plain); err != nil || plain == "" || parsed.Host != plain || strings.Contains(plain, "*") {
			return list, fmt.Errorf("registry %q must be host, host:port or *.domain, with no scheme or path", host)
		}
		list.patterns = append(list.patterns, canonicalHost(host))
	}
	return list, nil
}

func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	if host == "docker.io" {
		return name.DefaultRegistry
	}
	return host
}

// check takes a host with its port, if it has one: another port is another host.
func (l allowList) check(host string) error {
	host = canonicalHost(host)
	covers := func(pattern string) bool {
		domain, wildcard := strings.CutPrefix(pattern, "*")
		return pattern == host || wildcard && strings.HasSuffix(host, domain)
	}
	if l.any || slices.ContainsFunc(l.patterns, covers) {
		return nil
	}
	return refuse("needs the host %s, which this service may not contact; pin openshift.release with `planewright release`, "+
		"or have the operator add the host to --release-registries", host)
}

// guard lies beneath the registry client, so that every request passes it,
// whether the image's name, a redirect or a token realm led there.
type guard struct {
	hosts allowList
	// documentLimit bounds every answer but a layer.
	documentLimit int64
	next          http.RoundTripper
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := g.hosts.check(request.URL.Host); err != nil {
		return nil, err
	}
	if request.URL.Scheme != "https" && !isLoopback(request.URL.Hostname()) {
		return nil, fmt.Errorf("%s is contacted only over https", request.URL.Host)
	}
	response, err := g.next.RoundTrip(request)
	if err == nil && (response.StatusCode != http.StatusOK || !isForLayer(request)) {
		response.Body = http.MaxBytesReader(nil, response.Body, g.documentLimit)
	}
	return response, err
}

// isForLayer goes by the request that came before any redirect. Its path is
// /v2/REPOSITORY/blobs/DIGEST, and a repository may have a part named blobs.
func isForLayer(request *http.Request) bool {
	for request.Response != nil {
		request = request.Response.Request
	}
	parts := strings.Split(request.URL.Path, "/")
	return len(parts) > 4 && parts[1] == "v2" && parts[len(parts)-2] == "blobs"
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
