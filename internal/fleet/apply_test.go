package fleet_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/testenv"
)

type actions = map[string]api.Action

func TestAnUnchangedSpecWritesNothingAndDriftIsRepaired(t *testing.T) {
	c := newTenant(t)
	var steps []api.Step
	first := c.must(c.Apply(t.Context(), c.render(), fleet.Call{Progress: func(p api.Progress) { steps = append(steps, p.Step) }}))
	assert.True(t, first.Created)
	assert.Equal(t, []api.Step{api.StepChecked, api.StepKeys, api.StepObject}, steps[:3])
	assert.Equal(t, api.StepApplied, steps[len(steps)-1])
	assert.NotNil(t, get[corev1.Secret](c, layout.AdminKubeconfig))

	_, writes := c.tap.Calls(func() {
		again := c.put()
		assert.Equal(t, first.ETag, again.ETag)
		assert.False(t, again.Created)
		assert.Empty(t, written(again))
	})
	assert.Empty(t, writes)

	c.kubectl(nil, "set", "env", "deployment/kube-scheduler", "ADDED=1")
	c.kubectl(nil, "scale", "deployment/keeper", "--replicas=0")
	c.kubectl(nil, "delete", "service", "etcd")
	want := actions{"Deployment kube-scheduler": "update", "Deployment keeper": "update", "Service etcd": "create"}
	plan := c.plan()
	assert.Equal(t, want, written(plan))
	assert.Equal(t, []api.Restart{{Kind: "Deployment", Name: "kube-scheduler", Reasons: []string{"container kube-scheduler: env"}}}, plan.Restarts)
	repaired := c.put()
	assert.Equal(t, want, written(repaired))
	assert.Equal(t, 1, repaired.Revision)
	assert.NotContains(t, fmt.Sprint(get[appsv1.Deployment](c, "kube-scheduler").Spec.Template.Spec.Containers[0].Env), "ADDED")
	assert.Empty(t, written(c.put()))
}

func TestCase03AForeignNamespaceIsRefused(t *testing.T) {
	c := newTenant(t)
	c.makeNamespace(layout.ClusterLabel, "another")
	assert.Contains(t, c.refused(), layout.ClusterLabel+"="+c.id)
	_, err := c.Purge(t.Context(), c.id, fleet.Call{})
	c.fails(fleet.Refused, err)
	_, err = c.Status(t.Context(), c.id)
	c.fails(fleet.NotFound, err)

	c.kubectl(nil, "label", "--overwrite", "namespace", c.namespace, layout.ClusterLabel+"="+c.id)
	assert.True(t, c.put().Created)
}

func TestOurOwnOutputIsTakenOverWithoutARestart(t *testing.T) {
	for _, mode := range []string{"--server-side=false", "--server-side=true"} {
		t.Run(mode, func(t *testing.T) {
			c := newTenant(t)
			set, err := c.render(func(spec *api.Cluster) {
				spec.Components = map[string]api.Component{"kube-scheduler": {PodPatch: []byte(`{"spec":{"nodeSelector":{"disk":"fast"}}}`)}}
			}).Objects.AppendYAML(nil)
			require.NoError(t, err)
			c.kubectl(set, "apply", mode, "-f", "-")
			assert.Equal(t, api.StateProgressing, c.status().State)
			_, err = c.Delete(t.Context(), c.id, fleet.Call{})
			c.fails(fleet.Refused, err)
			_, err = c.Purge(t.Context(), c.id, fleet.Call{})
			c.fails(fleet.Refused, err)
			_, err = c.Apply(t.Context(), c.render(), fleet.Call{IfNoneMatch: "*"})
			c.fails(fleet.Stale, err)

			before := get[appsv1.Deployment](c, layout.APIServer).Spec
			plan := c.plan()
			assert.Equal(t, actions{"Deployment kube-scheduler": "update"}, written(plan))
			outcome := c.must(c.Apply(t.Context(), c.render(), fleet.Call{IfMatch: plan.ETag}))
			assert.Equal(t, []api.Restart{{Kind: "Deployment", Name: "kube-scheduler", Reasons: []string{"pod: nodeSelector"}}}, outcome.Restarts)
			assert.Empty(t, get[appsv1.Deployment](c, "kube-scheduler").Spec.Template.Spec.NodeSelector)
			assert.Equal(t, before, get[appsv1.Deployment](c, layout.APIServer).Spec)
			_, writes := c.tap.Calls(func() { c.put() })
			assert.Empty(t, writes)
		})
	}
}

func TestCase20AnObjectWithOurLabelsIsNeverPruned(t *testing.T) {
	c := newTenant(t)
	c.put(func(spec *api.Cluster) { spec.Replicas, spec.Etcd.Replicas = 2, 1 })
	save(c, &corev1.ConfigMap{ObjectMeta: c.meta("theirs", layout.ClusterLabel, c.id)})
	assert.Equal(t, api.ActionDelete, written(c.put())["PodDisruptionBudget kube-apiserver"])
	c.delete()
	assert.NotNil(t, get[corev1.ConfigMap](c, "theirs"))
}

func TestASecretThatTheSpecComesToReferToIsNotPruned(t *testing.T) {
	c := newTenant(t)
	example, err := os.ReadFile(testenv.Root("examples", "openshift.yaml"))
	require.NoError(t, err)
	var spec api.Cluster
	_, err = api.Decode(example, &spec)
	require.NoError(t, err)
	spec.Endpoint, spec.Replicas, spec.OpenShift.OAuth = api.Endpoint{Host: "127.0.0.1"}, 1, nil
	spec.OpenShift.KMS = &api.KMS{Image: "kms:1", KeyInfo: "[]", APIKey: api.SecretValue{Value: "the-key"}}
	c.spec = &spec
	c.put()

	spec.OpenShift.KMS.APIKey = api.SecretValue{SecretRef: &api.SecretRef{Name: "kms-api-key", Key: "api-key"}}
	assert.NotContains(t, written(c.plan()), "Secret kms-api-key")
	c.put()
	assert.Empty(t, written(c.put()))
	c.delete()
	secret := get[corev1.Secret](c, "kms-api-key")
	require.NotNil(t, secret)
	assert.Equal(t, "the-key", string(secret.Data["api-key"]))
}

func TestPreconditions(t *testing.T) {
	c := newTenant(t)
	try := func(call fleet.Call, changes ...func(*api.Cluster)) error {
		_, err := c.Apply(t.Context(), c.render(changes...), call)
		return err
	}
	c.fails(fleet.Stale, try(fleet.Call{IfMatch: "*"}))
	require.NoError(t, try(fleet.Call{IfNoneMatch: "*"}))
	c.fails(fleet.Stale, try(fleet.Call{IfNoneMatch: "*"}))

	etag := c.plan().ETag
	require.NoError(t, try(fleet.Call{IfMatch: `"other", ` + strings.Trim(etag, `"`)}, flag("kube-scheduler", "--v=2")))
	c.fails(fleet.Stale, try(fleet.Call{IfMatch: etag}))
	_, err := c.Rollback(t.Context(), c.id, 1, fleet.Call{IfMatch: etag})
	c.fails(fleet.Stale, err)
	_, err = c.Delete(t.Context(), c.id, fleet.Call{IfMatch: etag})
	c.fails(fleet.Stale, err)
}

func TestRevisionsAndRollback(t *testing.T) {
	c := newTenant(t)
	for n := 1; n <= 11; n++ {
		c.must(c.Apply(t.Context(), c.render(flag("kube-scheduler", fmt.Sprint("--v=", n))), fleet.Call{Caller: "ann"}))
	}
	c.put(func(spec *api.Cluster) { spec.DeletionProtection = true })
	_, err := c.Rollback(t.Context(), c.id, 2, fleet.Call{})
	c.fails(fleet.NotFound, err)

	assert.Equal(t, 13, c.must(c.Rollback(t.Context(), c.id, 4, fleet.Call{Caller: "bob"})).Revision)
	assert.Contains(t, get[appsv1.Deployment](c, "kube-scheduler").Spec.Template.Spec.Containers[0].Args, "--v=4")
	assert.True(t, c.status().DeletionProtection)
	history, err := c.Revisions(t.Context(), c.id)
	require.NoError(t, err)
	require.Len(t, history.Items, 10)
	assert.Equal(t, api.Revision{Revision: 13, Time: history.Items[0].Time, Caller: "bob", Version: "v1.32.4", RollbackOf: 4}, history.Items[0])
	assert.Equal(t, "ann", history.Items[9].Caller)

	set, _, err := c.Manifests(t.Context(), c.id, 5)
	require.NoError(t, err)
	stored, err := set.AppendList(nil)
	require.NoError(t, err)
	rendered, err := c.render(flag("kube-scheduler", "--v=5")).Objects.AppendList(nil)
	require.NoError(t, err)
	assert.JSONEq(t, string(rendered), string(stored))
}

func pemOf(text string) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte(text)}))
}

func externalEtcd(key string) func(*api.Cluster) {
	return func(spec *api.Cluster) {
		ref := api.SecretValue{SecretRef: &api.SecretRef{Name: "shared-etcd", Key: "ca.crt"}}
		spec.Etcd.External = &api.ExternalEtcd{Endpoints: []string{"https://etcd.example:2379"}, CA: ref, Certificate: ref, Key: api.SecretValue{Value: pemOf(key)}}
	}
}

func TestSecretValuesReachNoAnswer(t *testing.T) {
	c := newTenant(t)
	const old, next = "the-old-private-key", "the-next-private-key"
	answers := []any{c.plan(externalEtcd(old))}
	rendered, err := c.render(externalEtcd(old)).Objects.AppendYAML(nil)
	require.NoError(t, err)
	c.kubectl(rendered, "apply", "-f", "-") // which copies the values into an annotation
	plan := c.plan(externalEtcd(next))
	assert.Contains(t, diffOf(plan, "external-etcd-client"), "<masked, changed>")
	assert.Equal(t, []api.Restart{{Kind: "Deployment", Name: layout.APIServer, Reasons: []string{"content of Secret external-etcd-client"}}}, plan.Restarts)
	answers = append(answers, plan, c.put(externalEtcd(next)), c.status(), get[corev1.ConfigMap](c, "planewright-record"))

	spec, _, err := c.Spec(t.Context(), c.id, 0)
	require.NoError(t, err)
	set, _, err := c.Manifests(t.Context(), c.id, 0)
	require.NoError(t, err)
	text, err := json.Marshal(append(answers, spec, set))
	require.NoError(t, err)
	for _, value := range []string{old, next} {
		assert.NotContains(t, string(text), base64.StdEncoding.EncodeToString([]byte(value)), "as in the PEM text")
		assert.NotContains(t, string(text), base64.StdEncoding.EncodeToString([]byte(pemOf(value))), "as in a Secret's data")
	}
	masked, err := set.AppendYAML(nil)
	require.NoError(t, err)
	_, err = c.server.Kubectl(t, masked, "apply", "--server-side", "--force-conflicts", "--dry-run=server", "-f", "-")
	assert.ErrorContains(t, err, "base64")
}

func TestDeleteResumeAndPurge(t *testing.T) {
	c := newTenant(t)
	c.put(func(spec *api.Cluster) { spec.DeletionProtection = true })
	c.makeClaim()
	roots := c.roots()
	_, err := c.Delete(t.Context(), c.id, fleet.Call{})
	assert.Contains(t, c.fails(fleet.Refused, err), "deletionProtection")
	_, err = c.Purge(t.Context(), c.id, fleet.Call{})
	c.fails(fleet.Refused, err)

	etag := c.put().ETag
	gone := written(c.delete())
	assert.Subset(t, gone, actions{
		"StatefulSet etcd": "delete", "Namespace " + c.namespace: "keep", "ConfigMap fixed-settings": "keep",
		"PersistentVolumeClaim data-etcd-0": "keep", "Secret pki-roots": "keep",
	})
	assert.Empty(t, c.kubectl(nil, "get", "deployments,statefulsets,services", "--output=name"))
	assert.Equal(t, api.StateDeleted, c.status().State)
	assert.NotContains(t, written(c.delete()), "StatefulSet etcd")
	_, _, err = c.Manifests(t.Context(), c.id, 0)
	c.fails(fleet.NotFound, err)
	_, err = c.Kubeconfig(t.Context(), c.id, "", api.KubeconfigRequest{})
	c.fails(fleet.NotFound, err)

	assert.Contains(t, c.refused(), "?resume=true")
	for field, change := range map[string]func(*api.Cluster){"etcd.storage.size": storage("16Gi", ""), "kubernetes.version": version("v1.31.0"), "components.etcd.image": etcdImage("etcd:3.5.21")} {
		_, err = c.Apply(t.Context(), c.render(change), fleet.Call{Resume: true})
		assert.Contains(t, c.fails(fleet.Refused, err), field)
	}
	resumed := c.must(c.Apply(t.Context(), c.render(), fleet.Call{Resume: true}))
	assert.True(t, resumed.Created)
	assert.NotEqual(t, etag, resumed.ETag)
	assert.Equal(t, roots, c.roots())

	c.delete()
	_, err = c.Purge(t.Context(), c.id, fleet.Call{IfMatch: etag})
	c.fails(fleet.Stale, err)
	for range 2 {
		assert.Equal(t, api.ActionDelete, written(c.must(c.Purge(t.Context(), c.id, fleet.Call{IfMatch: resumed.ETag})))["Namespace "+c.namespace])
	}
	_, err = c.Apply(t.Context(), c.render(), fleet.Call{Resume: true})
	c.fails(fleet.Busy, err)
}

func TestDataLeftByKubectlIsNotInherited(t *testing.T) {
	c := newTenant(t)
	set, err := c.render().Objects.AppendYAML(nil)
	require.NoError(t, err)
	c.kubectl(set, "apply", "--server-side", "-f", "-")
	c.makeClaim()
	c.kubectl(nil, "delete", "deployments,statefulsets", "--all")
	assert.Contains(t, c.refused(), "?resume=true")
}

func TestADroppedConnectionDoesNotStopAnApply(t *testing.T) {
	c := newTenant(t)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	c.must(c.Apply(ctx, c.render(), fleet.Call{Progress: func(api.Progress) { hangUp() }}))
	assert.True(t, c.status().Applied)
}

func TestTheShippedRolesAreEnough(t *testing.T) {
	c := newTenant(t)
	_, err := c.server.Kubectl(t, nil, "apply", "-f", testenv.Root("deploy", "components", "manage", "roles.yaml"))
	require.NoError(t, err)
	config, _ := c.server.User(t, "system:serviceaccount:planewright:planewright-service")
	c.connect(config, fleet.Options{ServiceAccount: "planewright/planewright-service", NamespaceRole: "planewright-namespace"})
	c.makeNamespace(layout.ClusterLabel, c.id)
	change := externalEtcd("key")

	assert.Contains(t, fmt.Sprint(c.plan(change).Warnings), "cannot see its Secrets")
	assert.Contains(t, c.refused(change, func(spec *api.Cluster) { spec.Placement.PriorityClassName = "absent" }), "no priority class")
	assert.Empty(t, c.put(change).Warnings)
	assert.Len(t, c.plan(change, flag("kube-scheduler", "--v=2")).Restarts, 1)
	c.put(change, flag("kube-scheduler", "--v=2"))
	c.must(c.Rollback(t.Context(), c.id, 1, fleet.Call{}))
	assert.Len(t, c.status().Missing, 1)
	_, err = c.Kubeconfig(t.Context(), c.id, "", api.KubeconfigRequest{})
	require.NoError(t, err)
	_, err = c.List(t.Context(), 0, "")
	require.NoError(t, err)
	c.delete()
	assert.Contains(t, c.must(c.Purge(t.Context(), c.id, fleet.Call{})).Warnings[0], "external etcd")

	c.id += "x"
	c.put()
}
