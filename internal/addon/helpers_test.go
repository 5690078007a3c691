package addon_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	credential = "cloud-credential-operator"
	capa       = "cluster-api-provider-aws"
	upgrades   = "cluster-group-upgrades-operator"
	propagator = "governance-policy-propagator"

	// awsFile is "[default]\nkey = hunter2\n".
	awsFile = "W2RlZmF1bHRdCmtleSA9IGh1bnRlcjIK"
)

type files = addontest.Files

func load(t testing.TB, catalog files) *addon.Catalog {
	t.Helper()
	c, err := addon.Load(addontest.Directory(t, catalog))
	require.NoError(t, err)
	require.Empty(t, c.Problems())
	return c
}

// use names an add-on with its values, as name and value in turn.
func use(name string, values ...string) api.Addon {
	a := api.Addon{Name: name, Values: map[string]api.SecretValue{}}
	for i := 0; i < len(values); i += 2 {
		a.Values[values[i]] = api.SecretValue{Value: values[i+1]}
	}
	return a
}

func allFour() []api.Addon {
	return []api.Addon{use(credential), use(capa, "AWS_B64ENCODED_CREDENTIALS", awsFile), use(upgrades), use(propagator)}
}

func specWith(addons ...api.Addon) *api.Cluster {
	return &api.Cluster{Kubernetes: &api.Kubernetes{Version: "v1.34.3"}, Endpoint: api.Endpoint{Host: "192.0.2.1"}, Addons: addons}
}

func tryRender(t testing.TB, c *addon.Catalog, spec *api.Cluster) (*render.Cluster, error) {
	return (&render.Renderer{Catalog: c}).Render(t.Context(), "hub", spec)
}

func rendered(t testing.TB, c *addon.Catalog, spec *api.Cluster) *render.Cluster {
	t.Helper()
	cluster, err := tryRender(t, c, spec)
	require.NoError(t, err)
	return cluster
}

func guestObjects(t testing.TB, c *addon.Catalog, addons ...api.Addon) manifest.Set {
	t.Helper()
	set, err := rendered(t, c, specWith(addons...)).Guest()
	require.NoError(t, err)
	return set
}

// refused returns the faults of a spec by field.
func refused(t testing.TB, c *addon.Catalog, addons ...api.Addon) map[string]string {
	t.Helper()
	_, err := tryRender(t, c, specWith(addons...))
	return byField(t, err)
}

func byField(t testing.TB, err error) map[string]string {
	t.Helper()
	var faults api.Faults
	require.ErrorAs(t, err, &faults)
	fields := map[string]string{}
	for _, fault := range faults {
		fields[fault.Field] += fault.Detail
	}
	return fields
}

func alone(t testing.TB, c *addon.Catalog, name string, request api.AddonRequest) *addon.Standalone {
	t.Helper()
	body, err := json.Marshal(request)
	require.NoError(t, err)
	standalone, err := c.Render(name, body)
	require.NoError(t, err)
	return standalone
}

func lookup(set manifest.Set, ref string) manifest.Object {
	for _, object := range set {
		if manifest.RefOf(object).String() == ref {
			return object
		}
	}
	return nil
}

// find returns the object that a message would call ref, such as "Secret ns/name".
func find[T manifest.Object](t testing.TB, set manifest.Set, ref string) T {
	t.Helper()
	object, ok := lookup(set, ref).(T)
	require.True(t, ok, "%s is in the set", ref)
	return object
}

func podOf(t testing.TB, set manifest.Set, deployment string) *corev1.PodSpec {
	t.Helper()
	return &find[*appsv1.Deployment](t, set, "Deployment "+deployment).Spec.Template.Spec
}

func bundleOf(t testing.TB, cluster *render.Cluster, name string) guest.Bundle {
	t.Helper()
	for _, bundle := range cluster.Bundles {
		if bundle.Name == name {
			return bundle
		}
	}
	require.Fail(t, "no bundle "+name)
	return guest.Bundle{}
}

func objectsOf(t testing.TB, bundle guest.Bundle) manifest.Set {
	t.Helper()
	set, err := guest.Objects([]guest.Bundle{bundle})
	require.NoError(t, err)
	return set
}

func yamlOf(t testing.TB, set manifest.Set) string {
	t.Helper()
	text, err := set.YAML()
	require.NoError(t, err)
	return text
}

func info(t testing.TB, c *addon.Catalog, name string) api.AddonInfo {
	t.Helper()
	for _, item := range c.List().Items {
		if item.Name == name {
			return item
		}
	}
	require.Fail(t, "the catalog lacks "+name)
	return api.AddonInfo{}
}

func prerequisiteNames(prerequisites []api.Prerequisite) (names []string) {
	for _, prerequisite := range prerequisites {
		names = append(names, prerequisite.Name)
	}
	return names
}

// workload is a Deployment named app, whose container and pod take more lines of flow-style YAML.
func workload(container, pod string) string {
	return `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      ` + pod + `
      containers:
      - name: app
        image: reg.example/team/app:v1
        ` + container + "\n"
}

func configMap(name, data string) string {
	return "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata:\n  " + data + "\n"
}
