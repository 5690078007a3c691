package server

import (
	"net/http"

	"github.com/planewright/planewright/internal/manifest"
)

func (s *Server) getManifests(c *call) error {
	set, etag, err := s.Fleet.Manifests(c.context(), c.id, c.number("revision"))
	if err != nil {
		return err
	}
	c.setETag(etag)
	return s.sendSet(c, set)
}

func (s *Server) getSpec(c *call) error {
	spec, etag, err := s.Fleet.Spec(c.context(), c.id, c.number("revision"))
	if err != nil {
		return err
	}
	c.setETag(etag)
	if c.prefers(typeJSON, typeYAML) == typeJSON {
		return c.sendJSON(http.StatusOK, spec)
	}
	text, err := manifest.Marshal(spec)
	if err == nil {
		c.send(http.StatusOK, typeYAML, []byte(text))
	}
	return err
}

func (s *Server) getStatus(c *call) error {
	status, err := s.Fleet.Status(c.context(), c.id)
	if err != nil {
		return err
	}
	c.setETag(status.ETag)
	return c.sendJSON(http.StatusOK, status)
}

func (s *Server) listRevisions(c *call) error {
	revisions, err := s.Fleet.Revisions(c.context(), c.id)
	if err != nil {
		return err
	}
	return c.sendJSON(http.StatusOK, revisions)
}

func (s *Server) listClusters(c *call) error {
	page, err := s.Fleet.List(c.context(), c.number("limit"), c.query.Get("continue"))
	if err != nil {
		return err
	}
	return c.sendJSON(http.StatusOK, page)
}
