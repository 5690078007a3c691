package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/planewright/planewright/api"
)

// Spec is a cluster's spec, as a value or as a file.
type Spec struct {
	cluster                   *api.Cluster
	file                      []byte
	fromROKS, includeRegistry bool
}

// SpecOf sends a spec that was built in Go.
func SpecOf(cluster *api.Cluster) Spec { return Spec{cluster: cluster} }

// SpecFile sends a JSON or YAML file as it is.
func SpecFile(content []byte) Spec { return Spec{file: content} }

// ToolkitFile sends a file of the ROKS toolkit, with its --include-registry.
func ToolkitFile(content []byte, includeRegistry bool) Spec {
	return Spec{file: content, fromROKS: true, includeRegistry: includeRegistry}
}

func (r *request) setSpec(spec Spec) error {
	r.setIf(spec.fromROKS, "from", "roks")
	r.setIf(spec.includeRegistry, "includeRegistry", "true")
	if spec.cluster != nil {
		return r.setJSON(spec.cluster)
	}
	r.body = spec.file
	return nil
}

func (r *request) setJSON(value any) (err error) {
	r.header.Set("Content-Type", "application/json")
	r.body, err = json.Marshal(value)
	return err
}

func (r *request) setIf(wanted bool, name, value string) {
	if wanted {
		r.query.Set(name, value)
	}
}

// Manifests are objects in apply order.
type Manifests struct {
	// YAML has one document for each object.
	YAML []byte
	// ETag digests a render. For an applied set it is the cluster's.
	ETag     string
	Warnings []string
}

// Render returns a control plane's objects, and writes nothing.
func (c *Client) Render(ctx context.Context, id string, spec Spec) (*Manifests, error) {
	return c.render(ctx, id, spec, "management")
}

// RenderGuest returns the objects that the control plane puts into its guest.
func (c *Client) RenderGuest(ctx context.Context, id string, spec Spec) (*Manifests, error) {
	return c.render(ctx, id, spec, "guest")
}

func (c *Client) render(ctx context.Context, id string, spec Spec, target string) (*Manifests, error) {
	r := newRequest(http.MethodPost, "clusters", id, "manifests")
	r.query.Set("target", target)
	if err := r.setSpec(spec); err != nil {
		return nil, err
	}
	return c.manifests(ctx, r)
}

// Addons returns the catalog.
func (c *Client) Addons(ctx context.Context) (*api.AddonList, error) {
	return c.fetch[api.AddonList](ctx, newRequest(http.MethodGet, "addons"))
}

// RenderAddon returns one add-on as plain objects for any cluster.
func (c *Client) RenderAddon(ctx context.Context, name string, addon api.AddonRequest) (*Manifests, error) {
	r := newRequest(http.MethodPost, "addons", name, "manifests")
	if err := r.setJSON(addon); err != nil {
		return nil, err
	}
	return c.manifests(ctx, r)
}

func (c *Client) manifests(ctx context.Context, r *request) (*Manifests, error) {
	r.repeatable = true
	r.header.Set("Accept", "application/yaml")
	var manifests *Manifests
	err := c.do(ctx, r, func(response *http.Response) error {
		body, err := readAll(response)
		if err == nil {
			manifests = &Manifests{YAML: body, ETag: response.Header.Get("Etag"), Warnings: warnings(response.Header)}
		}
		return err
	})
	return manifests, err
}

func warnings(header http.Header) []string {
	var texts []string
	for _, value := range header.Values("Warning") {
		if text, err := strconv.Unquote(strings.TrimPrefix(value, "299 - ")); err == nil {
			value = text
		}
		texts = append(texts, value)
	}
	return texts
}
