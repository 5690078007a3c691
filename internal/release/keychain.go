package release

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
)

// keychain holds a pull secret's credentials by registry, or by a path in one.
// Unlike Docker's own, it never runs a credential helper.
type keychain map[string]authn.AuthConfig

func loadKeychain(path string) (keychain, error) {
	if path == "" {
		return keychain{}, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the pull secret: %w", err)
	}
	var file struct {
		Auths keychain `json:"auths"`
	}
	// The decoder's message could quote a credential.
	if json.Unmarshal(data, &file) != nil || file.Auths == nil {
		return nil, fmt.Errorf(`pull secret %s must be JSON like {"auths": {"quay.io": {"auth": "BASE64 OF USER:PASSWORD"}}}`, path)
	}
	keys := keychain{}
	for scope, credentials := range file.Auths {
		scope = strings.TrimPrefix(strings.TrimPrefix(scope, "https://"), "http://")
		host, path, _ := strings.Cut(scope, "/")
		if path = strings.Trim(path, "/"); path == "" || path == "v1" || path == "v2" {
			keys[canonicalHost(host)] = credentials
		} else {
			keys[canonicalHost(host)+"/"+path] = credentials
		}
	}
	return keys, nil
}

// Resolve picks the credentials with the longest scope that covers a repository.
func (k keychain) Resolve(repository authn.Resource) (authn.Authenticator, error) {
	host := repository.RegistryStr()
	scope := canonicalHost(host) + strings.TrimPrefix(repository.String(), host)
	for {
		if credentials, found := k[scope]; found {
			return authn.FromConfig(credentials), nil
		}
		parent, _, found := strings.CutLast(scope, "/")
		if !found {
			return authn.Anonymous, nil
		}
		scope = parent
	}
}
