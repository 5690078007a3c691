package olm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/manifest"
)

// webhooks returns the objects of the webhooks that a Deployment serves. It
// mounts their certificate, and writes conversions into the bundle's CRDs.
func (in Installation) webhooks(deployment *appsv1.Deployment, bundled []manifest.Object) []manifest.Object {
	service := &corev1.Service{
		ObjectMeta: manifest.Meta(in.Namespace, suffixed(strings.ReplaceAll(deployment.Name, ".", "-"), "service")),
		Spec:       corev1.ServiceSpec{Selector: deployment.Spec.Selector.MatchLabels},
	}
	name := suffixed(service.Name, "cert")
	certificate := certs.Serving{Namespace: in.Namespace, Name: name, Secret: name, Services: []string{service.Name}}
	var objects []manifest.Object
	for _, webhook := range in.Spec.Webhooks {
		if webhook.DeploymentName != deployment.Name {
			continue
		}
		port := cmp.Or(webhook.ContainerPort, 443)
		if !slices.ContainsFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return p.Port == port }) {
			target := cmp.Or(webhook.TargetPort, new(intstr.FromInt32(port)))
			service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: strconv.Itoa(int(port)), Port: port, TargetPort: *target})
		}
		address := admissionv1.ServiceReference{Namespace: in.Namespace, Name: service.Name, Path: webhook.Path, Port: &port}
		if webhook.Type != conversion {
			objects = append(objects, in.admission(webhook, address, certificate))
			continue
		}
		for _, crd := range webhook.ConversionCRDs {
			convertThrough(findCRD(bundled, crd), webhook, address, certificate)
		}
	}
	if len(service.Spec.Ports) == 0 {
		return nil
	}
	mountCertificate(&deployment.Spec.Template.Spec, certificate.Secret)
	return append(append(objects, service), certificate.Objects(suffixed(name, "selfsigned-issuer"))...)
}

func (in Installation) admission(webhook Webhook, address admissionv1.ServiceReference, certificate certs.Serving) manifest.Object {
	meta := metav1.ObjectMeta{Name: strings.TrimSuffix(webhook.GenerateName, "-"), Annotations: certificate.Injected()}
	hook := admissionv1.ValidatingWebhook{
		Name: meta.Name, ClientConfig: admissionv1.WebhookClientConfig{Service: &address},
		Rules: webhook.Rules, FailurePolicy: webhook.FailurePolicy, MatchPolicy: webhook.MatchPolicy, ObjectSelector: webhook.ObjectSelector,
		SideEffects: webhook.SideEffects, TimeoutSeconds: webhook.TimeoutSeconds, AdmissionReviewVersions: webhook.AdmissionReviewVersions,
	}
	if len(in.Watched) > 0 {
		hook.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: in.Watched},
		}}
	}
	if webhook.Type == validating {
		return &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: meta, Webhooks: []admissionv1.ValidatingWebhook{hook}}
	}
	mutator := Mutating(hook)
	mutator.ReinvocationPolicy = webhook.ReinvocationPolicy
	return &admissionv1.MutatingWebhookConfiguration{ObjectMeta: meta, Webhooks: []admissionv1.MutatingWebhook{mutator}}
}

// Mutating is a mutating webhook with the settings of a validating one.
func Mutating(hook admissionv1.ValidatingWebhook) admissionv1.MutatingWebhook {
	return admissionv1.MutatingWebhook{
		Name: hook.Name, ClientConfig: hook.ClientConfig, Rules: hook.Rules, FailurePolicy: hook.FailurePolicy, MatchPolicy: hook.MatchPolicy,
		NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector, SideEffects: hook.SideEffects,
		TimeoutSeconds: hook.TimeoutSeconds, AdmissionReviewVersions: hook.AdmissionReviewVersions,
	}
}

func convertThrough(crd *unstructured.Unstructured, webhook Webhook, address admissionv1.ServiceReference, certificate certs.Serving) {
	versions := make([]any, len(webhook.AdmissionReviewVersions))
	for i, version := range webhook.AdmissionReviewVersions {
		versions[i] = version
	}
	service := map[string]any{"namespace": address.Namespace, "name": address.Name, "path": *cmp.Or(address.Path, new("/")), "port": int64(*address.Port)}
	if spec, ok := crd.Object["spec"].(map[string]any); ok {
		spec["conversion"] = map[string]any{
			"strategy": "Webhook",
			"webhook":  map[string]any{"clientConfig": map[string]any{"service": service}, "conversionReviewVersions": versions},
		}
	}
	annotations := map[string]string{}
	maps.Copy(annotations, crd.GetAnnotations())
	maps.Copy(annotations, certificate.Injected())
	crd.SetAnnotations(annotations)
}

// mountCertificate puts the certificate at both places where operators look for it, instead of what was there.
func mountCertificate(pod *corev1.PodSpec, secret string) {
	for _, place := range []struct{ volume, directory, file string }{
		{"webhook-cert", certs.Directory, "tls"},
		{"apiservice-cert", "/apiserver.local.config/certificates", "apiserver"},
	} {
		replaced := []string{place.volume}
		for i := range pod.Containers {
			container := &pod.Containers[i]
			container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool {
				there := mount.Name == place.volume || strings.TrimSuffix(mount.MountPath, "/") == place.directory
				if there {
					replaced = append(replaced, mount.Name)
				}
				return there
			})
		}
		pod.Volumes = slices.DeleteFunc(pod.Volumes, func(volume corev1.Volume) bool {
			return volume.Name == place.volume || slices.Contains(replaced, volume.Name) && !isMounted(pod, volume.Name)
		})
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: place.volume, Secret: &corev1.SecretVolumeSource{
			SecretName: secret,
			Items:      []corev1.KeyToPath{{Key: corev1.TLSCertKey, Path: place.file + ".crt"}, {Key: corev1.TLSPrivateKeyKey, Path: place.file + ".key"}},
		}})
		for i := range pod.Containers {
			pod.Containers[i].VolumeMounts = append(pod.Containers[i].VolumeMounts, corev1.VolumeMount{Name: place.volume, MountPath: place.directory})
		}
	}
}

func isMounted(pod *corev1.PodSpec, volume string) bool {
	return slices.ContainsFunc(slices.Concat(pod.InitContainers, pod.Containers), func(container corev1.Container) bool {
		return slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume })
	})
}
