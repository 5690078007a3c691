package fleet_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki/keystore"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// tenant is one cluster on a real API server, where the test plays the controllers and the keeper.
type tenant struct {
	*testing.T
	*fleet.Fleet
	id, namespace string
	spec          *api.Cluster
	server        *testenv.Server
	admin         *kube.Client
	tap           *testenv.Tap
	renderer      *render.Renderer
}

func newTenant(t *testing.T) *tenant {
	t.Parallel()
	c := &tenant{T: t, id: "c" + rand.String(8), server: testenv.Management(t), renderer: &render.Renderer{}}
	c.namespace = c.renderer.Namespace(c.id)
	c.spec = &api.Cluster{Kubernetes: &api.Kubernetes{Version: "v1.32.4"}, Endpoint: api.Endpoint{Host: "127.0.0.1", Port: 1, Type: api.ClusterIP}, Replicas: 1}
	var err error
	c.admin, err = kube.New(c.server.Config)
	require.NoError(t, err)
	c.connect(c.server.Config, fleet.Options{})
	return c
}

// in returns the tenant for use in a subtest.
func (c tenant) in(t *testing.T) *tenant {
	c.T = t
	return &c
}

// connect starts a new service, which knows nothing of the last.
func (c *tenant) connect(config *rest.Config, options fleet.Options) {
	c.tap = testenv.NewTap(c, config)
	client, err := kube.New(c.tap.Config)
	require.NoError(c, err)
	options.Client, options.Renderer = client, c.renderer
	c.Fleet, err = fleet.New(options)
	require.NoError(c, err)
}

// render renders the spec with changes that apply to this once.
func (c *tenant) render(changes ...func(*api.Cluster)) *render.Cluster {
	c.Helper()
	spec, err := c.spec.Clone()
	require.NoError(c, err)
	for _, change := range changes {
		change(spec)
	}
	cluster, err := c.renderer.Render(c.Context(), c.id, spec)
	require.NoError(c, err)
	return cluster
}

func (c *tenant) must(outcome *api.Outcome, err error) *api.Outcome {
	c.Helper()
	require.NoError(c, err)
	return outcome
}

func (c *tenant) put(changes ...func(*api.Cluster)) *api.Outcome {
	c.Helper()
	return c.must(c.Apply(c.Context(), c.render(changes...), fleet.Call{}))
}

func (c *tenant) plan(changes ...func(*api.Cluster)) (outcome *api.Outcome) {
	c.Helper()
	_, writes := c.tap.Calls(func() { outcome = c.must(c.Plan(c.Context(), c.render(changes...), fleet.Call{})) })
	assert.Empty(c, writes)
	return outcome
}

func (c *tenant) delete() *api.Outcome {
	c.Helper()
	return c.must(c.Delete(c.Context(), c.id, fleet.Call{}))
}

// refused requires that both plan and PUT are refused and write nothing, and returns the words.
func (c *tenant) refused(changes ...func(*api.Cluster)) (message string) {
	c.Helper()
	_, writes := c.tap.Calls(func() {
		_, err := c.Plan(c.Context(), c.render(changes...), fleet.Call{})
		c.fails(fleet.Refused, err)
		_, err = c.Apply(c.Context(), c.render(changes...), fleet.Call{})
		message = c.fails(fleet.Refused, err)
	})
	assert.Empty(c, writes)
	return message
}

func (c *tenant) fails(kind fleet.Kind, err error) string {
	c.Helper()
	sorted, ok := errors.AsType[*fleet.Error](err)
	require.True(c, ok, "got %v", err)
	require.Equal(c, kind, sorted.Kind, "got %v", err)
	return err.Error()
}

func (c *tenant) status() *api.Status {
	c.Helper()
	status, err := c.Status(c.Context(), c.id)
	require.NoError(c, err)
	return status
}

func (c *tenant) kubectl(stdin []byte, args ...string) string {
	c.Helper()
	output, err := c.server.Kubectl(c, stdin, append(args, "--namespace", c.namespace)...)
	require.NoError(c, err)
	return output
}

func get[T any, P kube.Object[T]](c *tenant, name string) *T {
	c.Helper()
	object, err := c.admin.Find[T, P](c.Context(), c.namespace, name)
	require.NoError(c, err)
	return object
}

func save[T any, P kube.Object[T]](c *tenant, object P) *T {
	c.Helper()
	stored, err := c.admin.Save[T](c.Context(), object)
	require.NoError(c, err)
	return stored
}

func (c *tenant) meta(name string, labels ...string) metav1.ObjectMeta {
	meta := manifest.Meta(c.namespace, name)
	for i := 0; i < len(labels); i += 2 {
		metav1.SetMetaDataLabel(&meta, labels[i], labels[i+1])
	}
	return meta
}

func (c *tenant) makeNamespace(labels ...string) {
	meta := c.meta(c.namespace, labels...)
	meta.Namespace = ""
	save(c, &corev1.Namespace{ObjectMeta: meta})
}

func (c *tenant) roots() map[string][]byte { return get[corev1.Secret](c, keystore.RootsName).Data }

// settle does what the controllers and the keeper do when all goes well.
func (c *tenant) settle() {
	c.Helper()
	apps := c.server.Client.AppsV1()
	deployments, err := apps.Deployments(c.namespace).List(c.Context(), metav1.ListOptions{})
	require.NoError(c, err)
	for _, d := range deployments.Items {
		n := *d.Spec.Replicas
		d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n}
		_, err = apps.Deployments(c.namespace).UpdateStatus(c.Context(), &d, metav1.UpdateOptions{})
		require.NoError(c, err)
	}
	if s := get[appsv1.StatefulSet](c, layout.Etcd); s != nil {
		n := *s.Spec.Replicas
		s.Status = appsv1.StatefulSetStatus{ObservedGeneration: s.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n}
		_, err = apps.StatefulSets(c.namespace).UpdateStatus(c.Context(), s, metav1.UpdateOptions{})
		require.NoError(c, err)
	}
	report, err := json.Marshal(layout.KeeperStatus{
		Format: layout.KeeperStatusFormat, Version: c.status().Version,
		ConfigDigest: guest.Digest([]byte(get[corev1.ConfigMap](c, layout.KeeperConfigName).Data[layout.KeeperConfigKey])),
		IndexDigest:  guest.Digest([]byte(get[corev1.ConfigMap](c, guest.IndexName).Data[guest.IndexKey])),
	})
	require.NoError(c, err)
	require.NoError(c, c.admin.Delete[corev1.ConfigMap](c.Context(), c.namespace, layout.KeeperStatusName, ""))
	save(c, &corev1.ConfigMap{ObjectMeta: c.meta(layout.KeeperStatusName, layout.ClusterLabel, c.id), Data: map[string]string{layout.KeeperStatusKey: string(report)}})
}

// runPod makes a pod of a workload's present template, with a status.
func (c *tenant) runPod(template corev1.PodTemplateSpec, node string, status corev1.PodStatus) {
	c.Helper()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.GenerateName, pod.Spec.NodeName = c.namespace, "pod-", node
	pod = save(c, pod)
	pod.Status = status
	_, err := c.server.Client.CoreV1().Pods(c.namespace).UpdateStatus(c.Context(), pod, metav1.UpdateOptions{})
	require.NoError(c, err)
}

func (c *tenant) makeClaim() {
	claim := get[appsv1.StatefulSet](c, layout.Etcd).Spec.VolumeClaimTemplates[0]
	claim.ObjectMeta = c.meta("data-etcd-0", layout.AppLabel, layout.Etcd)
	save(c, &claim)
}

// expireLease stands in for the seconds that a dead holder's Lease takes to run out.
func (c *tenant) expireLease() {
	_, err := c.admin.PatchAny(c.Context(), kube.BuiltIn("coordination.k8s.io/v1", "Lease"), c.namespace, "planewright", types.MergePatchType,
		[]byte(`{"spec":{"renewTime":"2020-01-01T00:00:00.000000Z"}}`))
	require.True(c, err == nil || kube.IsAbsent(err), err)
}

// written maps "Kind name" to the action, for all but unchanged objects.
func written(outcome *api.Outcome) map[string]api.Action {
	actions := map[string]api.Action{}
	for _, change := range outcome.Changes {
		if change.Action != api.ActionUnchanged {
			actions[change.Kind+" "+change.Name] = change.Action
		}
	}
	return actions
}

func flag(component, argument string) func(*api.Cluster) {
	return func(spec *api.Cluster) {
		spec.Components = map[string]api.Component{component: {ExtraArgs: []string{argument}}}
	}
}

func version(v string) func(*api.Cluster) {
	return func(spec *api.Cluster) { spec.Kubernetes.Version = v }
}

func pods(cidr string) func(*api.Cluster) {
	return func(spec *api.Cluster) { spec.Network.PodCIDRs = []string{cidr} }
}

func podPatch(patch string) func(*api.Cluster) {
	return func(spec *api.Cluster) {
		spec.Components = map[string]api.Component{"kube-scheduler": {PodPatch: []byte(patch)}}
	}
}
