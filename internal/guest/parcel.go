package guest

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/planewright/planewright/internal/manifest"
)

const (
	// MaxObjectBytes is etcd's default limit on one request.
	MaxObjectBytes = 1536 << 10
	// A client-side apply copies a carrier's JSON into an annotation of at most
	// 256 KiB. Base64 adds a third to a piece; escaping can add more to text.
	maxPieceBytes = 180 << 10
)

// Parcel is guest objects in encoded form. It never changes, so one that does
// not depend on the spec can be packed once and used by every request.
type Parcel struct {
	objects manifest.Set
	loads   []load
}

// load is a stream of documents in one carrier or, compressed, in several.
type load struct {
	Load
	text   string
	pieces [][]byte
}

// Pack encodes objects under a name that is unique in the cluster and valid in
// an object's name. Secrets are kept apart from the rest.
func Pack(name string, objects ...manifest.Object) (*Parcel, error) {
	set, err := manifest.NewSet(objects...)
	if err != nil {
		return nil, err
	}
	var public, secret manifest.Set
	for _, object := range set {
		if ref := manifest.RefOf(object); ref.Kind == "Secret" && ref.APIVersion == "v1" {
			secret = append(secret, object)
		} else {
			public = append(public, object)
		}
	}
	parcel := &Parcel{objects: set}
	if err := parcel.add(carrierPrefix+name, false, public); err != nil {
		return nil, err
	}
	return parcel, parcel.add(carrierPrefix+name, true, secret)
}

// Static packs objects that depend on no spec, once and only when first needed.
func Static(name string, objects func() []manifest.Object) func() (*Parcel, error) {
	return sync.OnceValues(func() (*Parcel, error) { return Pack(name, objects()...) })
}

// Objects returns what was packed, which the caller must not change.
func (p *Parcel) Objects() manifest.Set { return p.objects }

func (p *Parcel) add(name string, secret bool, objects manifest.Set) error {
	if len(objects) == 0 {
		return nil
	}
	text, err := objects.YAML()
	if err != nil {
		return err
	}
	l := load{Secret: secret}
	if escapedSize(text) <= maxPieceBytes {
		l.text = text
		l.Carriers = []Carrier{{Name: name, Digest: Digest([]byte(text))}}
		p.loads = append(p.loads, l)
		return nil
	}
	compressed, err := compress(objects)
	if err != nil {
		return err
	}
	l.Compressed = true
	l.pieces = slices.Collect(slices.Chunk(compressed, maxPieceBytes))
	for i, piece := range l.pieces {
		l.Carriers = append(l.Carriers, Carrier{Name: name + "." + strconv.Itoa(i+1), Digest: Digest(piece)})
	}
	p.loads = append(p.loads, l)
	return nil
}

// escapedSize is at least the size of text in kubectl's JSON.
func escapedSize(text string) int {
	size := len(text)
	if size*len(`\u003c`) <= maxPieceBytes {
		return size
	}
	for _, c := range []byte(text) {
		switch c {
		case '\n', '"', '\\':
			size++
		case '<', '>', '&':
			size += len(`\u003c`) - 1
		}
	}
	return size
}

// compress writes each document as JSON, which is YAML too and which the
// keeper reads in a fraction of the memory.
func compress(objects manifest.Set) ([]byte, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	for _, object := range objects {
		data, err := manifest.JSON(object)
		if err != nil {
			return nil, err
		}
		if len(data) > MaxObjectBytes {
			return nil, fmt.Errorf("%s has %d bytes, more than the 1.5 MiB that etcd stores", manifest.RefOf(object), len(data))
		}
		if _, err := fmt.Fprintf(writer, "---\n%s\n", data); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return compressed.Bytes(), err
}

// Digest is the SHA-256 of data, in hexadecimal.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
