// Package addons measures what add-ons add to a request. Its tests have the build tag bench.
package addons
