// Package peers measures rendering beside sigs.k8s.io/yaml and `helm template`,
// on the same objects and in the same run. Its tests have the build tag bench.
package peers
