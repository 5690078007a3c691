// Package deploytest tests what is shipped: the manifests in deploy/ and the release archives.
package deploytest
