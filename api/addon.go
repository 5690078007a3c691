package api

import "k8s.io/apimachinery/pkg/util/validation/field"

// AddonList is the catalog.
type AddonList struct {
	// The add-ons, sorted by name.
	Items []AddonInfo `json:"items"`
}

// AddonInfo describes one entry of the catalog.
type AddonInfo struct {
	// The name to use in a spec's addons.
	Name string `json:"name"`
	// What it does.
	Description string `json:"description,omitempty"`
	// True if it is part of Planewright, false if it comes from the catalog directory.
	BuiltIn bool `json:"builtIn"`
	// The namespace that it is installed into.
	Namespace string `json:"namespace,omitempty"`
	// The values that it takes, sorted by name.
	Values []AddonValue `json:"values"`
	// The images that it uses with default values and no mirrors.
	Images []string `json:"images"`
	// What a cluster must have for it, with default values.
	Prerequisites []Prerequisite `json:"prerequisites"`
	// Add-ons that a spec must list as well, and that are installed first.
	Dependencies []string `json:"dependencies,omitempty"`
	// Why it cannot be used, with the file at fault. Empty if it can.
	Problem string `json:"problem,omitempty"`
}

// AddonValue describes one of an add-on's variables.
type AddonValue struct {
	// The key to use in values.
	Name string `json:"name"`
	// What it sets.
	Description string `json:"description,omitempty"`
	// What applies when it is absent or empty. Masked if it is secret.
	Default string `json:"default,omitempty"`
	// True if it must be given.
	Required bool `json:"required,omitempty"`
	// True if it reaches a Secret, and so is masked in answers.
	Secret bool `json:"secret,omitempty"`
	// True if a cluster's spec may give it as a secretRef.
	TakesSecretRef bool `json:"takesSecretRef,omitempty"`
}

// AddonRequest asks for one add-on as plain objects, for a cluster that has no keeper.
type AddonRequest struct {
	// The add-on's variables. None can be a secretRef, since no keeper would read it.
	Values map[string]SecretValue `json:"values,omitempty"`
	// Rewrites for its images. The longest matching source wins.
	Mirrors []Mirror `json:"mirrors,omitempty"`
	// Who issues the certificates of its webhooks. Default CertManager.
	Certificates CertificateSource `json:"certificates,omitempty"`
	// With certificates External, the PEM bundle that verifies its webhooks.
	CABundle string `json:"caBundle,omitempty"`
	// Leaves out its CustomResourceDefinitions, for a cluster that already has them.
	OmitCRDs bool `json:"omitCRDs,omitempty"`
}

// CertificateSource says who issues webhook certificates where there is no keeper.
type CertificateSource string

// With ExternalCertificates the Secrets are prerequisites.
const (
	CertManager          CertificateSource = "CertManager"
	OpenShiftServiceCA   CertificateSource = "OpenShiftServiceCA"
	ExternalCertificates CertificateSource = "External"
)

// Validate returns every fault that can be seen without knowing the add-on.
func (r *AddonRequest) Validate() Faults {
	var faults Faults
	Images{Mirrors: r.Mirrors}.validate(&faults, nil)
	if r.Certificates != "" {
		checkChoice(&faults, field.NewPath("certificates"), r.Certificates, CertManager, OpenShiftServiceCA, ExternalCertificates)
	}
	switch path := field.NewPath("caBundle"); {
	case r.Certificates == ExternalCertificates:
		faults.checkCertificates(path, r.CABundle)
	case r.CABundle != "":
		faults.Add(path, "needs certificates: External")
	}
	return append(faults, ValidateSecrets(r)...)
}
