package kube

import "context"

// Save creates an object that has no resourceVersion, and updates one that has.
// It fails with AlreadyExists or Conflict if another writer came first.
func (c *Client) Save[T any, P Object[T]](ctx context.Context, object P) (*T, error) {
	if object.GetResourceVersion() == "" {
		return c.Create[T](ctx, object)
	}
	return c.Update[T](ctx, object)
}
