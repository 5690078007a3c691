package client

import (
	"context"
	"net/http"

	"github.com/planewright/planewright/api"
)

// Kubeconfig issues a short-lived kubeconfig for a guest.
func (c *Client) Kubeconfig(ctx context.Context, id string, wanted api.KubeconfigRequest) (*api.Kubeconfig, error) {
	return c.issue[api.Kubeconfig](ctx, id, "kubeconfig", wanted)
}

// JoinToken issues a token with which workers join a guest.
func (c *Client) JoinToken(ctx context.Context, id string, wanted api.JoinTokenRequest) (*api.JoinToken, error) {
	return c.issue[api.JoinToken](ctx, id, "join-token", wanted)
}

func (c *Client) issue[T any](ctx context.Context, id, kind string, wanted any) (*T, error) {
	r := newRequest(http.MethodPost, "credentials", id, kind)
	if err := r.setJSON(wanted); err != nil {
		return nil, err
	}
	return c.fetch[T](ctx, r)
}

// RevokeJoinToken takes the token's ID, not the whole token.
func (c *Client) RevokeJoinToken(ctx context.Context, id, tokenID string) error {
	r := newRequest(http.MethodDelete, "credentials", id, "join-token", tokenID)
	return c.do(ctx, r, func(*http.Response) error { return nil })
}
