package api

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/cert"

	"github.com/planewright/planewright/api/imagename"
)

// check records the first of the messages that one of apimachinery's validators gave.
func (f *Faults) check(path *field.Path, messages []string) {
	if len(messages) > 0 {
		message, _, _ := strings.Cut(messages[0], " (e.g.")
		f.Add(path, "%s", message)
	}
}

func (f *Faults) require(path *field.Path, value string) bool {
	if value == "" {
		f.Add(path, "is required")
	}
	return value != ""
}

// checkExact refuses what nobody sees, in text that must equal another system's.
func (f *Faults) checkExact(path *field.Path, text string) {
	if text != strings.TrimSpace(text) || strings.ContainsFunc(text, unicode.IsControl) {
		f.Add(path, "cannot start or end with a space, or hold a line break or another control character")
	}
}

func (f *Faults) checkRange(path *field.Path, value, least, most int32) {
	if value < least || value > most {
		f.Add(path, "must be from %d to %d, not %d", least, most, value)
	}
}

func (f *Faults) checkPort(path *field.Path, port int32) { f.checkRange(path, port, 1, 65535) }

func checkChoice[T ~string](faults *Faults, path *field.Path, value T, choices ...T) {
	if !slices.Contains(choices, value) {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		faults.Add(path, "is not supported; %s", Suggest(string(value), names))
	}
}

// checkName accepts the name of a Kubernetes object.
func (f *Faults) checkName(path *field.Path, name string) {
	if f.require(path, name) {
		f.check(path, validation.IsDNS1123Subdomain(name))
	}
}

// checkHost accepts a DNS name or an IP address.
func (f *Faults) checkHost(path *field.Path, host string) {
	address, err := netip.ParseAddr(host)
	switch {
	case !f.require(path, host):
	case err == nil && (address.Zone() != "" || address.IsUnspecified() || address.IsMulticast()):
		f.Add(path, "must be an address that a client can connect to")
	case err == nil:
	case strings.ContainsAny(host, ":/"):
		f.Add(path, "must be a DNS name or an IP address alone, with no scheme, port or path")
	case strings.Trim(host, "0123456789.") == "":
		f.Add(path, "is not a valid IPv4 address")
	case slices.ContainsFunc(strings.Split(host, "."), func(label string) bool { return len(label) > validation.DNS1123LabelMaxLength }):
		f.Add(path, "has more than %d characters between two dots", validation.DNS1123LabelMaxLength)
	default:
		f.check(path, validation.IsDNS1123Subdomain(host))
	}
}

func (f *Faults) checkImage(path *field.Path, image string) {
	if f.require(path, image) && !imagename.IsValid(image) {
		f.Add(path, "must be an image name, such as registry.example/team/app:v1")
	}
}

// checkHTTPS accepts an https URL that holds no credentials, query or fragment.
func (f *Faults) checkHTTPS(path *field.Path, text string) {
	if !f.require(path, text) {
		return
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(text, "?#, ") {
		f.Add(path, "must be one https URL with no user, query or fragment")
	} else if !strings.HasPrefix(text, "https:") {
		// Issuers are compared as text, so no token would match.
		f.Add(path, "must start with https:// in lower case")
	}
}

// checkCertificates accepts a PEM bundle that is safe to put in a ConfigMap.
func (f *Faults) checkCertificates(path *field.Path, bundle string) {
	switch {
	case strings.Contains(bundle, "PRIVATE KEY"):
		f.Add(path, "holds a private key; give only certificates")
	case len(bundle) > maxBundleBytes:
		f.Add(path, "must be at most 64 KiB; give only the authorities that are needed")
	case !isCertificates(bundle):
		f.Add(path, "must be one or more whole PEM certificates")
	}
}

// maxBundleBytes keeps the object that holds a bundle small enough for a client-side apply.
const maxBundleBytes = 64 << 10

func isCertificates(bundle string) bool {
	certificates, err := cert.ParseCertsPEM([]byte(bundle))
	return err == nil && len(certificates) == strings.Count(bundle, "-----BEGIN CERTIFICATE-----")
}

func (f *Faults) checkLabels(path *field.Path, labels map[string]string) {
	for _, key := range sortedKeys(labels) {
		at := path.Child(Printable(key))
		f.check(at, content.IsLabelKey(key))
		f.check(at, content.IsLabelValue(labels[key]))
	}
}
