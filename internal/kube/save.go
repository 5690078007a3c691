package kube

import "context"

// Save creates an object that has no resourceVersion, and updates one that has.
// It fails with AlreadyExists or Conflict if another writer came first.
func Save[T any, P Object[T]](ctx context.Context, c *Client, object P) (*T, error) {
	if object.GetResourceVersion() == "" {
		return Create[T](ctx, c, object)
	}
	return Update[T](ctx, c, object)
}
