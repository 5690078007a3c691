// Package olm turns a ClusterServiceVersion and its bundle into plain objects,
// as OLM v1 renders a registry+v1 bundle.
package olm

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The type of a CSV.
const (
	APIVersion = "operators.coreos.com/v1alpha1"
	Kind       = "ClusterServiceVersion"
)

// CSV is the part of a ClusterServiceVersion that an installation depends on.
type CSV struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec `json:"spec"`
}

// Spec is a CSV's spec.
type Spec struct {
	DisplayName  string        `json:"displayName"`
	Description  string        `json:"description,omitempty"`
	Version      string        `json:"version,omitempty"`
	Replaces     string        `json:"replaces,omitempty"`
	CRDs         APIs          `json:"customresourcedefinitions,omitzero"`
	APIServices  APIs          `json:"apiservicedefinitions,omitzero"`
	Install      Install       `json:"install"`
	InstallModes []InstallMode `json:"installModes"`
	Webhooks     []Webhook     `json:"webhookdefinitions,omitempty"`
}

// APIs are those that an operator brings and those that it needs.
type APIs struct {
	Owned    []API `json:"owned,omitempty"`
	Required []API `json:"required,omitempty"`
}

// API is a CRD, whose name is plural.group, or an aggregated API, whose name is its plural.
type API struct {
	Name    string `json:"name"`
	Group   string `json:"group,omitempty"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// Install says what to run.
type Install struct {
	Strategy string   `json:"strategy"`
	Spec     Strategy `json:"spec"`
}

// Strategy is an operator's workloads and rights.
type Strategy struct {
	Deployments        []Deployment `json:"deployments"`
	Permissions        []Permission `json:"permissions,omitempty"`
	ClusterPermissions []Permission `json:"clusterPermissions,omitempty"`
}

// Deployment is one workload.
type Deployment struct {
	Name   string                `json:"name"`
	Spec   appsv1.DeploymentSpec `json:"spec"`
	Labels map[string]string     `json:"label,omitempty"`
}

// Permission is a service account's rules. Its JSON is hashed into the names of roles.
type Permission struct {
	ServiceAccountName string              `json:"serviceAccountName"`
	Rules              []rbacv1.PolicyRule `json:"rules"`
}

// InstallMode says whether the operator can watch a kind of set of namespaces.
type InstallMode struct {
	Type      string `json:"type"`
	Supported bool   `json:"supported"`
}

// The types of InstallMode.
const (
	OwnNamespace    = "OwnNamespace"
	SingleNamespace = "SingleNamespace"
	MultiNamespace  = "MultiNamespace"
	AllNamespaces   = "AllNamespaces"
)

// Webhook is an admission or conversion webhook that one of the Deployments serves.
type Webhook struct {
	GenerateName            string                              `json:"generateName"`
	Type                    string                              `json:"type"`
	DeploymentName          string                              `json:"deploymentName"`
	ContainerPort           int32                               `json:"containerPort"`
	TargetPort              *intstr.IntOrString                 `json:"targetPort"`
	Path                    *string                             `json:"webhookPath"`
	Rules                   []admissionv1.RuleWithOperations    `json:"rules"`
	FailurePolicy           *admissionv1.FailurePolicyType      `json:"failurePolicy"`
	MatchPolicy             *admissionv1.MatchPolicyType        `json:"matchPolicy"`
	ObjectSelector          *metav1.LabelSelector               `json:"objectSelector"`
	SideEffects             *admissionv1.SideEffectClass        `json:"sideEffects"`
	TimeoutSeconds          *int32                              `json:"timeoutSeconds"`
	ReinvocationPolicy      *admissionv1.ReinvocationPolicyType `json:"reinvocationPolicy"`
	AdmissionReviewVersions []string                            `json:"admissionReviewVersions"`
	ConversionCRDs          []string                            `json:"conversionCRDs"`
}

const (
	validating = "ValidatingAdmissionWebhook"
	mutating   = "MutatingAdmissionWebhook"
	conversion = "ConversionWebhook"
)
