package roks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
)

// Conversion is a toolkit file as a native spec.
type Conversion struct {
	// ID and Namespace are the file's, and may be empty.
	ID, Namespace string
	// Spec has no defaults, and is not yet validated.
	Spec *api.Cluster
	// Warnings name the keys that have no effect. They quote no value.
	Warnings []string

	file   file
	faults api.Faults
	// origins are those that depend on the file; fixedOrigins has the rest.
	origins []origin
}

// Convert reads a toolkit file. includeRegistry is the toolkit's flag of that
// name. What is wrong with a file that can be read comes from Explain; the
// errors here are those of api.Decode, and that for a native spec.
func Convert(body []byte, includeRegistry bool) (*Conversion, error) {
	c := new(Conversion)
	faults, unknown, err := api.DecodeIgnoringUnknown(body, &c.file)
	if err != nil {
		return nil, err
	}
	if isNative(unknown) && c.file.ExternalAPIDNSName == "" {
		return nil, api.Faults{{Field: "from", Detail: "this is a native spec, not a ROKS toolkit file; send it without from=roks (--from roks)"}}
	}
	c.ID, c.Namespace, c.faults = c.file.ClusterID, c.file.Namespace, faults
	c.warnOfUnknown(unknown)
	c.warnOfUnused()
	c.checkRequired()
	c.convertCluster()
	c.convertFeatures(includeRegistry)
	c.convertComponents()
	c.Relocate()
	return c, nil
}

func isNative(unknown api.Faults) bool {
	return slices.ContainsFunc(unknown, func(key api.Fault) bool { return key.Field == "kubernetes" || key.Field == "openshift" })
}

// IsToolkitFile reports whether a body that is no valid native spec is the toolkit's instead.
func IsToolkitFile(body []byte) bool {
	var keys struct {
		ClusterID          string `json:"clusterID"`
		ExternalAPIDNSName string `json:"externalAPIDNSName"`
		EtcdClientName     string `json:"etcdClientName"`
	}
	_, unknown, err := api.DecodeIgnoringUnknown(body, &keys)
	return err == nil && !isNative(unknown) && keys.ClusterID+keys.ExternalAPIDNSName+keys.EtcdClientName != ""
}

// checkRequired refuses to put a default of ours where an installed cluster has a value of its own.
func (c *Conversion) checkRequired() {
	f := &c.file
	for _, s := range []setting{
		{"externalAPIPort", f.ExternalAPIPort != 0},
		{"apiNodePort", f.APINodePort != 0},
		{"internalAPIPort", f.InternalAPIPort != 0},
		{"serviceCIDR", f.ServiceCIDR != ""},
		{"podCIDR", f.PodCIDR != ""},
		{"networkType", f.NetworkType != ""},
		{"ingressSubdomain", f.IngressSubdomain != ""},
		{"etcdClientName", f.EtcdClientName != ""},
		{"replicas", f.Replicas != nil},
		{"konnectivityServerNodePort", f.KonnectivityServerNodePort != 0 || !f.KonnectivityEnabled},
	} {
		if !s.given {
			c.fault(s.key, "is required")
		}
	}
	if f.Replicas != nil && *f.Replicas == 0 {
		c.fault("replicas", "must be from 1 to %d; to stop a cluster, convert the file and set hibernated", api.MaxReplicas)
	}
}

// fault records a fault of a key, unless it has one that this may follow from.
func (c *Conversion) fault(key, format string, args ...any) {
	var found api.Faults
	found.Add(field.NewPath(key), format, args...)
	c.faults.Merge(found)
}

func (c *Conversion) warn(key, format string, args ...any) {
	if len(c.Warnings) < api.MaxFaults {
		c.Warnings = append(c.Warnings, key+": "+fmt.Sprintf(format, args...))
	}
}

func (c *Conversion) warnOfUnknown(unknown api.Faults) {
	for _, key := range unknown {
		if _, nearest, misspelt := strings.Cut(key.Detail, "; did you mean "); misspelt {
			c.warn(key.Field, "ignored, as by the toolkit; did you mean %s", nearest)
		} else {
			c.warn(key.Field, "ignored, as by the toolkit")
		}
	}
}

func (c *Conversion) warnOfUnused() {
	f := &c.file
	for _, s := range []setting{
		{"routerNodePortHTTP", f.RouterNodePortHTTP != nil},
		{"routerNodePortHTTPS", f.RouterNodePortHTTPS != nil},
		{"cvoSetupImage", f.CVOSetupImage != nil},
		{"autoApproverResources", f.AutoApproverResources != nil},
		{"clusterConfigOperatorSecurityContext", f.ClusterConfigOperatorSecurity != nil},
	} {
		if s.given {
			c.warn(s.key, "ignored; the toolkit reads it but never uses it")
		}
	}
	if f.KMSAPIKey != "" {
		c.warn("kmsAPIKey", `ignored, as by the toolkit; did you mean "kpAPIKey"?`)
	}
}

// setting is a key and whether the file has it.
type setting struct {
	key   string
	given bool
}

// ignoreWithout warns of the settings of a feature that is off.
func (c *Conversion) ignoreWithout(feature string, settings ...setting) {
	for _, s := range settings {
		if s.given {
			c.warn(s.key, "ignored without %s", feature)
		}
	}
}
