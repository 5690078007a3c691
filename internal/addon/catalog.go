// Package addon holds the add-on operators.
package addon

// Catalog is the add-ons that a spec may name.
type Catalog struct{}
