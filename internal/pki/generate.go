package pki

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"uuid"
)

func (g Generator) generate() ([]byte, error) {
	switch g {
	case Token:
		return []byte(randomText(32)), nil
	case UUID:
		return []byte(uuid.NewV4().String()), nil
	case SessionSecrets:
		type keys struct {
			Authentication string `json:"authentication"`
			Encryption     string `json:"encryption"`
		}
		// The texts themselves are the keys: 64 characters for HMAC and 32 for AES.
		return configFile(struct {
			APIVersion string `json:"apiVersion"`
			Kind       string `json:"kind"`
			Secrets    []keys `json:"secrets"`
		}{"v1", "SessionSecrets", []keys{{randomText(48), randomText(24)}}})
	}
	return nil, fmt.Errorf("there is no generator %q", g)
}

func randomText(bytes int) string { return base64.RawURLEncoding.EncodeToString(randomBytes(bytes)) }

func randomBytes(count int) []byte {
	random := make([]byte, count)
	_, _ = rand.Read(random) // it never fails
	return random
}
