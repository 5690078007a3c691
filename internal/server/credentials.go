package server

import (
	"log/slog"
	"net/http"

	"github.com/planewright/planewright/api"
)

func (s *Server) issueKubeconfig(c *call) error {
	var request api.KubeconfigRequest
	if err := c.decodeOptional(&request); err != nil {
		return err
	}
	issued, err := s.Fleet.Kubeconfig(c.context(), c.id, c.caller, request)
	if err != nil {
		return err
	}
	c.note(slog.Group("issued", "user", issued.User, "groups", issued.Groups, "expires", issued.Expires))
	if c.prefers(typeYAML, typeJSON) == typeJSON {
		return c.sendJSON(http.StatusOK, issued)
	}
	c.send(http.StatusOK, typeYAML, []byte(issued.Kubeconfig))
	return nil
}

func (s *Server) issueJoinToken(c *call) error {
	var request api.JoinTokenRequest
	if err := c.decodeOptional(&request); err != nil {
		return err
	}
	issued, err := s.Fleet.JoinToken(c.context(), c.id, c.caller, request)
	if err != nil {
		return err
	}
	c.note(slog.Group("issued", "tokenID", issued.ID, "expires", issued.Expires))
	if c.prefers(typeJSON, typeText) == typeJSON {
		return c.sendJSON(http.StatusOK, issued)
	}
	c.send(http.StatusOK, typeText, []byte(issued.Command+"\n"))
	return nil
}

func (s *Server) revokeJoinToken(c *call) error {
	if err := s.Fleet.RevokeJoinToken(c.context(), c.id, c.request.PathValue("tokenID")); err != nil {
		return err
	}
	c.status = http.StatusNoContent
	c.writer.WriteHeader(c.status)
	return nil
}
