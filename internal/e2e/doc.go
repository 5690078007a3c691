// Package e2e boots real control planes. Its tests have the build tag e2e, and
// take their management cluster from the environment:
//
//	KUBECONFIG      an administrator's kubeconfig file
//	E2E_IMAGE       a Planewright image that the cluster can run
//	E2E_NODE_HOST   where node ports are reached; default: a node's internal address
//	E2E_NODE_PORTS  the node ports that may be used; default 30000-32767
//	E2E_VERSION     the Kubernetes version to boot; default v1.34.3
//	E2E_KEEP        if set, a failed test leaves its namespace
package e2e
