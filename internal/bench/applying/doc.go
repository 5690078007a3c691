// Package applying measures PUT beside `kubectl apply --server-side`, and the
// service with 500 clusters, on a real API server. Its tests have the build tag bench.
package applying
