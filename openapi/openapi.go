// Package openapi holds the service's OpenAPI document.
//
// openapi.yaml is generated: its routes come from routes.yaml, and its schemas
// from the types of package api and their comments.
package openapi

import _ "embed" // for Document

//go:generate go run ./internal/generate

// Document is the OpenAPI 3.1 document, as YAML.
//
//go:embed openapi.yaml
var Document []byte
