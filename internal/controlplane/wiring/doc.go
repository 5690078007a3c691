// Package wiring holds only tests. They read an applied control plane as its
// containers would, without running one, and check that every path leads to a
// file and that every TLS connection would be accepted at both ends.
package wiring
