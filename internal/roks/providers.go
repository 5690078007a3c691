package roks

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/planewright/planewright/api"
)

const providersKey = "identityProviders"

// provider is an entry in the OAuth server's own configuration file.
type provider struct {
	Name          string                     `json:"name"`
	Challenge     bool                       `json:"challenge"`
	Login         bool                       `json:"login"`
	MappingMethod string                     `json:"mappingMethod"`
	Settings      map[string]json.RawMessage `json:"provider"`
}

// identityProviders reads the YAML text that the toolkit pastes into that file.
func (c *Conversion) identityProviders() []api.IdentityProvider {
	var list struct {
		Providers []provider `json:"identityProviders"`
	}
	pasted := providersKey + ":" + strings.ReplaceAll("\n"+c.file.IdentityProviders, "\n", "\n  ")
	faults, unknown, err := api.DecodeIgnoringUnknown([]byte(pasted), &list)
	if err != nil {
		c.fault(providersKey, "must be text that holds a YAML list; counting this key's line as the first, %v", err)
		return nil
	}
	c.faults.Merge(faults)
	c.warnOfUnknown(unknown)
	var providers []api.IdentityProvider
	for i, given := range list.Providers {
		providers = append(providers, c.identityProvider(i, given))
	}
	return providers
}

func (c *Conversion) identityProvider(i int, given provider) api.IdentityProvider {
	native, key := fmt.Sprintf("openshift.oauth.identityProviders[%d]", i), fmt.Sprintf("%s[%d]", providersKey, i)
	converted := api.IdentityProvider{Name: given.Name, MappingMethod: given.MappingMethod, Challenge: &given.Challenge, Login: &given.Login}
	_ = json.Unmarshal(given.Settings["kind"], &converted.Kind) // Validate reports a kind that is missing or no text
	delete(given.Settings, "kind")
	delete(given.Settings, "apiVersion")
	converted.ClientSecret = c.takeSecret(given.Settings, key, "clientSecret")
	converted.BindPassword = c.takeSecret(given.Settings, key, "bindPassword")
	if len(given.Settings) > 0 {
		converted.Config, _ = json.Marshal(given.Settings) // its members are JSON already
	}
	c.from(native, key)
	c.from(native+".kind", key+".provider.kind")
	c.from(native+".config", key+".provider")
	for _, secret := range converted.Files() {
		c.from(native+"."+secret.Field, key+".provider."+secret.Setting)
	}
	return converted
}

// takeSecret removes a secret that is written out, as text or as {value: text},
// since the settings go into a ConfigMap. One that names a file stays.
func (c *Conversion) takeSecret(settings map[string]json.RawMessage, provider, name string) api.SecretValue {
	given, isGiven := settings[name]
	if !isGiven {
		return api.SecretValue{}
	}
	var source struct{ Value, Env, File, KeyFile string }
	readable := json.Unmarshal(given, &source.Value) == nil || json.Unmarshal(given, &source) == nil
	switch {
	case !readable || source.Env != "" || source.Value != "" && source.File+source.KeyFile != "":
		c.fault(provider+".provider."+name, "must be text in quotes, {value: TEXT} or {file: PATH}")
	case source.Value != "":
		delete(settings, name)
		return api.SecretValue{Value: source.Value}
	}
	return api.SecretValue{}
}
