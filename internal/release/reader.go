// Package release reads OpenShift release images.
package release

// Reader reads release images.
type Reader struct{}
