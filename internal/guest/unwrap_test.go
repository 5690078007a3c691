package guest

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/manifest"
)

// stored is what a namespace holds once the objects are wrapped as one bundle.
func stored(t *testing.T, objects ...manifest.Object) map[Source][]byte {
	parcel, err := Pack("test", objects...)
	require.NoError(t, err)
	carriers, err := Wrap("ns", nil, []Bundle{{Name: "test", Parcels: []*Parcel{parcel}}})
	require.NoError(t, err)
	values := map[Source][]byte{}
	for _, carrier := range carriers {
		switch carrier := carrier.(type) {
		case *corev1.Secret:
			for key, value := range carrier.Data {
				values[Source{Secret: carrier.Name, Key: key}] = value
			}
		case *corev1.ConfigMap:
			for key, value := range carrier.Data {
				values[Source{ConfigMap: carrier.Name, Key: key}] = []byte(value)
			}
			for key, value := range carrier.BinaryData {
				values[Source{ConfigMap: carrier.Name, Key: key}] = value
			}
		}
	}
	return values
}

var indexSource = Source{ConfigMap: IndexName, Key: IndexKey}

func unwrapStored(values map[Source][]byte) ([]Delivery, error) {
	return Unwrap(values[indexSource], nil, func(from Source) ([]byte, error) { return values[from], nil })
}

func TestUnwrapReturnsWhatWasWrapped(t *testing.T) {
	var noise strings.Builder
	for random := rand.New(rand.NewPCG(1, 2)); noise.Len() < 400<<10; {
		noise.WriteString(strconv.FormatUint(random.Uint64(), 36))
	}
	for _, text := range []string{"plain", "a\n---\nb\n", "---\n", "ends\n\n\n", "\n---", "0123", noise.String()} {
		objects := []manifest.Object{
			&corev1.ConfigMap{ObjectMeta: manifest.Meta("a", "first"), Data: map[string]string{"z": text}},
			&corev1.ConfigMap{ObjectMeta: manifest.Meta("a", "second"), Data: map[string]string{"z": text}},
			&corev1.Secret{ObjectMeta: manifest.Meta("a", "third"), Data: map[string][]byte{"z": []byte(text)}},
		}
		deliveries, err := unwrapStored(stored(t, objects...))
		require.NoError(t, err)
		require.Len(t, deliveries[0].Documents, len(objects))
		for i, document := range deliveries[0].Documents {
			assert.Equal(t, manifest.RefOf(objects[i]), manifest.RefOf(document))
			want, err := manifest.JSON(objects[i])
			require.NoError(t, err)
			got, err := manifest.JSON(document)
			require.NoError(t, err)
			assert.JSONEq(t, string(want), string(got))
		}
	}
}

func TestUnwrapRefusesAllButAWholeSet(t *testing.T) {
	carrier := Source{ConfigMap: "guest-test", Key: TextKey}
	for message, damage := range map[string]func(map[Source][]byte){
		"guest-test is missing":     func(v map[Source][]byte) { delete(v, carrier) },
		"guest-test does not match": func(v map[Source][]byte) { v[carrier] = append(v[carrier], '\n') },
		"has format 2":              func(v map[Source][]byte) { v[indexSource] = []byte("format: 2") },
		"has format 0":              func(v map[Source][]byte) { v[indexSource] = nil },
		"lists no bundle":           func(v map[Source][]byte) { v[indexSource] = []byte("format: 1") },
	} {
		values := stored(t, &corev1.Namespace{ObjectMeta: manifest.Meta("", "a")})
		damage(values)
		_, err := unwrapStored(values)
		assert.ErrorContains(t, err, message)
	}
}

func TestFilled(t *testing.T) {
	for _, c := range []struct {
		name, object, path, live string
		fill                     Fill
		want, fails              string
	}{
		{name: "members are created", object: `{"n":9007199254740993}`, path: "a/b", want: `{"a":{"b":"x\"y"},"n":9007199254740993}`},
		{name: "over null", object: `{"a":null}`, path: "a/b", fill: Fill{Base64: true}, want: `{"a":{"b":"eCJ5"}}`},
		{name: "one item", object: `{"a":["p","q"]}`, path: "a/1", want: `{"a":["p","x\"y"]}`},
		{name: "every item", object: `{"a":[{},{"c":1}]}`, path: "a/*/b", want: `{"a":[{"b":"x\"y"},{"b":"x\"y","c":1}]}`},
		{name: "a member named like a position", object: `{"a":{}}`, path: "a/0", want: `{"a":{"0":"x\"y"}}`},
		{name: "live is ignored", object: `{}`, path: "a", live: `{"a":"old"}`, want: `{"a":"x\"y"}`},
		{name: "live is kept as it is", object: `{}`, path: "a", live: `{"a":"old"}`, fill: Fill{KeepLive: true, Base64: true}, want: `{"a":"old"}`},
		{name: "live is kept item by item", object: `{"a":["","",""]}`, path: "a/*", live: `{"a":["old",""]}`, fill: Fill{KeepLive: true}, want: `{"a":["old","x\"y","x\"y"]}`},
		{name: "past the list", object: `{"a":[]}`, path: "a/0", fails: "no position 0"},
		{name: "no list", object: `{}`, path: "a/*", fails: "no list"},
		{name: "below a string", object: `{"a":"s"}`, path: "a/b", fails: "has no members"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.fill.Path = strings.Split(c.path, "/")
			filled, err := (&Document{json: []byte(c.object)}).Filled(c.fill, []byte(c.live), func() ([]byte, error) { return []byte(`x"y`), nil })
			if c.fails != "" {
				assert.ErrorContains(t, err, c.fails)
				return
			}
			require.NoError(t, err)
			got, err := json.Marshal(filled)
			require.NoError(t, err)
			assert.Equal(t, c.want, string(got))
		})
	}
}

func TestALiveValueNeedsNoSource(t *testing.T) {
	absent := errors.New("absent")
	fill, source := Fill{Path: []string{"a"}, KeepLive: true}, func() ([]byte, error) { return nil, absent }
	_, err := (&Document{json: []byte(`{}`)}).Filled(fill, []byte(`{"a":"old"}`), source)
	require.NoError(t, err)
	_, err = (&Document{json: []byte(`{}`)}).Filled(fill, nil, source)
	assert.ErrorIs(t, err, absent)
}
