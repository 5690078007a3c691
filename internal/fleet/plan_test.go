package fleet_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
)

func diffOf(outcome *api.Outcome, name string) (diff string) {
	for _, change := range outcome.Changes {
		if change.Name == name {
			diff += change.Diff
		}
	}
	return diff
}

func TestCase23APlanForANewClusterWritesNothing(t *testing.T) {
	c := newTenant(t)
	c.spec.Replicas, c.spec.Images.PullSecrets = 3, []string{"pull"}
	plan := c.plan()
	require.Len(t, plan.Changes, len(c.render().Objects))
	for _, change := range plan.Changes {
		assert.Equal(t, api.ActionCreate, change.Action)
		assert.Contains(t, change.Diff, "+kind: "+change.Kind)
	}
	assert.Equal(t, 1, plan.Revision)
	assert.Empty(t, plan.ETag)
	assert.Empty(t, plan.Restarts)
	assert.Subset(t, plan.Images, []string{"registry.k8s.io/kube-apiserver:v1.32.4", "registry.k8s.io/kube-proxy:v1.32.4"})
	assert.Equal(t, "24Gi", plan.Resources.Storage.String())
	assert.Equal(t, int32(13), plan.Resources.Pods)
	assert.Greater(t, plan.Resources.CPU.MilliValue(), int64(300))
	require.Len(t, plan.Prerequisites, 1)
	assert.True(t, plan.Prerequisites[0].Missing)
}

func TestAPlanNamesJustTheRestartsThatHappen(t *testing.T) {
	c := newTenant(t)
	c.put()
	change := flag("kube-scheduler", "--v=2")
	plan := c.plan(change)
	assert.Equal(t, actions{"Deployment kube-scheduler": "update"}, written(plan))
	assert.Equal(t, []api.Restart{{Kind: "Deployment", Name: "kube-scheduler", Reasons: []string{"container kube-scheduler: args"}}}, plan.Restarts)
	assert.Regexp(t, `(?m)^\+ +- "?--v=2`, diffOf(plan, "kube-scheduler"))
	assert.Less(t, strings.Count(diffOf(plan, "kube-scheduler"), "\n"), 15)
	outcome := c.put(change)
	assert.Equal(t, plan.Restarts, outcome.Restarts)
	assert.Equal(t, plan.Revision, outcome.Revision)
	assert.Equal(t, int64(1), get[appsv1.Deployment](c, "kube-apiserver").Generation)

	assert.Len(t, c.plan(func(spec *api.Cluster) { spec.RestartDate = "2027-01-04" }).Restarts, 5)
	assert.Empty(t, c.plan(func(spec *api.Cluster) { spec.Hibernated = true }, change).Restarts)
}

func TestACompressedCarrierIsComparedObjectByObject(t *testing.T) {
	c := newTenant(t)
	var filler strings.Builder
	for i := range 8000 {
		fmt.Fprintf(&filler, "%x\n", sha256.Sum256(fmt.Append(nil, i)))
	}
	with := func(value string) *render.Cluster {
		parcel, err := guest.Pack("big",
			&corev1.ConfigMap{ObjectMeta: manifest.Meta("default", "settings"), Data: map[string]string{"level": value}},
			&corev1.ConfigMap{ObjectMeta: manifest.Meta("default", "filler"), Data: map[string]string{"text": filler.String()}},
			&corev1.Secret{ObjectMeta: manifest.Meta("default", "token"), StringData: map[string]string{"token": "secret-" + value}})
		require.NoError(t, err)
		carriers, err := guest.Wrap(c.namespace, nil, []guest.Bundle{{Parcels: []*guest.Parcel{parcel}}})
		require.NoError(t, err)
		cluster := c.render()
		cluster.Objects, err = manifest.NewSet(slices.Concat(cluster.Objects, carriers[:len(carriers)-1])...)
		require.NoError(t, err)
		return cluster
	}
	assert.Contains(t, diffOf(c.must(c.Plan(t.Context(), with("low"), fleet.Call{})), "guest-big.1"), "+guest object ConfigMap default/settings\n")
	c.must(c.Apply(t.Context(), with("low"), fleet.Call{}))

	plan := c.must(c.Plan(t.Context(), with("high"), fleet.Call{}))
	diff := diffOf(plan, "guest-big.1")
	assert.Contains(t, diff, "-  level: low\n+  level: high\n")
	assert.Less(t, len(diff), 1000)
	assert.Contains(t, diffOf(plan, "guest-big"), "<masked, changed>")
	assert.Less(t, len(diffOf(plan, "guest-big")), 400)
}
