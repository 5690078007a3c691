package fleet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/layout"
)

func TestAnEditThatExcludesOurFieldsIsRepaired(t *testing.T) {
	c := newTenant(t)
	c.put()
	c.kubectl(nil, "rollout", "restart", "deployment/kube-scheduler")
	scheduler, service := get[appsv1.Deployment](c, "kube-scheduler").Spec, get[corev1.Service](c, layout.Etcd).Spec

	// A probe has one handler, and no two ports have the same name.
	c.kubectl(nil, "patch", "deployment/kube-scheduler", "--type=json", "--patch",
		`[{"op":"replace","path":"/spec/template/spec/containers/0/livenessProbe","value":{"tcpSocket":{"port":1}}}]`)
	c.kubectl(nil, "patch", "service/etcd", "--type=json", "--patch", `[{"op":"replace","path":"/spec/ports/0/port","value":1}]`)
	plan := c.plan()
	assert.Equal(t, actions{"Deployment kube-scheduler": "update", "Service etcd": "update"}, written(plan))
	assert.Equal(t, []api.Restart{{Kind: "Deployment", Name: "kube-scheduler", Reasons: []string{"container kube-scheduler: livenessProbe"}}}, plan.Restarts)
	c.put()
	assert.Equal(t, scheduler, get[appsv1.Deployment](c, "kube-scheduler").Spec)
	assert.Equal(t, service, get[corev1.Service](c, layout.Etcd).Spec)
}

func TestATakeOverCanChangeAPort(t *testing.T) {
	for _, mode := range []string{"--server-side=false", "--server-side=true"} {
		t.Run(mode, func(t *testing.T) {
			c := newTenant(t)
			set, err := c.render().Objects.AppendYAML(nil)
			require.NoError(t, err)
			c.kubectl(set, "apply", mode, "-f", "-")

			_, writes := c.tap.Calls(func() {
				_, err := c.Apply(t.Context(), c.render(podPatch(`{"spec":{"dnsPolicy":"Sometimes"}}`)), fleet.Call{})
				require.ErrorContains(t, err, "dnsPolicy")
			})
			assert.Empty(t, writes)

			c.spec.Endpoint.Port = 3
			assert.Equal(t, written(c.plan()), written(c.put()))
			c.requireWhole(c.spec)
		})
	}
}

func TestEveryKindOfEndpointAndSizeLeadsToEveryOther(t *testing.T) {
	c := newTenant(t)
	c.spec.Etcd.Replicas = 1
	for _, step := range []struct {
		kind           api.ServiceType
		port, replicas int32
	}{
		{api.ClusterIP, 1, 1}, {api.LoadBalancer, 1, 3}, {api.NodePort, 30001, 2}, {api.NodePort, 30002, 1},
		{api.LoadBalancer, 2, 3}, {api.ClusterIP, 1, 1}, {api.NodePort, 30001, 3}, {api.ClusterIP, 1, 1},
	} {
		c.spec.Endpoint.Type, c.spec.Endpoint.Port, c.spec.Replicas = step.kind, step.port, step.replicas
		c.put()
		c.requireWhole(c.spec)
	}
}
