package server

import (
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
)

func (s *Server) renderCluster(c *call) error {
	cluster, err := s.readCluster(c)
	if err != nil {
		return err
	}
	set := cluster.Objects
	if c.query.Get("target") == "guest" {
		if set, err = cluster.Guest(); err != nil {
			return err
		}
	}
	return s.sendSet(c, set)
}

// readCluster renders the spec in the call's body.
func (s *Server) readCluster(c *call) (*render.Cluster, error) {
	defer c.dropBody()
	started := time.Now()
	ctx := render.BeforeRegistry(c.context(), func() error { return s.stepAside(c) })
	cluster, err := s.Renderer.Read(ctx, render.Request{
		ID: c.id, Body: c.body, FromROKS: c.query.Has("from"), IncludeRegistry: c.flag("includeRegistry"),
	})
	if err != nil {
		return nil, err
	}
	distribution := "kubernetes"
	if cluster.Spec.OpenShift != nil {
		distribution = "openshift"
	}
	s.metrics.renderDuration.WithLabelValues(distribution).Observe(time.Since(started).Seconds())
	c.warn(cluster.Warnings)
	return cluster, nil
}

// stepAside gives up the places that other specs need while this one waits
// for a registry, which may take minutes.
func (s *Server) stepAside(c *call) error {
	c.heavyBodyPlace.leave()
	if c.route.pool != s.pools.renders {
		return nil
	}
	return c.place.take(c.context(), s.pools.releases)
}

func (s *Server) listAddons(c *call) error {
	return c.sendJSON(http.StatusOK, s.Renderer.Catalog.List())
}

func (s *Server) renderAddon(c *call) error {
	rendered, err := s.Renderer.Catalog.Render(c.request.PathValue("name"), c.body)
	c.dropBody()
	if err != nil {
		return err
	}
	c.warn(rendered.Warnings)
	return s.sendSet(c, rendered.Objects)
}

var outputs = sync.Pool{New: func() any { return new(make([]byte, 0, smallAnswer)) }}

// sendSet answers with the set as YAML or as a JSON List. Its ETag is the
// digest of those bytes, unless the handler has set a cluster's.
func (s *Server) sendSet(c *call, set manifest.Set) error {
	mediaType, encode := typeYAML, set.AppendYAML
	if c.prefers(typeYAML, typeJSON) == typeJSON {
		mediaType, encode = typeJSON, set.AppendList
	}
	return withOutput(encode, func(output []byte) error {
		// Slow readers then hold up only other large answers.
		if len(output) > smallAnswer {
			if err := c.place.take(c.context(), s.pools.largeAnswers); err != nil {
				return err
			}
		}
		if sum := c.noteDigest(output); c.header().Get("Etag") == "" {
			c.setETag(`"` + sum + `"`)
		}
		c.send(http.StatusOK, mediaType, output)
		return nil
	})
}

// noteOutput gives the audit line of an apply the digest that a render of the same spec has.
func (c *call) noteOutput(set manifest.Set) error {
	return withOutput(set.AppendYAML, func(output []byte) error {
		c.noteDigest(output)
		return nil
	})
}

func (c *call) noteDigest(output []byte) string {
	sum := digest(output)
	c.note(slog.String("outputDigest", sum))
	return sum
}

// withOutput lends out an encoding.
func withOutput(encode func([]byte) ([]byte, error), use func(output []byte) error) (err error) {
	output := outputs.Get().(*[]byte)
	defer outputs.Put(output)
	if *output, err = encode((*output)[:0]); err != nil {
		return err
	}
	return use(*output)
}
