package fleet

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apijson "k8s.io/apimachinery/pkg/util/json"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
)

// Revisions lists a cluster's history, which lasts until it is purged.
func (f *Fleet) Revisions(ctx context.Context, id string) (*api.RevisionList, error) {
	s, err := f.visit(ctx, id)
	if err != nil {
		return nil, err
	}
	history := &api.RevisionList{Items: []api.Revision{}}
	if s.stored == nil {
		return history, nil
	}
	secrets, err := s.listRevisions(ctx, revisionLabel)
	if err != nil {
		return nil, err
	}
	for _, secret := range secrets {
		header, err := readHeader(&secret)
		if err != nil {
			return nil, err
		}
		if header.Revision.Revision <= s.record.Revision {
			history.Items = append(history.Items, header.Revision)
		}
	}
	slices.SortFunc(history.Items, func(a, b api.Revision) int { return cmp.Compare(b.Revision, a.Revision) })
	return history, nil
}

// Spec returns a revision's spec without its secret values, and its ETag. Revision 0 is the newest.
func (f *Fleet) Spec(ctx context.Context, id string, revision int) (*api.Cluster, string, error) {
	spec, _, etag, err := f.revision(ctx, id, revision)
	if err != nil {
		return nil, "", err
	}
	spec, err = f.renderer.Masked(spec)
	return spec, etag, err
}

// Manifests returns a revision's set without its secret values, and its ETag. Revision 0 is the newest.
func (f *Fleet) Manifests(ctx context.Context, id string, revision int) (manifest.Set, string, error) {
	spec, compressed, etag, err := f.revision(ctx, id, revision)
	if err != nil {
		return nil, "", err
	}
	if compressed == nil {
		cluster, err := f.renderer.Render(ctx, id, spec)
		if err != nil {
			return nil, "", err
		}
		set, err := maskedSet(cluster.Objects)
		return set, etag, err
	}
	var stored struct {
		Items []map[string]any `json:"items"`
	}
	text, err := decompress(compressed)
	if err == nil {
		err = apijson.Unmarshal(text, &stored)
	}
	if err != nil {
		return nil, "", errorf(Refused, "the stored set is damaged: %v", err)
	}
	set := make(manifest.Set, len(stored.Items))
	for i, item := range stored.Items {
		set[i] = &unstructured.Unstructured{Object: item}
	}
	return set, etag, nil
}

// revision serves a deleted cluster's revisions only by number, since none of them is applied.
func (f *Fleet) revision(ctx context.Context, id string, number int) (spec *api.Cluster, set []byte, etag string, err error) {
	s, err := f.visit(ctx, id)
	if err != nil {
		return nil, nil, "", err
	}
	if number == 0 && !s.exists() {
		return nil, nil, "", s.notFound()
	}
	number = cmp.Or(number, s.record.Revision)
	spec, set, err = s.readRevision(ctx, number)
	return spec, set, s.etagOf(number), err
}
