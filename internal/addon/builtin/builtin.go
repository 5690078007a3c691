// Package builtin holds the add-ons that are part of Planewright. A new one is
// one file here and one line in All.
package builtin

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/manifest"
)

// All builds the recipes.
func All() []*recipe.Recipe {
	all := []*recipe.Recipe{
		cloudCredential(),
		clusterAPIAWS(),
		groupUpgrades(),
		policyPropagator(),
	}
	for _, r := range all {
		slices.SortFunc(r.Variables, func(a, b recipe.Variable) int { return strings.Compare(a.Name, b.Name) })
	}
	return all
}

// Verbs of rules.
const (
	read   = "get list watch"
	change = "get patch update"
	manage = "create delete get list patch update watch"
)

func variable(name, fallback string, check func(string) error, description string) recipe.Variable {
	return recipe.Variable{Name: name, Default: fallback, Description: description, Check: check}
}

func imageVariable(fallback string) recipe.Variable {
	return variable("IMAGE", fallback, recipe.Image, "The operator's image.")
}

func secretVariable(name string, check func(string) error, description string) recipe.Variable {
	v := variable(name, "", check, description)
	v.Secret, v.TakesSecretRef = true, true
	return v
}

func labeled(namespace, name string, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}
}

// operator is a Deployment of one pod.
func operator(meta metav1.ObjectMeta, selector, annotations map[string]string, pod corev1.PodSpec) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(1)),
		Selector: &metav1.LabelSelector{MatchLabels: selector},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: selector, Annotations: annotations}, Spec: pod},
	}}
}

func service(meta metav1.ObjectMeta, selector map[string]string, port corev1.ServicePort) *corev1.Service {
	return &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Selector: selector, Ports: []corev1.ServicePort{port}}}
}

func port(name string, number int32) corev1.ContainerPort {
	return corev1.ContainerPort{Name: name, ContainerPort: number, Protocol: corev1.ProtocolTCP}
}

func probe(path string, port intstr.IntOrString, delay, period int32) *corev1.Probe {
	return &corev1.Probe{
		HTTPGet:             &corev1.HTTPGetAction{Path: path, Port: port},
		InitialDelaySeconds: delay, PeriodSeconds: period,
	}
}

func secretVolume(name, secret string) corev1.Volume {
	return corev1.Volume{Name: name, Secret: &corev1.SecretVolumeSource{SecretName: secret}}
}

const certificateVolume = "cert"

func certificateMount() corev1.VolumeMount {
	return corev1.VolumeMount{Name: certificateVolume, MountPath: certs.Directory, ReadOnly: true}
}

// webhook is called on creations and updates of a kind, at controller-runtime's path for an action: mutate or validate.
func webhook(name, action string, kind resource, server certs.Serving, policy admissionv1.FailurePolicyType, review string) admissionv1.ValidatingWebhook {
	path := "/" + strings.Join([]string{action, strings.ReplaceAll(kind.group, ".", "-"), kind.version, kind.singular()}, "-")
	return admissionv1.ValidatingWebhook{
		Name:         name,
		ClientConfig: admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Namespace: server.Namespace, Name: server.Services[0], Path: &path}},
		Rules: []admissionv1.RuleWithOperations{{
			Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
			APIGroups:  []string{kind.group}, APIVersions: []string{kind.version}, Resources: []string{kind.plural()},
		}},
		FailurePolicy:           &policy,
		SideEffects:             new(admissionv1.SideEffectClassNone),
		AdmissionReviewVersions: []string{review},
	}
}

// putSecret writes a value into a Secret, or has the keeper do so from a secretRef.
func putSecret(out *recipe.Output, secret *corev1.Secret, key string, value api.SecretValue) {
	if value.SecretRef != nil {
		out.FillSecret(secret, key, value.SecretRef, false)
	} else {
		secret.Data[key] = []byte(value.Value)
	}
}

func objects(all ...manifest.Object) []manifest.Object { return all }
