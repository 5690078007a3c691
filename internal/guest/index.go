package guest

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// IndexName is the ConfigMap that holds the Index as YAML under IndexKey.
const (
	IndexName   = "guest.index"
	IndexKey    = "index.yaml"
	IndexFormat = 1
)

// A carrier has one key: TextKey in its data or, if compressed, PieceKey
// (in a ConfigMap's binaryData).
const (
	TextKey       = "objects.yaml"
	PieceKey      = "objects.gz"
	carrierPrefix = "guest-"
)

// Index lists every carrier, so that the keeper can tell a whole set from part of one.
type Index struct {
	Format int `json:"format"`
	// FixedSettings is the digest of those that the set was rendered for. A set
	// with other ones is rejected only in part, so its carriers do get stored.
	FixedSettings string  `json:"fixedSettings"`
	Bundles       []Entry `json:"bundles"`
}

// Entry is a bundle in the index.
type Entry struct {
	Terms
	Loads []Load `json:"loads"`
}

// Load is one stream of YAML or JSON documents, each after a line "---".
type Load struct {
	// Secret says that its carriers are Secrets, not ConfigMaps.
	Secret bool `json:"secret,omitempty"`
	// Compressed says that the carriers' contents, joined, are a gzip stream.
	Compressed bool      `json:"compressed,omitempty"`
	Carriers   []Carrier `json:"carriers"`
}

// Carrier names a ConfigMap or Secret, with the Digest of its content.
type Carrier struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// Wrap returns the bundles' carriers, followed by their index.
func Wrap(namespace string, fixed layout.Fixed, bundles []Bundle) ([]manifest.Object, error) {
	var carriers []manifest.Object
	index := Index{Format: IndexFormat, FixedSettings: fixed.DigestKey(), Bundles: make([]Entry, len(bundles))}
	for i, bundle := range bundles {
		index.Bundles[i].Terms = bundle.Terms
		for _, parcel := range bundle.Parcels {
			for _, l := range parcel.loads {
				index.Bundles[i].Loads = append(index.Bundles[i].Loads, l.Load)
				for piece := range l.Carriers {
					carriers = append(carriers, l.carrier(namespace, piece))
				}
			}
		}
	}
	text, err := manifest.Marshal(index)
	if err != nil {
		return nil, fmt.Errorf("encode the guest index: %w", err)
	}
	return append(carriers, &corev1.ConfigMap{
		ObjectMeta: manifest.Meta(namespace, IndexName),
		Data:       map[string]string{IndexKey: text},
	}), nil
}

func (l load) carrier(namespace string, piece int) manifest.Object {
	meta := manifest.Meta(namespace, l.Carriers[piece].Name)
	switch {
	case l.Secret && l.Compressed:
		return &corev1.Secret{ObjectMeta: meta, Data: map[string][]byte{PieceKey: l.pieces[piece]}}
	case l.Secret:
		return &corev1.Secret{ObjectMeta: meta, Data: map[string][]byte{TextKey: []byte(l.text)}}
	case l.Compressed:
		return &corev1.ConfigMap{ObjectMeta: meta, BinaryData: map[string][]byte{PieceKey: l.pieces[piece]}}
	default:
		return &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{TextKey: l.text}}
	}
}

// Objects returns the bundles' objects as one set, without their fills.
func Objects(bundles []Bundle) (manifest.Set, error) {
	var objects []manifest.Object
	for _, bundle := range bundles {
		for _, parcel := range bundle.Parcels {
			objects = append(objects, parcel.objects...)
		}
	}
	return manifest.NewSet(objects...)
}
