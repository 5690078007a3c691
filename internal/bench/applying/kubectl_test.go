//go:build bench

package applying

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/testenv"
)

// The two take turns, each on a new cluster. kubectl is handed a set that is
// already rendered, and has warm caches. PUT also renders, makes the keys,
// locks, and stores a revision and an inventory.
func TestPUTBesideKubectl(t *testing.T) {
	const warmUps, rounds = 2, 21
	server := testenv.Start(t)
	s := serve(t, server.Kubeconfig)
	for _, name := range []string{"minimal", "production", "openshift"} {
		spec := example(t, name)
		provideClasses(t, server, spec)
		var firstPUT, secondPUT, firstApply, secondApply samples
		objects := 0
		for round := range warmUps + rounds {
			ours, theirs := fmt.Sprint(name, "-put-", round), fmt.Sprint(name, "-kubectl-", round)
			set := s.call(http.MethodPost, manifests(theirs), spec)
			objects = bytes.Count(set, []byte("\nkind: "))
			put := func() { s.call(http.MethodPut, manifests(ours), spec) }
			apply := func() {
				_, err := server.Kubectl(t, set, "apply", "--server-side", "-f", "-")
				require.NoError(t, err)
			}
			firstPUT.take(put)
			firstApply.take(apply)
			secondPUT.take(put)
			secondApply.take(apply)
		}
		report := func(work string, ours, theirs samples, target float64) {
			a, b := ours[warmUps:].median(), theirs[warmUps:].median()
			t.Logf("%-10s %d objects  %-9s  PUT %6.1f ms  kubectl %6.1f ms  ratio %.2f (target %.2f)", name, objects, work, a, b, a/b, target)
		}
		report("first", firstPUT, firstApply, 0.5)
		report("unchanged", secondPUT, secondApply, 0.2)
	}
}

func provideClasses(t *testing.T, server *testenv.Server, body []byte) {
	var spec api.Cluster
	_, err := api.Decode(body, &spec)
	require.NoError(t, err)
	if name := spec.Placement.PriorityClassName; name != "" {
		_, err := server.Kubectl(t, nil, "create", "priorityclass", name, "--value=1000")
		require.NoError(t, err)
	}
	if name := spec.Etcd.Storage.ClassName; name != "" {
		class := fmt.Appendf(nil, `{"apiVersion":"storage.k8s.io/v1","kind":"StorageClass","metadata":{"name":%q},"provisioner":"example.com/none"}`, name)
		_, err := server.Kubectl(t, class, "create", "-f", "-")
		require.NoError(t, err)
	}
}
