package guestobjects_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/openshift"
	"github.com/planewright/planewright/internal/controlplane/openshift/guestobjects"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// fullSpec has every feature that adds to the guest.
func fullSpec() *api.Cluster {
	images := map[string]string{}
	for tag := range strings.FieldsSeq(`apiserver-network-proxy cli cluster-config-api cluster-policy-controller deployer docker-builder
		hyperkube hypershift oauth-apiserver oauth-server openshift-apiserver openshift-controller-manager route-controller-manager`) {
		images[tag] = "registry.example/ocp/" + tag + ":4.17.3"
	}
	return &api.Cluster{
		Endpoint: api.Endpoint{Host: "api.acme.example", Address: "192.0.2.10"},
		Metrics:  api.Metrics{Push: true},
		OpenShift: &api.OpenShift{
			ReleaseImage:         "registry.example/ocp/release:4.17.3",
			Release:              &api.Release{Version: "4.17.3", KubernetesVersion: "1.30.5", Images: images},
			BaseDomain:           "acme.example",
			ControlPlaneOperator: api.ControlPlaneOperator{Image: "registry.example/operator:v1"},
			OAuth:                &api.OAuth{Host: "oauth.acme.example"},
			ImageRegistry:        &api.ImageRegistry{},
			ClusterMetrics:       &api.ClusterMetrics{Image: "registry.example/metrics:v1"},
		},
	}
}

func describe(t *testing.T, namespace string, spec *api.Cluster, with func(*controlplane.Plane)) *controlplane.Result {
	t.Helper()
	spec.Default()
	require.Empty(t, spec.Validate())
	plane := controlplane.New("acme", namespace, spec, "registry.example/planewright:v1")
	with(plane)
	result, err := plane.Finish()
	require.NoError(t, err)
	return result
}

// bundleTexts has each of this package's bundles as its terms followed by its objects.
func bundleTexts(t *testing.T, spec *api.Cluster) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, bundle := range describe(t, "master-acme", spec, guestobjects.Describe).Bundles {
		if !strings.HasPrefix(bundle.Name, "openshift-") {
			continue
		}
		terms, err := manifest.Marshal(bundle.Terms)
		require.NoError(t, err)
		objects, err := guest.Objects([]guest.Bundle{bundle})
		require.NoError(t, err)
		text, err := objects.AppendYAML([]byte(terms))
		require.NoError(t, err)
		texts[bundle.Name+".yaml"] = string(text)
	}
	return texts
}

func TestGolden(t *testing.T) { testenv.Golden(t, "testdata/golden", bundleTexts(t, fullSpec())) }

func TestVariants(t *testing.T) {
	for name, c := range map[string]struct {
		edit         func(*api.Cluster)
		bundle, want string
	}{
		"node port router": {func(c *api.Cluster) { c.OpenShift.Ingress.Type = api.NodePort }, "router", "type: NodePortService\n  nodePlacement"},
		"private router":   {func(c *api.Cluster) { c.OpenShift.Ingress.Type = api.ClusterIP }, "router", "type: Private\n  nodePlacement"},
		"small pod range":  {func(c *api.Cluster) { c.Network.PodCIDRs = []string{"10.244.0.0/24"} }, "configuration", "hostPrefix: 24"},
		"IPv6 ranges": {func(c *api.Cluster) {
			c.Network = api.Network{ServiceCIDRs: []string{"fd00:1::/112", "10.96.0.0/16"}, PodCIDRs: []string{"fd00:2::/48", "10.244.0.0/16"}}
		}, "configuration", "hostPrefix: 64\n  - cidr: \"10.244.0.0/16\"\n    hostPrefix: 23"},
		"IPv6 endpoint": {func(c *api.Cluster) { c.Endpoint.Host = "2001:db8::1" }, "configuration", "https://[2001:db8::1]:6443"},
		"mirror": {func(c *api.Cluster) {
			c.Images.Mirrors = []api.Mirror{{Source: "registry.example", Mirror: "near.example"}}
		}, "konnectivity", "near.example/ocp/apiserver-network-proxy"},
		"metrics server alone": {func(c *api.Cluster) { c.Metrics.Push = false }, "metrics-namespace", "name: openshift-roks-metrics"},
		"registry secret by reference": {func(c *api.Cluster) {
			c.OpenShift.ImageRegistry.HTTPSecret.SecretRef = &api.SecretRef{Name: "mine", Key: "http"}
		}, "image-registry", "secret: mine\n    key: http"},
	} {
		t.Run(name, func(t *testing.T) {
			spec := fullSpec()
			c.edit(spec)
			assert.Contains(t, bundleTexts(t, spec)["openshift-"+c.bundle+".yaml"], c.want)
		})
	}
}

// A bundle that waits for a bundle or a value that nothing makes would wait for ever, and silently.
func TestEverythingAwaitedIsMade(t *testing.T) {
	for name, edit := range map[string]func(*api.Cluster){
		"everything":      func(*api.Cluster) {},
		"no push":         func(c *api.Cluster) { c.Metrics.Push = false },
		"no server":       func(c *api.Cluster) { c.OpenShift.ClusterMetrics = nil },
		"registry secret": func(c *api.Cluster) { c.OpenShift.ImageRegistry.HTTPSecret.Value = "given" },
		"no OAuth":        func(c *api.Cluster) { c.OpenShift.OAuth = nil },
	} {
		t.Run(name, func(t *testing.T) {
			spec := fullSpec()
			edit(spec)
			result := describe(t, "master-acme", spec, openshift.Describe)
			made := map[string]bool{}
			for _, object := range result.Objects {
				made[manifest.RefOf(object).Kind+"/"+object.GetName()] = true
			}
			for _, need := range result.Keeper.Needs {
				for _, key := range need.Keys() {
					made[need.Kind()+"/"+need.Name+"/"+key] = true
				}
			}
			for _, bundle := range result.Bundles {
				for _, earlier := range bundle.After {
					assert.True(t, slices.ContainsFunc(result.Bundles, func(b guest.Bundle) bool { return b.Name == earlier && b.After == nil }), earlier)
				}
				for _, fill := range bundle.Fills {
					from := fill.From
					assert.True(t, from.Host != "" || made["Service/"+from.Service] || made["Secret/"+from.Secret] ||
						made["Secret/"+from.Secret+"/"+from.Key] || made["ConfigMap/"+from.ConfigMap+"/"+from.Key], "%s", from)
				}
			}
		})
	}
}

func TestAlertsFollowTheSupportedRange(t *testing.T) {
	const hint = "the removed-API alerts name the Kubernetes of the release after 4.17"
	assert.Equal(t, 17, api.OldestOpenShiftMinor, hint)
	assert.Equal(t, 17, api.NewestOpenShiftMinor, hint)
}

func TestCopiesShareNothing(t *testing.T) {
	objects, err := guest.Objects(describe(t, "master-acme", fullSpec(), guestobjects.Describe).Bundles)
	require.NoError(t, err)
	for _, object := range objects {
		copied := object.DeepCopyObject().(manifest.Object)
		want, err := manifest.JSON(object)
		require.NoError(t, err)
		got, err := manifest.JSON(copied)
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got))
		if annotations := copied.GetAnnotations(); annotations != nil {
			annotations["changed"] = "true"
			assert.NotContains(t, object.GetAnnotations(), "changed")
		}
	}
}
