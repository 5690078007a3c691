package wiring

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// notFiles are settings whose values start with a slash but name no file.
var notFiles = []string{
	"etcd-prefix", "storageConfig.storagePrefix", "STORE_PREFIX", "destination-path", "source-path", "HEALTHZ_PATH",
	"rules.nonResourceURLs", ".corsAllowedOrigins", "cors-allowed-origins",
	// Random keys in base64, which may start with one.
	"keys.secret", "secrets.authentication", "secrets.encryption",
}

// unmounted are paths that an image or the kubelet provides.
var unmounted = []string{
	"/usr/bin", "/release-manifests", "/etc/pki/ca-trust", "/etc/kubernetes/kubelet-plugins/volume/exec", accountCA,
}

const accountCA = "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt"

// checkPaths follows every absolute path, and every variable, that a container names.
func (r *report) checkPaths(c *container) {
	for _, name := range slices.Sorted(maps.Keys(c.settings)) {
		for _, value := range c.settings[name] {
			if variableReference.MatchString(value) {
				r.fault("%s: %s holds a variable that is not defined: %s", c, name, value)
			}
			if !strings.HasPrefix(value, "/") || slices.Contains(notFiles, name) {
				continue
			}
			r.paths++
			if !c.has(path.Clean(value), name == "script") {
				r.fault("%s: %s names %s, which is no key of a mounted volume", c, name, value)
			}
		}
	}
}

// has takes a path in a writable volume for one that the program makes. A script may use /tmp too.
func (c *container) has(file string, inScript bool) bool {
	below := func(directory string) bool { return file == directory || strings.HasPrefix(file, directory+"/") }
	return c.files[file] != "" || slices.Contains(c.directories, file) ||
		slices.ContainsFunc(c.writable, below) || slices.ContainsFunc(unmounted, below) || inScript && below("/tmp")
}
