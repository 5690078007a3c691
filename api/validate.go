package api

import (
	"encoding/pem"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api/imagename"
)

// Limits of a spec.
const (
	MaxReplicas            = 9
	MinCertificateLifetime = Duration(2 * time.Minute)
	MaxCertificateLifetime = 5 * DefaultCertificateLifetime
)

// Validate returns every fault of a defaulted spec that can be seen without
// rendering it. Names of components, flags and add-ons are checked in rendering.
func (c *Cluster) Validate() Faults {
	var faults Faults
	switch {
	case c.Kubernetes != nil && c.OpenShift != nil:
		faults.Add(field.NewPath("openshift"), "cannot be given together with kubernetes")
	case c.Kubernetes != nil:
		c.Kubernetes.validate(&faults, field.NewPath("kubernetes"))
	case c.OpenShift != nil:
		c.validateOpenShift(&faults, field.NewPath("openshift"))
	default:
		faults.Add(field.NewPath("kubernetes", "version"), "is required, unless openshift is given")
	}
	c.validateEndpoint(&faults, field.NewPath("endpoint"))
	c.validateNetwork(&faults)
	faults.checkRange(field.NewPath("replicas"), c.Replicas, 1, MaxReplicas)
	c.validateEtcd(&faults, field.NewPath("etcd"))
	checkChoice(&faults, field.NewPath("pki"), c.PKI, ManagedPKI, ExternalPKI)
	if c.CertificateLifetime < MinCertificateLifetime || c.CertificateLifetime > MaxCertificateLifetime {
		faults.Add(field.NewPath("certificateLifetime"), "must be from 2m to 43800h")
	}
	c.Placement.validate(&faults, field.NewPath("placement"))
	if c.RestartDate != "" && !c.isRestartDate(c.RestartDate) {
		faults.Add(field.NewPath("restartDate"), "must be a time such as 2027-01-04T10:00:00Z, or a date such as 2027-01-04")
	}
	c.Images.validate(&faults, field.NewPath("images"))
	for _, name := range sortedKeys(c.Components) {
		c.Components[name].validate(&faults, field.NewPath("components", Printable(name)))
	}
	validateAddons(&faults, field.NewPath("addons"), c.Addons)
	return append(faults, ValidateSecrets(c)...)
}

// ValidateID checks that a cluster's id makes a valid namespace under prefix.
func ValidateID(id, prefix string) Faults {
	var faults Faults
	path := field.NewPath("id")
	// The id also follows "master-" in the label value of dedicated nodes.
	if longest := validation.DNS1123LabelMaxLength - max(len(prefix), len("master-")); len(id) > longest {
		faults.Add(path, "is too long: the longest id allowed has %d characters", longest)
	} else if faults.require(path, id) {
		faults.check(path, validation.IsDNS1123Label(id))
	}
	return faults
}

// ValidateSecrets checks every SecretValue in the request that body points to.
func ValidateSecrets(body any) Faults {
	var faults Faults
	walkSecrets(reflect.ValueOf(body), nil, func(path *field.Path, secret *SecretValue) {
		switch ref := secret.SecretRef; {
		case secret.Value == Mask:
			faults.Add(path, "is masked; send the real value or a secretRef")
		case ref != nil && secret.Value != "":
			faults.Add(path, "takes a value or a secretRef, not both")
		case ref != nil:
			faults.checkName(path.Child("secretRef", "name"), ref.Name)
			if key := path.Child("secretRef", "key"); faults.require(key, ref.Key) {
				faults.check(key, validation.IsConfigMapKey(ref.Key))
			}
		}
	})
	slices.SortStableFunc(faults, func(a, b Fault) int { return strings.Compare(a.Field, b.Field) })
	return faults
}

func (c *Cluster) isRestartDate(text string) bool {
	if c.AdoptsToolkit() {
		// The toolkit takes any text, and another spelling would restart every pod.
		return len(text) <= 64 && !strings.ContainsFunc(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" :+./_-", r)
		})
	}
	_, ok := parseTime(text, time.RFC3339, time.DateOnly, time.DateTime)
	return ok
}

func (c *Cluster) validateEtcd(faults *Faults, path *field.Path) {
	etcd := c.Etcd
	if etcd.External == nil {
		if etcd.Replicas != 1 && etcd.Replicas != 3 {
			faults.Add(path.Child("replicas"), "must be 1 or 3, not %d", etcd.Replicas)
		}
		if etcd.Storage.Size.CmpInt64(1e9) < 0 {
			faults.Add(path.Child("storage", "size"), "must be at least 1G, with its unit, such as 8Gi")
		}
		if etcd.Storage.ClassName != "" {
			faults.checkName(path.Child("storage", "className"), etcd.Storage.ClassName)
		}
		return
	}
	path = path.Child("external")
	if etcd.Replicas != 0 || etcd.Storage != (Storage{}) {
		faults.Add(path, "cannot be given together with etcd.replicas or etcd.storage")
	}
	if len(etcd.External.Endpoints) == 0 {
		faults.Add(path.Child("endpoints"), "is required")
	}
	for i, endpoint := range etcd.External.Endpoints {
		faults.checkHTTPS(path.Child("endpoints").Index(i), endpoint)
	}
	credentials := map[string]SecretValue{"ca": etcd.External.CA, "certificate": etcd.External.Certificate, "key": etcd.External.Key}
	for _, name := range sortedKeys(credentials) {
		// A cluster that the toolkit installed has them in Secrets of known names.
		if credentials[name].IsZero() && !c.AdoptsToolkit() {
			faults.Add(path.Child(name), "is required, as a value or a secretRef")
		}
		if text := credentials[name].Value; text != "" && text != Mask {
			if block, _ := pem.Decode([]byte(text)); block == nil {
				faults.Add(path.Child(name), "must be the PEM text itself, not a path or base64")
			}
		}
	}
}

func (p Placement) validate(faults *Faults, path *field.Path) {
	if p.PriorityClassName != "" {
		faults.checkName(path.Child("priorityClassName"), p.PriorityClassName)
	}
	faults.checkLabels(path.Child("nodeSelector"), p.NodeSelector)
	for i, toleration := range p.Tolerations {
		validateToleration(faults, path.Child("tolerations").Index(i), toleration)
	}
}

func validateToleration(faults *Faults, path *field.Path, toleration corev1.Toleration) {
	if toleration.Key != "" {
		faults.check(path.Child("key"), content.IsLabelKey(toleration.Key))
	}
	switch toleration.Operator {
	case corev1.TolerationOpExists:
		if toleration.Value != "" {
			faults.Add(path.Child("value"), "must be empty when the operator is Exists")
		}
	case corev1.TolerationOpEqual, "":
		faults.require(path.Child("key"), toleration.Key)
		faults.check(path.Child("value"), content.IsLabelValue(toleration.Value))
	default:
		checkChoice(faults, path.Child("operator"), toleration.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists)
	}
	if toleration.Effect != "" {
		checkChoice(faults, path.Child("effect"), toleration.Effect,
			corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	}
	if toleration.TolerationSeconds != nil && toleration.Effect != corev1.TaintEffectNoExecute {
		faults.Add(path.Child("tolerationSeconds"), "needs the effect NoExecute")
	}
}

func (i Images) validate(faults *Faults, path *field.Path) {
	if i.Planewright != "" {
		faults.checkImage(path.Child("planewright"), i.Planewright)
	}
	for n, name := range i.PullSecrets {
		faults.checkName(path.Child("pullSecrets").Index(n), name)
	}
	const maxMirrors = 100
	if len(i.Mirrors) > maxMirrors {
		faults.Add(path.Child("mirrors"), "has more than %d entries", maxMirrors)
		return
	}
	for n, rule := range i.Mirrors {
		at := path.Child("mirrors").Index(n)
		validateImagePrefix(faults, at.Child("source"), rule.Source)
		validateImagePrefix(faults, at.Child("mirror"), rule.Mirror)
		if slices.ContainsFunc(i.Mirrors[:n], func(earlier Mirror) bool { return earlier.Source == rule.Source }) {
			faults.Add(at.Child("source"), "already has a mirror")
		}
	}
}

func validateImagePrefix(faults *Faults, path *field.Path, prefix string) {
	below := prefix + "/x"
	if faults.require(path, prefix) && (!imagename.IsValid(below) || imagename.Qualify(below) != below) {
		faults.Add(path, "must be a registry with an optional path, such as mirror.example:5000/k8s, with no scheme, tag or final slash")
	}
}

func validateAddons(faults *Faults, path *field.Path, addons []Addon) {
	seen := map[string]bool{}
	for i, addon := range addons {
		if name := path.Index(i).Child("name"); faults.require(name, addon.Name) && seen[addon.Name] {
			faults.Add(name, "is listed more than once")
		}
		seen[addon.Name] = true
	}
}
