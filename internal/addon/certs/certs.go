// Package certs handles the serving certificates of add-ons' webhooks. Recipes
// ask for them as upstream does, through cert-manager's objects, which are
// taken out again wherever something else issues them.
package certs

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	group = "cert-manager.io"
	// InjectAnnotation names, as namespace/name, the Certificate whose CA an object trusts.
	InjectAnnotation = group + "/inject-ca-from"
	// Directory is where controller-runtime looks for a webhook's certificate.
	Directory = "/tmp/k8s-webhook-server/serving-certs"
)

// Serving is a certificate for Services of one namespace.
type Serving struct {
	Namespace, Name, Secret string
	Services                []string
	// Trusters are the objects that need its CA.
	Trusters []manifest.Object
}

// Hosts are the DNS names of its Services in a cluster with that DNS domain.
func (s Serving) Hosts(domain string) []string {
	var hosts []string
	for _, service := range s.Services {
		inNamespace := service + "." + s.Namespace
		hosts = append(hosts, inNamespace+".svc", inNamespace+".svc."+domain, inNamespace, service)
	}
	return hosts
}

// Objects asks cert-manager for it, from a self-signed issuer of that name.
func (s Serving) Objects(issuer string) []manifest.Object {
	object := func(kind, name string, spec map[string]any) manifest.Object {
		return &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": group + "/v1", "kind": kind, "metadata": map[string]any{"namespace": s.Namespace, "name": name}, "spec": spec,
		}}
	}
	var names []any
	for _, service := range s.Services {
		host := service + "." + s.Namespace + ".svc"
		names = append(names, host, host+".cluster.local")
	}
	return []manifest.Object{
		object("Issuer", issuer, map[string]any{"selfSigned": map[string]any{}}),
		object("Certificate", s.Name, map[string]any{
			"dnsNames": names, "secretName": s.Secret, "issuerRef": map[string]any{"kind": "Issuer", "name": issuer},
		}),
	}
}

// Injected is the annotation of an object that trusts it.
func (s Serving) Injected() map[string]string {
	return map[string]string{InjectAnnotation: s.Namespace + "/" + s.Name}
}

// Concerns reports whether Extract must see an object together with the others that it concerns.
func Concerns(object manifest.Object) bool {
	return kinds.Of(object).Group == group || object.GetAnnotations()[InjectAnnotation] != ""
}

// Extract takes out the Certificates that only serve the add-on's own Services,
// with their issuers, and changes none of its arguments. Their Trusters are
// copies among the rest, without cert-manager's annotation.
func Extract(objects []manifest.Object) (rest []manifest.Object, servings []Serving) {
	selfSigned := map[string]bool{}
	for _, object := range objects {
		if _, ok := spec(object, "Issuer")["selfSigned"]; ok {
			selfSigned[qualified(object, object.GetName())] = true
		}
	}
	// An issuer stays if a Certificate that stays names it, or if none does.
	issuerGoes := map[string]bool{}
	issuerStays := map[string]bool{}
	for _, object := range objects {
		certificate := spec(object, "Certificate")
		issuer := qualified(object, text(certificate, "issuerRef", "name"))
		if serving, ok := asServing(object, certificate); ok && selfSigned[issuer] {
			servings, issuerGoes[issuer] = append(servings, serving), true
			continue
		}
		if certificate != nil {
			issuerStays[issuer] = true
		}
		rest = append(rest, object)
	}
	rest = slices.DeleteFunc(rest, func(object manifest.Object) bool {
		name := qualified(object, object.GetName())
		return spec(object, "Issuer") != nil && issuerGoes[name] && !issuerStays[name]
	})
	for i, object := range rest {
		from := object.GetAnnotations()[InjectAnnotation]
		if n := slices.IndexFunc(servings, func(s Serving) bool { return s.Namespace+"/"+s.Name == from }); n >= 0 {
			rest[i] = withoutInjection(object)
			servings[n].Trusters = append(servings[n].Trusters, rest[i])
		}
	}
	return rest, servings
}

func asServing(object manifest.Object, certificate map[string]any) (Serving, bool) {
	serving := Serving{Namespace: object.GetNamespace(), Name: object.GetName(), Secret: text(certificate, "secretName")}
	usages, _, _ := unstructured.NestedStringSlice(certificate, "usages")
	if serving.Secret == "" || certificate["isCA"] == true || slices.Contains(usages, "client auth") || text(certificate, "issuerRef", "kind") == "ClusterIssuer" {
		return serving, false
	}
	for _, beyond := range []string{"ipAddresses", "uris", "emailAddresses", "keystores", "additionalOutputFormats"} {
		if certificate[beyond] != nil {
			return serving, false
		}
	}
	names, _, _ := unstructured.NestedStringSlice(certificate, "dnsNames")
	for _, name := range names {
		service, rest, dotted := strings.Cut(name, ".")
		if service == "*" || dotted && rest != serving.Namespace && !strings.HasPrefix(rest+".", serving.Namespace+".svc.") {
			return serving, false
		}
		if !slices.Contains(serving.Services, service) {
			serving.Services = append(serving.Services, service)
		}
	}
	return serving, len(names) > 0
}

func withoutInjection(object manifest.Object) manifest.Object {
	object = kinds.Copy(object)
	annotations := object.GetAnnotations()
	delete(annotations, InjectAnnotation)
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
	return object
}

// BundlePath is where an object holds the CA that it trusts, with * for every
// item of a list. It is nil if the object calls no webhook.
func BundlePath(object manifest.Object) []string {
	switch kinds.Of(object).Kind {
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return []string{"webhooks", "*", "clientConfig", "caBundle"}
	case "APIService":
		return []string{"spec", "caBundle"}
	}
	if crd, ok := object.(*unstructured.Unstructured); ok && text(crd.Object, "spec", "conversion", "strategy") == "Webhook" {
		return []string{"spec", "conversion", "webhook", "clientConfig", "caBundle"}
	}
	return nil
}

// ClientConfigs returns how a webhook configuration reaches each of its webhooks.
func ClientConfigs(object manifest.Object) (configs []*admissionv1.WebhookClientConfig) {
	switch configuration := object.(type) {
	case *admissionv1.MutatingWebhookConfiguration:
		for i := range configuration.Webhooks {
			configs = append(configs, &configuration.Webhooks[i].ClientConfig)
		}
	case *admissionv1.ValidatingWebhookConfiguration:
		for i := range configuration.Webhooks {
			configs = append(configs, &configuration.Webhooks[i].ClientConfig)
		}
	}
	return configs
}

// spec returns the spec of one of cert-manager's objects, or nil if it is not of that kind.
func spec(object manifest.Object, kind string) map[string]any {
	untyped, ok := object.(*unstructured.Unstructured)
	if !ok || untyped.GetKind() != kind || kinds.Of(object).Group != group {
		return nil
	}
	fields, _ := untyped.Object["spec"].(map[string]any)
	return fields
}

func text(fields map[string]any, path ...string) string {
	value, _, _ := unstructured.NestedString(fields, path...)
	return value
}

func qualified(neighbor manifest.Object, name string) string {
	return neighbor.GetNamespace() + "/" + name
}
