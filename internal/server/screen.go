package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/api"
)

// The headers that kube-rbac-proxy sets with --auth-header-fields-enabled.
const (
	userHeader   = "X-Remote-User"
	groupsHeader = "X-Remote-Groups"
)

// screen refuses a call on its request line and headers alone.
func (s *Server) screen(c *call) error {
	r := c.request
	if s.BehindProxy {
		c.caller = r.Header.Get(userHeader)
	}
	switch {
	case isFromAnotherSite(r):
		return api.ProblemForbidden.New("web pages of other origins may not call this service")
	case !s.servesHost(r):
		return api.ProblemForbidden.New("the Host header names another machine; " +
			"call localhost, or start the service with --behind-proxy or --allowed-hosts")
	case s.BehindProxy && c.caller == "":
		return api.ProblemUnauthenticated.New("the request has no " + userHeader + " header; " +
			"send it through kube-rbac-proxy, started with --auth-header-fields-enabled")
	case !isPlainPath(r.URL):
		return api.ProblemBadRequest.New("the path must not hold percent-encoding, //, or . or .. as a segment")
	case slices.Contains(r.Header["If-Match"], ""), slices.Contains(r.Header["If-None-Match"], ""):
		// An unset variable in a script must not turn a guarded write into an unguarded one.
		return api.ProblemBadRequest.New("the If-Match or If-None-Match header is empty")
	case c.route.Path == "":
		return nil
	}
	return c.parseQuery()
}

// isPlainPath reports whether the path can be read in one way only. The proxy
// authorises /clusters/a/%2e%2e/b as cluster a, so it must never come to mean b.
func isPlainPath(location *url.URL) bool {
	path := location.EscapedPath()
	return location.RawPath == "" && !strings.Contains(path, "%") && !strings.Contains(path, "//") &&
		!strings.Contains(path+"/", "/./") && !strings.Contains(path+"/", "/../")
}

// isFromAnotherSite is stricter than http.CrossOriginProtection, which lets
// every GET through.
func isFromAnotherSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "none" && site != "same-origin" {
		return true
	}
	origin := r.Header.Get("Origin")
	return origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host
}

// servesHost stops DNS rebinding, in which a page's own name comes to resolve
// to loopback and the browser treats the service as the page's origin.
func (s *Server) servesHost(r *http.Request) bool {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if local == nil || !local.IP.IsLoopback() {
		return true
	}
	host := url.URL{Host: r.Host}
	name := host.Hostname()
	isName := func(allowed string) bool { return strings.EqualFold(name, allowed) }
	if _, err := netip.ParseAddr(name); err == nil || isName("localhost") || slices.ContainsFunc(s.AllowedHosts, isName) {
		return true
	}
	// The proxy forwards whatever name its caller dialled, with the proxy's
	// port. A page that comes straight here has to name this listener's.
	port := host.Port()
	if port == "" {
		port = "80"
	}
	return s.BehindProxy && port != strconv.Itoa(local.Port)
}
