package keeper

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/testenv"
)

func selfSigned(t *testing.T, life time.Duration) (certificate, key []byte) {
	certificate, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{Host: "client", MaxAge: life})
	require.NoError(t, err)
	return certificate, key
}

func (f *fixture) awaitExpiryOf(certificate []byte) {
	f.Helper()
	parsed, err := pki.ParseCertificate(certificate)
	require.NoError(f, err)
	f.eventually(func(c *assert.CollectT) { assert.Equal(c, parsed.NotAfter, f.status(c).EarliestExpiry) })
}

func TestASuppliedCertificateCountsTowardsTheEarliestExpiry(t *testing.T) {
	f := newFixture(t)
	from := func(secret, key string) api.SecretValue {
		return api.SecretValue{SecretRef: &api.SecretRef{Name: secret, Key: key}}
	}
	f.spec.Etcd.External = &api.ExternalEtcd{
		Endpoints: []string{"https://etcd.example:2379"},
		CA:        from("public", "ca"), Certificate: from("public", "certificate"), Key: from("private", "key"),
	}
	f.boot()
	issued := f.status(t).EarliestExpiry

	trusted, _ := selfSigned(t, 2*day)
	unused, unusedKey := selfSigned(t, 3*day)
	supply := func(life time.Duration) []byte {
		certificate, key := selfSigned(t, life)
		for name, data := range map[string]map[string][]byte{
			"public":  {"ca": trusted, "certificate": certificate, "unused": slices.Concat(unused, unusedKey)},
			"private": {"key": key},
		} {
			put(t, f.management, &corev1.Secret{ObjectMeta: manifest.Meta(f.namespace, name), Data: data})
		}
		return certificate
	}
	f.awaitExpiryOf(supply(10 * day))
	f.awaitExpiryOf(supply(20 * day))

	certificate, key := selfSigned(t, 900*day)
	put(t, f.management, &corev1.Secret{ObjectMeta: manifest.Meta(f.namespace, "next"), Data: map[string][]byte{"certificate": certificate, "key": key}})
	f.spec.Etcd.External.Certificate, f.spec.Etcd.External.Key = from("next", "certificate"), from("next", "key")
	f.apply()
	f.eventually(func(c *assert.CollectT) { assert.Equal(c, issued, f.status(c).EarliestExpiry) })
}

func TestExternalPKIReportsTheExpiryOfWhatNoPodMounts(t *testing.T) {
	f := newFixture(t)
	f.spec.PKI = api.ExternalPKI
	f.boot()
	f.awaitExpiryOf(testenv.Guest(t).Config.CertData)

	certificate, key := selfSigned(t, day)
	put(t, f.management, &corev1.Secret{ObjectMeta: manifest.Meta(f.namespace, layout.AdminKubeconfig), Data: map[string][]byte{"both": slices.Concat(key, certificate)}})
	f.awaitExpiryOf(certificate)
}
