// Package service measures `planewright serve` under load, and every route and
// command at each interface. Its tests have the build tag bench.
package service
