package render_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/testenv"
)

type provider struct {
	*httptest.Server
	key *rsa.PrivateKey
}

var unpadded = base64.RawURLEncoding.EncodeToString

func startProvider(t *testing.T) *provider {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	p := &provider{key: key}
	// One document serves as both the discovery document and the key set.
	p.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"issuer": %[1]q, "jwks_uri": %[1]q, "keys": [{"kty": "RSA", "e": "AQAB", "n": %[2]q}]}`, p.URL, unpadded(key.N.Bytes()))
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *provider) token(t *testing.T, tenant string) string {
	claims, err := json.Marshal(map[string]any{
		"iss": p.URL, "aud": "kubernetes", "exp": time.Now().Add(time.Hour).Unix(), "sub": "1234", "groups": []string{"system:masters"}, "tenant": tenant,
	})
	require.NoError(t, err)
	signed := unpadded([]byte(`{"alg":"RS256"}`)) + "." + unpadded(claims)
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, p.key, crypto.SHA256, digest[:])
	require.NoError(t, err)
	return signed + "." + unpadded(signature)
}

func TestARealAPIServerSignsPeopleInWithOIDC(t *testing.T) {
	issuer := startProvider(t)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})
	cluster := rendered(t, fmt.Sprintf(
		"kubernetes: {version: v1.33.4, oidc: {issuerURL: %q, clientID: kubernetes, ca: %q, groupsClaim: groups, requiredClaims: {tenant: acme}}}", issuer.URL, ca))
	file := filepath.Join(t.TempDir(), "authentication.yaml")
	require.NoError(t, os.WriteFile(file, []byte(find[*corev1.ConfigMap](t, cluster.Objects, "kube-apiserver-files").Data["authentication.yaml"]), 0o600))
	reviews := testenv.Start(t, "authentication-config", file).Client.AuthenticationV1().TokenReviews()
	review := func(token string) authenticationv1.TokenReviewStatus {
		answer, err := reviews.Create(t.Context(), &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}, metav1.CreateOptions{})
		require.NoError(t, err)
		return answer.Status
	}

	token := issuer.token(t, "acme")
	require.Eventually(t, func() bool { return review(token).Authenticated }, time.Minute, 200*time.Millisecond)
	assert.Equal(t, "oidc:1234", review(token).User.Username)
	assert.Equal(t, []string{"oidc:system:masters", "system:authenticated"}, review(token).User.Groups)
	assert.False(t, review(issuer.token(t, "other")).Authenticated)
}
