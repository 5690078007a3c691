package main

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"

	"github.com/invopop/jsonschema"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/planewright/planewright/api"
)

const definitionPrefix = "#/$defs/"

// The bodies of the API. The types that they use follow from them.
var (
	requests = []any{api.Cluster{}, api.AddonRequest{}, api.KubeconfigRequest{}, api.JoinTokenRequest{}}
	answers  = []any{
		api.Problem{}, api.Event{}, api.ClusterList{}, api.RevisionList{}, api.Kubeconfig{}, api.JoinToken{}, api.AddonList{},
	}
)

var apiPackage = reflect.TypeFor[api.Cluster]().PkgPath()

func reflectSchemas(apiDir string) (jsonschema.Definitions, error) {
	source, err := readSource(apiDir)
	if err != nil {
		return nil, err
	}
	schemas := jsonschema.Definitions{}
	reflector := jsonschema.Reflector{Anonymous: true, Namer: schemaName, LookupComment: source.comment}
	reflector.Mapper = func(t reflect.Type) *jsonschema.Schema {
		named := source.enum(t)
		if named == nil {
			named = customEncoding(t)
		}
		if named == nil {
			return inlineEncoding(t)
		}
		schemas[schemaName(t)] = named
		return &jsonschema.Schema{Ref: definitionPrefix + schemaName(t)}
	}
	// Answers may gain fields; requests may not have unknown ones.
	reflector.AllowAdditionalProperties = true
	for _, answer := range answers {
		maps.Copy(schemas, reflector.Reflect(answer).Definitions)
	}
	reflector.AllowAdditionalProperties = false
	for _, request := range append(requests, api.SecretRef{}) {
		maps.Copy(schemas, reflector.Reflect(request).Definitions)
	}
	return schemas, nil
}

// schemaName keeps the types of Kubernetes apart from ours.
func schemaName(t reflect.Type) string {
	if t.Name() != "" && strings.HasPrefix(t.PkgPath(), "k8s.io/") {
		return "K8s" + t.Name()
	}
	return t.Name()
}

// customEncoding describes the types that are not written as their fields are.
func customEncoding(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[api.SecretValue]():
		reference := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
		reference.Properties.Set("value", &jsonschema.Schema{Type: "string", Description: "The same as the plain string."})
		reference.Properties.Set("secretRef", &jsonschema.Schema{
			Ref:         definitionPrefix + "SecretRef",
			Description: "A key of a Secret in the control plane's namespace that holds the value.",
		})
		return &jsonschema.Schema{
			Description: "A string, or {secretRef: {name, key}} for a key of a Secret in the control plane's namespace. " +
				"A secret value appears only inside Secret objects, and is masked in every answer but a render.",
			OneOf: []*jsonschema.Schema{{Type: "string"}, reference},
		}
	case reflect.TypeFor[api.Duration]():
		return &jsonschema.Schema{Type: "string", Description: "A length of time in hours, minutes or seconds, such as 720h or 1h30m."}
	case reflect.TypeFor[resource.Quantity]():
		return &jsonschema.Schema{
			Description: "An amount as Kubernetes writes it, such as 500m, 2 or 8Gi.",
			OneOf:       []*jsonschema.Schema{{Type: "string"}, {Type: "number"}},
		}
	}
	return nil
}

func inlineEncoding(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return &jsonschema.Schema{Type: "object"}
	case reflect.TypeFor[corev1.URIScheme]():
		return &jsonschema.Schema{Type: "string", Enum: []any{corev1.URISchemeHTTP, corev1.URISchemeHTTPS}}
	}
	return nil
}
