package testenv

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) { Main(m) }

func TestServerEnforcesRBAC(t *testing.T) {
	server := Management(t)
	namespace := server.Namespace(t)
	_, err := server.Kubectl(t, nil, "get", "secrets", "-n", namespace)
	require.NoError(t, err)

	_, kubeconfig := server.User(t, "nobody")
	_, err = Kubectl(t, kubeconfig, nil, "get", "secrets", "-n", namespace)
	require.ErrorContains(t, err, "Forbidden")
}
