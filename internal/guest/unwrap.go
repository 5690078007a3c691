package guest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/planewright/planewright/internal/layout"
)

// Document is a guest object that stays JSON but for its metadata. Decoded, a
// large CRD would take ten times the memory.
type Document struct {
	metav1.PartialObjectMetadata
	json []byte
}

// MarshalJSON returns the object as it was packed, with its fills.
func (d *Document) MarshalJSON() ([]byte, error) { return d.json, nil }

// Delivery is a bundle as the keeper receives it.
type Delivery struct {
	Terms
	Documents []*Document
}

// Fetch returns a key of a Secret or ConfigMap, or nil if there is none.
type Fetch func(from Source) ([]byte, error)

// Unwrap is the reverse of Wrap. It fails unless the index is for these
// fixed settings, and every carrier matches it.
func Unwrap(indexText []byte, fixed layout.Fixed, fetch Fetch) ([]Delivery, error) {
	var index Index
	if err := yaml.Unmarshal(indexText, &index); err != nil {
		return nil, fmt.Errorf("read ConfigMap %s: %w", IndexName, err)
	}
	if index.Format != IndexFormat {
		return nil, fmt.Errorf("ConfigMap %s has format %d, and this Planewright reads only %d", IndexName, index.Format, IndexFormat)
	}
	// Every set has a bundle, so this is a damaged index and no wish to prune everything.
	if len(index.Bundles) == 0 {
		return nil, fmt.Errorf("ConfigMap %s lists no bundle", IndexName)
	}
	if index.FixedSettings != fixed.DigestKey() {
		return nil, fmt.Errorf("ConfigMap %s is from a set with other fixed settings; apply a set that matches ConfigMap %s", IndexName, layout.FixedSettingsName)
	}
	deliveries := make([]Delivery, len(index.Bundles))
	for i, entry := range index.Bundles {
		deliveries[i].Terms = entry.Terms
		for _, l := range entry.Loads {
			stream, err := l.unload(fetch)
			if err != nil {
				return nil, err
			}
			documents, err := splitDocuments(stream)
			if err != nil {
				return nil, fmt.Errorf("read bundle %s: %w", entry.Name, err)
			}
			deliveries[i].Documents = append(deliveries[i].Documents, documents...)
		}
	}
	return deliveries, nil
}

func (l Load) unload(fetch Fetch) ([]byte, error) {
	var joined []byte
	for _, carrier := range l.Carriers {
		from := Source{ConfigMap: carrier.Name, Key: TextKey}
		if l.Secret {
			from.Secret, from.ConfigMap = carrier.Name, ""
		}
		if l.Compressed {
			from.Key = PieceKey
		}
		content, err := fetch(from)
		switch {
		case err != nil:
			return nil, err
		case content == nil:
			return nil, fmt.Errorf("the set is applied only in part: %s is missing", from)
		case Digest(content) != carrier.Digest:
			return nil, fmt.Errorf("the set is applied only in part: %s does not match ConfigMap %s", from, IndexName)
		}
		joined = append(joined, content...)
	}
	if !l.Compressed {
		return joined, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(joined))
	if err != nil {
		return nil, fmt.Errorf("decompress a carrier: %w", err)
	}
	return io.ReadAll(reader)
}

func splitDocuments(stream []byte) ([]*Document, error) {
	var documents []*Document
	for text := range bytes.SplitAfterSeq(bytes.TrimPrefix(stream, []byte("---\n")), []byte("\n---\n")) {
		// The line break before the separator may belong to a block scalar.
		if bytes.HasSuffix(text, []byte("\n---\n")) {
			text = text[:len(text)-len("---\n")]
		}
		data, err := yaml.ToJSON(text)
		if err != nil {
			return nil, err
		}
		document := &Document{json: data}
		if err := json.Unmarshal(data, &document.PartialObjectMetadata); err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// String is the form used in messages, such as "key ca.crt of ConfigMap trust".
func (s Source) String() string {
	switch {
	case s.Secret != "":
		return "key " + s.Key + " of Secret " + s.Secret
	case s.ConfigMap != "":
		return "key " + s.Key + " of ConfigMap " + s.ConfigMap
	case s.Service != "":
		return "the address of Service " + s.Service
	case s.IPv6:
		return "a routable IPv6 address for " + s.Host
	}
	return "a routable IPv4 address for " + s.Host
}
