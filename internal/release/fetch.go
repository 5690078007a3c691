package release

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/planewright/planewright/api"
)

const referencesFile = "release-manifests/image-references"

func (r *Reader) fetch(ctx context.Context, reference name.Reference) (*api.Release, error) {
	if err := r.fetches.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.fetches.Release(1)
	keys, err := loadKeychain(r.pullSecret)
	if err != nil {
		return nil, err
	}
	puller, err := remote.NewPuller(remote.WithAuthFromKeychain(keys), remote.WithUserAgent("planewright"),
		remote.WithTransport(guard{hosts: r.hosts, documentLimit: r.limits.document, next: r.transport}))
	if err != nil {
		return nil, err
	}
	descriptor, err := puller.Get(ctx, reference)
	if err != nil {
		return nil, err
	}
	pinned := reference.Context().Digest(descriptor.Digest.String())
	if release, found := r.cached(pinned); found {
		return release, nil
	}
	r.misses.Add(1)
	manifest, err := imageManifest(descriptor)
	if err != nil {
		return nil, err
	}
	references, err := r.findReferences(ctx, puller, reference.Context(), manifest.Layers)
	if err != nil {
		return nil, err
	}
	release, err := Parse(references)
	if err == nil {
		r.cache.Add(pinned.Name(), release)
	}
	return release, err
}

// imageManifest takes a list's first Linux image, since all platforms of a release name the same components.
func imageManifest(descriptor *remote.Descriptor) (*v1.Manifest, error) {
	image := descriptor.Image
	if descriptor.MediaType.IsIndex() {
		index, err := descriptor.ImageIndex()
		if err != nil {
			return nil, err
		}
		list, err := index.IndexManifest()
		if err != nil {
			return nil, err
		}
		first := slices.IndexFunc(list.Manifests, func(entry v1.Descriptor) bool {
			return entry.MediaType.IsImage() && (entry.Platform == nil || entry.Platform.OS == "linux")
		})
		if first < 0 {
			return nil, refuse("is a manifest list with no Linux image")
		}
		image = func() (v1.Image, error) { return index.Image(list.Manifests[first].Digest) }
	}
	chosen, err := image()
	if err != nil {
		return nil, err
	}
	return chosen.Manifest()
}

// findReferences searches from the last layer back: a derived image adds layers to the release's.
func (r *Reader) findReferences(ctx context.Context, puller *remote.Puller, repository name.Repository, layers []v1.Descriptor) ([]byte, error) {
	download, unpacked := r.limits.layers, r.limits.layers
	for _, descriptor := range slices.Backward(layers) {
		if download -= max(descriptor.Size, 0); download < 0 {
			return nil, r.tooLarge()
		}
		// By digest and from the repository, so that the URLs of a foreign layer are never followed.
		layer, err := puller.Layer(ctx, repository.Digest(descriptor.Digest.String()))
		if err != nil {
			return nil, err
		}
		references, err := r.searchLayer(layer, &unpacked)
		if references != nil || err != nil {
			return references, err
		}
	}
	return nil, refuse("is not an OpenShift release image: it has no /%s", referencesFile)
}

// searchLayer takes what it unpacks from budget. It returns nil if the file is not in this layer.
func (r *Reader) searchLayer(layer v1.Layer, budget *int64) ([]byte, error) {
	stream, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	limited := &io.LimitedReader{R: stream, N: *budget}
	references, err := r.searchArchive(tar.NewReader(limited))
	if err == nil {
		// The digest is verified only at the end of the stream.
		_, err = io.Copy(io.Discard, limited)
	}
	if *budget = limited.N; limited.N == 0 {
		return nil, r.tooLarge()
	}
	return references, err
}

func (r *Reader) searchArchive(archive *tar.Reader) ([]byte, error) {
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, nil
		case err != nil:
			return nil, err
		case path.Join("/", header.Name) != "/"+referencesFile:
		case header.Size > r.limits.document:
			return nil, refuse("has a /%s of more than %d MiB", referencesFile, r.limits.document>>20)
		default:
			return io.ReadAll(archive)
		}
	}
}

func (r *Reader) tooLarge() error {
	return refuse("has more than %d MiB of layers to search for /%s", r.limits.layers>>20, referencesFile)
}

// classify tells what is wrong with the image from what is wrong with the
// registry. It passes on nothing of a registry's answer but the status, since
// the rest was meant for the owner of the pull secret.
func classify(reference name.Reference, err, expired error) error {
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		return refused
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse("has a manifest of more than %d MiB", tooLarge.Limit>>20)
	}
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		switch answer.StatusCode {
		case http.StatusNotFound:
			return refuse("was not found, or not whole, at %s", reference)
		case http.StatusUnauthorized, http.StatusForbidden:
			return refuse("cannot be pulled from %s: either it does not exist or --pull-secret has no right to it", reference)
		}
		err = fmt.Errorf("status %d", answer.StatusCode)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// A redirect's URL may be signed.
		err = failed.Err
	}
	return fmt.Errorf("read %s: %w: %w", reference, ErrUnavailable, cmp.Or(expired, err))
}
