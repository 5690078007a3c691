package fleet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki/keystore"
)

func storage(size, class string) func(*api.Cluster) {
	return func(spec *api.Cluster) {
		spec.Etcd.Storage = api.Storage{Size: resource.MustParse(size), ClassName: class}
	}
}

func etcdImage(image string) func(*api.Cluster) {
	return func(spec *api.Cluster) { spec.Components = map[string]api.Component{"etcd": {Image: image}} }
}

func TestCase12EtcdIsNeverRecreated(t *testing.T) {
	c := newTenant(t)
	c.put()
	assert.Contains(t, c.refused(storage("16Gi", "")), "etcd.storage.size: ")
	assert.Contains(t, c.refused(storage("8Gi", "other")), "etcd.storage.className: ")
	assert.Contains(t, c.refused(etcdImage("mirror.example:5000/etcd:3.5.21-0")), "written by etcd 3.6")
	assert.Contains(t, c.refused(etcdImage("mirror.example:5000/etcd@sha256:"+strings.Repeat("a", 64))), "must have a tag")
	all := c.refused(func(spec *api.Cluster) {
		spec.Etcd.Replicas, spec.Network.DNSDomain, spec.PKI = 3, "other.local", api.ExternalPKI
	})
	for _, field := range []string{"etcd.replicas: ", "network.dnsDomain: ", "pki: "} {
		assert.Contains(t, all, field)
	}
	assert.Empty(t, written(c.put(storage("8192Mi", ""))), "the same size in other units")
	c.put(etcdImage("mirror.example:5000/etcd:v3.6.9"))
}

func TestCase13VersionsAreJudgedAgainstWhatRuns(t *testing.T) {
	c := newTenant(t)
	c.put(version("v1.31.2"))
	assert.Contains(t, c.refused(version("v1.33.0")), "the next version allowed is 1.32")
	c.put(version("v1.32.4"))
	assert.Contains(t, c.refused(version("v1.33.0")), "must wait until v1.32.4 has rolled out")

	c.put(version("v1.31.2")) // no API server has started with 1.32
	c.put(version("v1.32.4"))
	c.runPod(get[appsv1.Deployment](c, layout.APIServer).Spec.Template, "node", corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
		{Name: layout.APIServer, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
	}})
	assert.Contains(t, c.refused(version("v1.31.2")), "the oldest version allowed is 1.32")
	_, err := c.Rollback(t.Context(), c.id, 1, fleet.Call{})
	c.fails(fleet.Refused, err)

	c.put(func(spec *api.Cluster) { spec.Hibernated = true })
	c.kubectl(nil, "delete", "pods", "--all", "--force")
	assert.Contains(t, c.refused(version("v1.31.2")), "has run on this cluster's data")
	c.put(version("v1.32.1"))
	c.settle()
	assert.Contains(t, c.refused(version("v1.34.0")), "the next version allowed is 1.33")
}

func TestAClusterDeletedDuringAnUpgradeCanBeResumed(t *testing.T) {
	c := newTenant(t)
	c.put(version("v1.31.2"))
	c.settle()
	// An upgrade by kubectl needs no guest for the check of its workers.
	set, err := c.render().Objects.AppendYAML(nil)
	require.NoError(t, err)
	c.kubectl(set, "apply", "--server-side", "--force-conflicts", "-f", "-")
	c.put()
	c.runPod(get[appsv1.Deployment](c, layout.APIServer).Spec.Template, "node", corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
		{Name: layout.APIServer, RestartCount: 1},
	}})
	c.delete()

	_, err = c.Apply(t.Context(), c.render(version("v1.31.2")), fleet.Call{Resume: true})
	assert.Contains(t, c.fails(fleet.Refused, err), "the oldest version allowed is 1.32")
	c.must(c.Apply(t.Context(), c.render(), fleet.Call{Resume: true}))
}

func TestAVersionThatKubectlSkippedToCanBeKept(t *testing.T) {
	c := newTenant(t)
	c.put(version("v1.31.2"))
	c.settle()
	set, err := c.render(version("v1.33.0")).Objects.AppendYAML(nil)
	require.NoError(t, err)
	c.kubectl(set, "apply", "--server-side", "--force-conflicts", "-f", "-")
	assert.Contains(t, c.refused(version("v1.33.0")), "skips a minor version")

	c.runPod(get[appsv1.Deployment](c, layout.APIServer).Spec.Template, "node", corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
		{Name: layout.APIServer, RestartCount: 1},
	}})
	assert.Contains(t, c.refused(version("v1.32.4")), "the oldest version allowed is 1.33")
	c.refused(version("v1.34.0"))
	c.put(version("v1.33.1"))
}

func TestAResumeCannotLeaveOutPodRanges(t *testing.T) {
	c := newTenant(t)
	c.put()
	c.settle()
	c.delete()
	_, err := c.Apply(t.Context(), c.render(pods("10.244.0.0/17")), fleet.Call{Resume: true})
	assert.Contains(t, c.fails(fleet.Refused, err), "network.podCIDRs: the workers cannot be checked")
	c.must(c.Apply(t.Context(), c.render(pods("10.240.0.0/12")), fleet.Call{Resume: true}))
}

func TestMissingClassesAreRefusedBeforeTheNamespaceIsMade(t *testing.T) {
	c := newTenant(t)
	both := func(spec *api.Cluster) { spec.Etcd.Storage.ClassName, spec.Placement.PriorityClassName = c.id, c.id }
	message := c.refused(both)
	assert.Contains(t, message, "etcd.storage.className: the management cluster has no storage class")
	assert.Contains(t, message, "placement.priorityClassName: the management cluster has no priority class")
	c.kubectl(nil, "create", "priorityclass", c.id, "--value=1")
	c.kubectl([]byte(`{"apiVersion":"storage.k8s.io/v1","kind":"StorageClass","metadata":{"name":"`+c.id+`"},"provisioner":"example.com/x"}`), "create", "-f", "-")
	c.put(both)
}

func TestNewerFormatsAreRefused(t *testing.T) {
	c := newTenant(t)
	c.put()
	c.settle()
	for _, stored := range [][2]string{
		{"planewright-record", "record.json"}, {"planewright-record", "inventory.json"},
		{layout.KeeperConfigName, layout.KeeperConfigKey}, {layout.KeeperStatusName, layout.KeeperStatusKey},
	} {
		configMap := get[corev1.ConfigMap](c, stored[0])
		original := configMap.Data[stored[1]]
		configMap.Data[stored[1]] = `{"format":2}`
		configMap = save(c, configMap)
		assert.Contains(t, c.refused(flag("kube-scheduler", "--v=2")), "has format 2")
		configMap.Data[stored[1]] = original
		save(c, configMap)
	}
}

func TestLostRootsAreNotReplaced(t *testing.T) {
	c := newTenant(t)
	c.put()
	c.kubectl(nil, "delete", "secret", keystore.RootsName)
	assert.Contains(t, c.refused(flag("kube-scheduler", "--v=2")), "restore")
}

func TestAnUpdateThatTheServerRefusesWritesNothing(t *testing.T) {
	c := newTenant(t)
	c.put()
	_, writes := c.tap.Calls(func() {
		_, err := c.Apply(t.Context(), c.render(podPatch(`{"spec":{"dnsPolicy":"Sometimes"}}`)), fleet.Call{})
		var faults api.Faults
		require.ErrorAs(t, err, &faults)
		assert.Equal(t, "Deployment "+c.namespace+"/kube-scheduler", faults[0].Field)
	})
	assert.Empty(t, writes)
}

func TestPolicy(t *testing.T) {
	c := newTenant(t)
	faulted := func(change func(*api.Cluster)) (fields []string) {
		calls, _ := c.tap.Calls(func() {
			_, err := c.Apply(t.Context(), c.render(change), fleet.Call{})
			var faults api.Faults
			require.ErrorAs(t, err, &faults)
			for _, fault := range faults {
				fields = append(fields, fault.Field)
			}
		})
		assert.NotContains(t, strings.Join(calls, " "), "POST")
		return fields
	}
	critical := func(spec *api.Cluster) { spec.Placement.PriorityClassName = "system-cluster-critical" }
	assert.Equal(t, []string{"placement.priorityClassName"}, faulted(critical))
	assert.Equal(t, []string{"components.kube-scheduler"}, faulted(podPatch(`{"spec":{"priorityClassName":"system-node-critical"}}`)))

	c.connect(c.server.Config, fleet.Options{Policy: fleet.Policy{Registries: []string{"registry.k8s.io"}, PriorityClasses: []string{"system-cluster-critical"}}})
	for field, change := range map[string]func(*api.Cluster){
		"placement.priorityClassName":        func(spec *api.Cluster) { spec.Placement.PriorityClassName = "other" },
		"components.etcd.image":              etcdImage("registry.k8s.io.example/etcd:3.6.5"),
		"images.planewright":                 func(spec *api.Cluster) { spec.Images.Planewright = "other.example/planewright" },
		"components.kube-scheduler.podPatch": podPatch(`{"spec":{"containers":[{"name":"kube-scheduler","image":"busybox"}]}}`),
		"images.mirrors": func(spec *api.Cluster) {
			spec.Images.Mirrors = []api.Mirror{{Source: "registry.k8s.io/kube-proxy", Mirror: "other.example/kube-proxy"}}
		},
	} {
		assert.Equal(t, []string{field}, faulted(change))
	}
	c.put(critical)

	_, err := fleet.New(fleet.Options{Policy: fleet.Policy{Registries: []string{"https://registry.k8s.io"}}})
	assert.ErrorContains(t, err, "must be a host")
}
