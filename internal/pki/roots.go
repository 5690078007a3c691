package pki

import (
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/planewright/planewright/internal/manifest"
)

const (
	rootsFormat = "1"

	formatKey     = "format"
	tokenKey      = "token.key"
	encryptionKey = "encryption.key"

	encryptionKeyBytes = 32
	// Workers pin the cluster's authority, so it is made to outlast the cluster.
	authorityYears = 30
)

var authorities = [...]Authority{ClusterCA, EtcdCA, FrontProxyCA, ServiceCA, TunnelCA}

// Roots are the keys that cannot be replaced: the authorities, the key that
// signs service account tokens, and the key that encrypts Secrets in etcd.
type Roots struct {
	data        map[string][]byte
	signers     map[Authority]*keyPair
	tokenPublic []byte
}

// NewRoots makes a cluster's roots.
func NewRoots(cluster string, now time.Time) (*Roots, error) {
	_, token, err := newKey()
	if err != nil {
		return nil, fmt.Errorf("make the token-signing key: %w", err)
	}
	data := map[string][]byte{formatKey: []byte(rootsFormat), tokenKey: token, encryptionKey: randomBytes(encryptionKeyBytes)}
	for _, authority := range authorities {
		pair, err := newPair(&x509.Certificate{
			Subject:   pkix.Name{CommonName: string(authority) + "-ca", OrganizationalUnit: []string{cluster}},
			NotBefore: now.Add(-backdating), NotAfter: now.AddDate(authorityYears, 0, 0),
			KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
			IsCA:     true, BasicConstraintsValid: true,
		}, nil)
		if err != nil {
			return nil, fmt.Errorf("make the %s authority: %w", authority, err)
		}
		data[string(authority)+".crt"], data[string(authority)+".key"] = pair.certPEM, pair.keyPEM
	}
	return ParseRoots(data)
}

// ParseRoots reads what Data returned.
func ParseRoots(data map[string][]byte) (*Roots, error) {
	if format := string(data[formatKey]); format != rootsFormat {
		return nil, fmt.Errorf("the roots have format %.8q, and this Planewright reads only %q", format, rootsFormat)
	}
	roots := &Roots{data: data, signers: make(map[Authority]*keyPair, len(authorities))}
	for _, authority := range authorities {
		pair, err := parsePair(data[string(authority)+".crt"], data[string(authority)+".key"])
		if err != nil {
			return nil, fmt.Errorf("read the %s authority: %w", authority, err)
		}
		roots.signers[authority] = pair
	}
	token, err := parseKey(data[tokenKey])
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", tokenKey, err)
	}
	public, err := x509.MarshalPKIXPublicKey(token.Public())
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", tokenKey, err)
	}
	roots.tokenPublic = encodePEM("PUBLIC KEY", public)
	if len(data[encryptionKey]) != encryptionKeyBytes {
		return nil, fmt.Errorf("%s does not have %d bytes", encryptionKey, encryptionKeyBytes)
	}
	return roots, nil
}

// Data is the roots as a Secret's data.
func (r *Roots) Data() map[string][]byte { return r.data }

// Fingerprint identifies the roots without revealing them.
func (r *Roots) Fingerprint() string {
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(r.data)) {
		_, _ = fmt.Fprintf(hash, "%s %x\n", key, r.data[key])
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Certificate is the PEM certificate of one of the Authority constants.
func (r *Roots) Certificate(authority Authority) []byte { return r.signers[authority].certPEM }

func (r *Roots) signer(authority Authority) (*keyPair, error) {
	if signer, known := r.signers[authority]; known {
		return signer, nil
	}
	return nil, fmt.Errorf("there is no authority %q", authority)
}

func (r *Roots) form(root Root) ([]byte, error) {
	switch root {
	case TokenSigningKey:
		return r.data[tokenKey], nil
	case TokenPublicKey:
		return r.tokenPublic, nil
	case EncryptionConfig:
		return r.encryptionConfig()
	}
	return nil, fmt.Errorf("there is no root %q", root)
}

// encryptionConfig declares its own types, since k8s.io/apiserver's would weigh on every start.
func (r *Roots) encryptionConfig() ([]byte, error) {
	type (
		key struct {
			Name   string `json:"name"`
			Secret []byte `json:"secret"`
		}
		cipher struct {
			Keys []key `json:"keys,omitempty"`
		}
		rule struct {
			Resources []string            `json:"resources"`
			Providers []map[string]cipher `json:"providers"`
		}
	)
	return configFile(struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Resources  []rule `json:"resources"`
	}{"apiserver.config.k8s.io/v1", "EncryptionConfiguration", []rule{{
		Resources: []string{"secrets"},
		// Unlike aesgcm, secretbox needs no rotation after so many writes.
		// identity only reads: a snapshot of an unencrypted cluster can be restored.
		Providers: []map[string]cipher{{"secretbox": {Keys: []key{{"key1", r.data[encryptionKey]}}}}, {"identity": {}}},
	}}})
}

func configFile(config any) ([]byte, error) {
	text, err := manifest.Marshal(config)
	return []byte(text), err
}
