package api

import (
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (c Component) validate(faults *Faults, path *field.Path) {
	if c.Image != "" {
		faults.checkImage(path.Child("image"), c.Image)
	}
	if c.Replicas != 0 {
		faults.checkRange(path.Child("replicas"), c.Replicas, 1, MaxReplicas)
	}
	faults.CheckResources(path.Child("resources"), c.Resources)
	c.Probes.Startup.validate(faults, path.Child("probes", "startup"), false)
	c.Probes.Liveness.validate(faults, path.Child("probes", "liveness"), false)
	c.Probes.Readiness.validate(faults, path.Child("probes", "readiness"), true)
	for i, arg := range c.ExtraArgs {
		name, _, _ := strings.Cut(arg, "=")
		switch at := path.Child("extraArgs").Index(i); {
		case strings.ContainsFunc(arg, unicode.IsControl):
			faults.Add(at, "cannot hold a line break or another control character")
		case !isFlagName(name), strings.Contains(arg, " --"):
			faults.Add(at, "must be one flag in the form --name=value or --name")
		}
	}
}

func isFlagName(text string) bool {
	name, dashed := strings.CutPrefix(text, "-")
	name = strings.TrimPrefix(name, "-")
	return dashed && name != "" && name[0] != '-' && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
}

// CheckResources records what is wrong with a container's requests and limits.
func (f *Faults) CheckResources(path *field.Path, resources corev1.ResourceRequirements) {
	validateResourceList(f, path.Child("requests"), resources.Requests)
	validateResourceList(f, path.Child("limits"), resources.Limits)
	for _, name := range sortedKeys(resources.Requests) {
		request := resources.Requests[name]
		if limit, limited := resources.Limits[name]; limited && limit.Format != "" && request.Cmp(limit) > 0 {
			f.Add(path.Child("requests", Printable(string(name))), "%s is above the limit of %s", &request, &limit)
		}
	}
	if len(resources.Claims) > 0 {
		f.Add(path.Child("claims"), "is not supported")
	}
}

func validateResourceList(faults *Faults, path *field.Path, list corev1.ResourceList) {
	for _, name := range sortedKeys(list) {
		at, amount := path.Child(Printable(string(name))), list[name]
		checkChoice(faults, at, name, corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
		switch {
		case amount.Sign() < 0:
			faults.Add(at, "cannot be negative")
		case name != corev1.ResourceCPU && amount.Sign() > 0 && amount.CmpInt64(1e6) < 0:
			faults.Add(at, "%s is less than a megabyte; give a unit, such as Mi or Gi", &amount)
		case name == corev1.ResourceCPU && amount.CmpInt64(1e6) >= 0:
			faults.Add(at, "is a million cores or more; write thousandths of a core with a small m, as in 500m")
		}
	}
}

func (p *Probe) validate(faults *Faults, path *field.Path, isReadiness bool) {
	if p == nil {
		return
	}
	if p.Port != 0 {
		faults.checkPort(path.Child("port"), p.Port)
	}
	if p.Scheme != "" {
		checkChoice(faults, path.Child("scheme"), p.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	}
	const day = 24 * 60 * 60
	faults.checkRange(path.Child("initialDelaySeconds"), p.InitialDelaySeconds, 0, day)
	faults.checkRange(path.Child("periodSeconds"), p.PeriodSeconds, 0, day)
	faults.checkRange(path.Child("timeoutSeconds"), p.TimeoutSeconds, 0, day)
	faults.checkRange(path.Child("failureThreshold"), p.FailureThreshold, 0, day)
	faults.checkRange(path.Child("successThreshold"), p.SuccessThreshold, 0, day)
	if p.SuccessThreshold > 1 && !isReadiness {
		faults.Add(path.Child("successThreshold"), "can be above 1 only for readiness")
	}
}
