package guest_test

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

func carriersOf(t *testing.T, objects ...manifest.Object) []manifest.Object {
	t.Helper()
	parcel, err := guest.Pack("p", objects...)
	require.NoError(t, err)
	wrapped, err := guest.Wrap("ns", nil, []guest.Bundle{{Name: "b", Parcels: []*guest.Parcel{parcel}}})
	require.NoError(t, err)
	return wrapped[:len(wrapped)-1]
}

func holding(text string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: manifest.Meta("a", "big"), Data: map[string]string{"k": text}}
}

func TestSecretsTravelOnlyInSecrets(t *testing.T) {
	carriers := carriersOf(t, holding("public"), &corev1.Secret{ObjectMeta: manifest.Meta("a", "s"), StringData: map[string]string{"k": "hunter2"}})
	require.Len(t, carriers, 2)
	assert.NotContains(t, carriers[0].(*corev1.ConfigMap).Data[guest.TextKey], "hunter2")
	assert.Contains(t, string(carriers[1].(*corev1.Secret).Data[guest.TextKey]), "hunter2")
}

func TestEveryCarrierFitsAClientSideApply(t *testing.T) {
	noise := make([]byte, 750_000)
	_, err := rand.NewChaCha8([32]byte{}).Read(noise)
	require.NoError(t, err)
	for text, pieces := range map[string]int{
		strings.Repeat("a", 180_000):             1,
		strings.Repeat("<", 100_000):             1,
		base64.StdEncoding.EncodeToString(noise): 6,
	} {
		carriers := carriersOf(t, holding(text))
		assert.Len(t, carriers, pieces)
		for _, carrier := range carriers {
			annotation, err := json.Marshal(carrier)
			require.NoError(t, err)
			assert.Less(t, len(annotation), 250<<10)
		}
	}
}

func TestAnObjectThatEtcdCannotStoreIsRefusedByName(t *testing.T) {
	_, err := guest.Pack("p", holding(strings.Repeat("a", guest.MaxObjectBytes)))
	require.ErrorContains(t, err, "ConfigMap a/big")
}
