package openshift

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// MaskPlainSecrets hides, in a live object, the secret values that the ROKS toolkit writes outside Secrets.
func MaskPlainSecrets(ref manifest.Ref, live map[string]any) {
	switch {
	case ref.Kind == "Deployment" && ref.Name == layout.APIServer:
		for _, container := range listed(live, "spec", "template", "spec", "containers") {
			for _, variable := range listed(container, "env") {
				if value, _ := variable["value"].(string); variable["name"] == apiKeyVariable && value != "" && value != apiKeyReference {
					variable["value"] = api.Mask
				}
			}
		}
	case ref.Kind == "ConfigMap" && ref.Name == oauthServerName+"-config":
		files, _ := live["data"].(map[string]any)
		if text, _ := files[configFile].(string); mayHoldProviderSecret(text) {
			files[configFile] = api.Mask
		}
	}
}

func mayHoldProviderSecret(text string) bool {
	var config map[string]any
	if yaml.Unmarshal([]byte(text), &config) != nil {
		return true
	}
	return slices.ContainsFunc(listed(config, "oauthConfig", "identityProviders"), func(entry map[string]any) bool {
		settings, _ := entry["provider"].(map[string]any)
		for name, setting := range settings {
			if source, isSource := setting.(map[string]any); isSource {
				setting = source["value"]
			}
			if (name == "clientSecret" || name == "bindPassword") && setting != nil && setting != "" {
				return true
			}
		}
		return false
	})
}

// listed returns the mappings of a list, not copies of them.
func listed(object map[string]any, path ...string) (mappings []map[string]any) {
	field, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	items, _ := field.([]any)
	for _, item := range items {
		if mapping, ok := item.(map[string]any); ok {
			mappings = append(mappings, mapping)
		}
	}
	return mappings
}
