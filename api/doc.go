// Package api holds Planewright's public types: the cluster spec with its
// decoding, defaults and validation, and the answers of the HTTP service.
//
// The comments on the types' fields are also the source of the OpenAPI
// document and of the spec reference.
//
// The smallest spec is:
//
//	kubernetes: {version: v1.34.3}
//	endpoint: {host: api.acme.example}
package api
