package apply_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// bench is an engine, a namespace and the inventory that was last saved.
type bench struct {
	*testing.T
	engine    apply.Engine
	tap       *testenv.Tap
	namespace string
	inventory apply.Inventory
	hold      []manifest.Ref
}

func newBench(t *testing.T) *bench {
	server := testenv.Management(t)
	tap := testenv.NewTap(t, server.Config)
	client, err := kube.New(tap.Config)
	require.NoError(t, err)
	return &bench{T: t, engine: apply.Engine{Client: client, Manager: "test"}, tap: tap, namespace: server.Namespace(t)}
}

func (b *bench) request(objects ...manifest.Object) apply.Request {
	set, err := manifest.NewSet(objects...)
	require.NoError(b, err)
	return apply.Request{Objects: set, Hold: b.hold, Inventory: b.inventory, Save: func(_ context.Context, inventory apply.Inventory) error {
		b.inventory = inventory
		return nil
	}}
}

func (b *bench) try(objects ...manifest.Object) *apply.Plan {
	plan, err := b.engine.Sync(b.Context(), b.request(objects...))
	require.NoError(b, err)
	return plan
}

// sync must succeed, and returns each object's action by name.
func (b *bench) sync(objects ...manifest.Object) map[string]api.Action {
	plan := b.try(objects...)
	require.NoError(b, plan.Err())
	actions := map[string]api.Action{}
	for _, change := range plan.Changes {
		actions[change.Ref.Name] = change.Action
	}
	return actions
}

func (b *bench) kubectl(stdin string, args ...string) string {
	output, err := testenv.Management(b).Kubectl(b, []byte(stdin), append(args, "--namespace", b.namespace)...)
	require.NoError(b, err)
	return strings.TrimSpace(output)
}

func (b *bench) configMap(name, value string, annotations ...string) *corev1.ConfigMap {
	object := &corev1.ConfigMap{ObjectMeta: manifest.Meta(b.namespace, name), Data: map[string]string{"key": value}}
	for _, annotation := range annotations {
		object.Annotations = map[string]string{annotation: "true"}
	}
	return object
}

func (b *bench) data(name string) string {
	return b.kubectl("", "get", "configmap", name, "--output=jsonpath={.data}")
}

func (b *bench) parse(text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	require.NoError(b, yaml.Unmarshal([]byte(strings.ReplaceAll(text, "NS", b.namespace)), object))
	return object
}

type actions = map[string]api.Action

func TestOnlyChangesAndDriftAreWritten(t *testing.T) {
	b := newBench(t)
	set := func(value string) []manifest.Object {
		return []manifest.Object{
			b.configMap("changed", value), b.configMap("same", "1"), b.configMap("edited", "1"), b.configMap("emptied", "1"), b.configMap("deleted", "1"),
			b.configMap("lenient", "1", manifest.AllowDrift), b.configMap("once", value, manifest.CreateOnly),
		}
	}
	b.sync(set("1")...)
	calls, writes := b.tap.Calls(func() { b.sync(set("1")...) })
	assert.Empty(t, writes)
	assert.Len(t, calls, 1)

	b.kubectl("", "patch", "configmap", "edited", "lenient", "--patch", `{"data":{"key":"mine"}}`)
	b.kubectl("", "patch", "configmap", "emptied", "--patch", `{"data":null}`)
	b.kubectl("", "delete", "configmap", "deleted")
	assert.Equal(t, actions{
		"changed": "update", "same": "unchanged", "edited": "update", "emptied": "update", "deleted": "create", "lenient": "unchanged", "once": "unchanged",
	}, b.sync(set("2")...))
	assert.Equal(t, "2 1 1 1 mine 1", b.kubectl("", "get", "configmap", "changed", "edited", "emptied", "deleted", "lenient", "once", "--output=jsonpath={.items[*].data.key}"))
}

func TestCase20OnlyRecordedObjectsArePruned(t *testing.T) {
	b := newBench(t)
	b.kubectl("", "create", "configmap", "theirs")
	b.sync(b.configMap("ours", "1"), b.configMap("replaced", "1"), b.configMap("held", "1"), b.configMap("theirs", "1", manifest.CreateOnly))
	b.kubectl("", "delete", "configmap", "replaced")
	b.kubectl("", "create", "configmap", "replaced")
	b.hold = []manifest.Ref{manifest.RefOf(b.configMap("held", "1"))}

	assert.Equal(t, actions{"ours": "delete"}, b.sync())
	assert.Equal(t, "held replaced theirs", b.kubectl("", "get", "configmaps", "--output=jsonpath={.items[*].metadata.name}"))
	b.hold = nil
	assert.Equal(t, actions{"held": "delete"}, b.sync())
	assert.Empty(t, b.inventory.Entries)
}

const widgets = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.NS.example}
spec:
  group: NS.example
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`

func TestCase21WhatHoldsDataIsKeptAndReported(t *testing.T) {
	b := newBench(t)
	b.sync(
		b.parse(`{apiVersion: NS.example/v1, kind: Widget, metadata: {name: ours, namespace: NS-more}}`),
		b.parse(widgets),
		b.parse(`{apiVersion: v1, kind: Namespace, metadata: {name: NS-more}}`),
		b.parse(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: volume, namespace: NS}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`),
		b.configMap("marked", "1", manifest.Keep))
	b.kubectl(`{"apiVersion":"`+b.namespace+`.example/v1","kind":"Widget","metadata":{"name":"theirs"}}`, "create", "-f", "-")

	kept := actions{"widgets." + b.namespace + ".example": "keep", b.namespace + "-more": "keep", "volume": "keep", "marked": "keep"}
	first := b.sync()
	assert.Equal(t, api.ActionDelete, first["ours"])
	assert.Equal(t, kept, b.sync())
	assert.Len(t, b.try().Kept(), 4)
	assert.Contains(t, b.kubectl("", "get", "widgets."+b.namespace+".example", "--output=name"), "theirs")
}

func TestCase22ARunThatDiesLeavesNothingUnrecorded(t *testing.T) {
	b := newBench(t)
	b.sync(b.configMap("old", "1"))
	plan, err := b.engine.Plan(t.Context(), b.request(b.configMap("old", "2"), b.configMap("new", "2"), b.configMap("never", "2")))
	require.NoError(t, err)
	b.inventory = plan.Inventory()
	b.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/never") {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			server.ServeHTTP(w, r)
		}
	})
	plan.Execute(t.Context(), nil)
	b.tap.Intercept(nil)
	b.kubectl("", "create", "configmap", "never")

	assert.Equal(t, actions{"old": "update", "new": "delete"}, b.sync(b.configMap("old", "1")))
	assert.JSONEq(t, `{"key":"1"}`, b.data("old"))
	assert.Empty(t, b.data("never"))
}

func TestAFailureStopsPruningAndWithStopOnErrorLaterStages(t *testing.T) {
	for _, stop := range []bool{false, true} {
		b := newBench(t)
		b.engine.StopOnError = stop
		b.sync(b.configMap("old", "1"))
		plan := b.try(b.configMap("Bad Name", "1"), b.configMap("good", "1"),
			b.parse(`{apiVersion: v1, kind: LimitRange, metadata: {name: later, namespace: NS}}`),
			b.parse(`{apiVersion: none.example/v1, kind: Gadget, metadata: {name: unknown}}`))
		require.ErrorContains(t, plan.Err(), "apply ConfigMap "+b.namespace+"/Bad Name")
		want := "good old later"
		if stop {
			want = "good old"
		} else {
			require.ErrorIs(t, plan.Err(), kube.ErrNotServed)
		}
		assert.Equal(t, want, b.kubectl("", "get", "configmaps,limitranges", "--output=jsonpath={.items[*].metadata.name}"))
	}
}

func TestFieldsThatKubectlAppliedAreTakenOver(t *testing.T) {
	for _, flag := range []string{"--server-side=false", "--server-side=true"} {
		b := newBench(t)
		b.kubectl(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"key":"1","stale":"1"}}`, "apply", flag, "-f", "-")
		b.kubectl("", "label", "configmap", "a", "team=blue")

		plan, err := b.engine.Plan(t.Context(), b.request(b.configMap("a", "1")))
		require.NoError(t, err)
		plan.Preview(t.Context())
		require.NoError(t, plan.Err())
		assert.Equal(t, map[string]any{"key": "1"}, plan.Changes[0].After["data"])

		b.sync(b.configMap("a", "1"))
		assert.JSONEq(t, `{"key":"1"}`, b.data("a"), flag)
		assert.Equal(t, "blue", b.kubectl("", "get", "configmap", "a", "--output=jsonpath={.metadata.labels.team}{.metadata.annotations}"), flag)
	}
}

func TestSettingsOnASharedObjectSurviveAdoption(t *testing.T) {
	b := newBench(t)
	b.kubectl(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"theirs":"1"}}`, "apply", "-f", "-")
	b.sync(b.configMap("a", "1", manifest.AllowDrift))
	assert.JSONEq(t, `{"key":"1","theirs":"1"}`, b.data("a"))
}

func TestAnAddedFieldIsDriftOnlyIfExclusive(t *testing.T) {
	b := newBench(t)
	b.sync(b.configMap("a", "1"))
	b.kubectl("", "patch", "configmap", "a", "--patch", `{"data":{"more":"1"}}`)
	assert.Equal(t, actions{"a": "unchanged"}, b.sync(b.configMap("a", "1")))
	b.engine.Exclusive = true
	assert.Equal(t, actions{"a": "update"}, b.sync(b.configMap("a", "1")))
	assert.JSONEq(t, `{"key":"1"}`, b.data("a"))
}

func TestAnObjectUnderAnotherNameIsNotPruned(t *testing.T) {
	b := newBench(t)
	b.sync(b.parse(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS, namespace: NS}}`))
	b.sync(b.parse(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS}}`))
	assert.NotEmpty(t, b.kubectl("", "get", "clusterrole", b.namespace))
}

func TestAnObjectOnItsWayOutIsReported(t *testing.T) {
	b := newBench(t)
	object := b.configMap("a", "1")
	object.Finalizers = []string{"example.com/hold"}
	b.sync(object)
	b.kubectl("", "delete", "configmap", "a", "--wait=false")
	assert.ErrorIs(t, b.try(object).Err(), apply.ErrTerminating)
}

func TestANewerInventoryIsRefused(t *testing.T) {
	b := newBench(t)
	b.inventory.Format = apply.InventoryFormat + 1
	_, err := b.engine.Sync(t.Context(), b.request())
	assert.ErrorContains(t, err, "newer Planewright")
}
