package client

import (
	"context"
	"iter"
	"net/http"
	"strconv"

	"github.com/planewright/planewright/api"
)

// Newest stands for a cluster's newest revision.
const Newest = 0

// Status says how a cluster is doing.
func (c *Client) Status(ctx context.Context, id string) (*api.Status, error) {
	return c.fetch[api.Status](ctx, newRequest(http.MethodGet, "clusters", id, "status"))
}

// Revisions returns a cluster's history.
func (c *Client) Revisions(ctx context.Context, id string) (*api.RevisionList, error) {
	return c.fetch[api.RevisionList](ctx, newRequest(http.MethodGet, "clusters", id, "revisions"))
}

// Spec returns a revision's spec with its secret values masked, and the cluster's ETag at that revision.
func (c *Client) Spec(ctx context.Context, id string, revision int) (spec *api.Cluster, etag string, err error) {
	err = c.do(ctx, revisionRequest(id, "spec", revision), func(response *http.Response) error {
		etag = response.Header.Get("Etag")
		return readJSON(response, &spec)
	})
	return spec, etag, err
}

// Manifests returns a revision's set with its secret values masked.
func (c *Client) Manifests(ctx context.Context, id string, revision int) (*Manifests, error) {
	return c.manifests(ctx, revisionRequest(id, "manifests", revision))
}

func revisionRequest(id, part string, revision int) *request {
	r := newRequest(http.MethodGet, "clusters", id, part)
	r.setIf(revision != Newest, "revision", strconv.Itoa(revision))
	return r
}

// List returns one page of clusters. With limit 0 the service chooses its
// size; from is the previous page's Continue, or empty.
func (c *Client) List(ctx context.Context, limit int, from string) (*api.ClusterList, error) {
	r := newRequest(http.MethodGet, "clusters")
	r.setIf(limit != 0, "limit", strconv.Itoa(limit))
	r.setIf(from != "", "continue", from)
	return c.fetch[api.ClusterList](ctx, r)
}

// Clusters yields every cluster, page by page. An error is the last thing yielded.
func (c *Client) Clusters(ctx context.Context) iter.Seq2[api.Summary, error] {
	return func(yield func(api.Summary, error) bool) {
		for from, more := "", true; more; more = from != "" {
			page, err := c.List(ctx, 0, from)
			if err != nil {
				yield(api.Summary{}, err)
				return
			}
			for _, cluster := range page.Items {
				if !yield(cluster, nil) {
					return
				}
			}
			from = page.Continue
		}
	}
}
