// Package release reads OpenShift release images from the registries that an operator allows.
package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
)

// ErrUnavailable marks a failure of the registry, which may pass.
var ErrUnavailable = errors.New("registry unavailable")

// RefusedError says why an image cannot be used. Asking again will not help.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

func refuse(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}

// Options configure a Reader. With the zero value it contacts nobody.
type Options struct {
	// Hosts may be contacted, as registry, token server or target of a redirect.
	// Each is host, host:port or *.domain.
	Hosts []string
	// AnyHost is for a command whose own user names the image.
	AnyHost bool
	// PullSecret is a Docker config file. It is read for every fetch, so it can be rotated.
	PullSecret string
}

// limits bound what one image can cost.
type limits struct {
	timeout time.Duration
	// document is the size of a manifest, a token or image-references.
	document int64
	// layers is their total size, downloaded or unpacked.
	layers int64
}

const (
	cacheEntries      = 64
	concurrentFetches = 4
)

// Reader reads release images, and remembers the last few by digest.
type Reader struct {
	hosts      allowList
	pullSecret string
	limits     limits
	transport  http.RoundTripper

	cache        *lru.Cache[string, *api.Release]
	flights      singleflight.Group
	fetches      *semaphore.Weighted
	hits, misses atomic.Uint64
}

// NewReader checks the options, the pull secret's file included.
func NewReader(options Options) (*Reader, error) {
	hosts, err := newAllowList(options.Hosts, options.AnyHost)
	if err != nil {
		return nil, err
	}
	if _, err := loadKeychain(options.PullSecret); err != nil {
		return nil, err
	}
	cache, err := lru.New[string, *api.Release](cacheEntries)
	return &Reader{
		hosts:      hosts,
		pullSecret: options.PullSecret,
		limits:     limits{timeout: 2 * time.Minute, document: 4 << 20, layers: 1 << 30},
		transport:  http.DefaultTransport,
		cache:      cache,
		fetches:    semaphore.NewWeighted(concurrentFetches),
	}, err
}

// Stats describe a Reader's cache.
type Stats struct {
	Hits, Misses uint64
	Entries      int
}

// Stats counts the reads so far. A miss is one that had to download layers.
func (r *Reader) Stats() Stats {
	return Stats{Hits: r.hits.Load(), Misses: r.misses.Load(), Entries: r.cache.Len()}
}

// Read returns what a release image says about itself. A tag is looked up every
// time, since it may have moved. The error is a *RefusedError or wraps
// ErrUnavailable, unless ctx has ended.
func (r *Reader) Read(ctx context.Context, image string) (*api.Release, error) {
	reference, err := name.ParseReference(imagename.Qualify(image))
	if err != nil || !imagename.IsValid(image) {
		return nil, refuse("is not an image name, such as quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64")
	}
	if err := r.hosts.check(reference.Context().RegistryStr()); err != nil {
		return nil, err
	}
	release, cached := r.cached(reference)
	if !cached {
		if release, err = r.share(ctx, reference); err != nil {
			return nil, err
		}
	}
	own := *release
	own.Image, own.Images = image, maps.Clone(release.Images)
	return &own, nil
}

// cached knows references by digest only. The repository is part of the key, so
// that knowing a digest does not stand in for being able to pull it.
func (r *Reader) cached(reference name.Reference) (*api.Release, bool) {
	release, found := r.cache.Get(reference.Name())
	if found {
		r.hits.Add(1)
	}
	return release, found
}

// share makes one fetch for all concurrent callers, which outlives any that give up.
func (r *Reader) share(ctx context.Context, reference name.Reference) (*api.Release, error) {
	flight := r.flights.DoChan(reference.Name(), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.limits.timeout)
		defer cancel()
		release, err := r.fetch(ctx, reference)
		if err != nil {
			return nil, classify(reference, err, ctx.Err())
		}
		return release, nil
	})
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("read %s: %w", reference, ctx.Err())
	case result := <-flight:
		release, _ := result.Val.(*api.Release)
		return release, result.Err
	}
}
