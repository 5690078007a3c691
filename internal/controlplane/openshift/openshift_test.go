package openshift_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// clusterID would be a number to a careless YAML writer.
const clusterID = "43e2"

func example(t testing.TB, name string) []byte {
	body, err := os.ReadFile(testenv.Root("examples", name+".yaml"))
	require.NoError(t, err)
	return body
}

func exampleSpec(t *testing.T, name string) *api.Cluster {
	spec := new(api.Cluster)
	faults, err := api.Decode(example(t, name), spec)
	require.NoError(t, err)
	require.Empty(t, faults)
	return spec
}

func rendered(t *testing.T, spec *api.Cluster) *render.Cluster {
	t.Helper()
	cluster, err := new(render.Renderer).Render(t.Context(), clusterID, spec)
	require.NoError(t, err)
	return cluster
}

func text(t *testing.T, objects ...manifest.Object) string {
	out, err := manifest.Set(objects).AppendYAML(nil)
	require.NoError(t, err)
	return string(out)
}

func find[T manifest.Object](t *testing.T, cluster *render.Cluster, name string) (found T) {
	t.Helper()
	for _, object := range cluster.Objects {
		if typed, ok := object.(T); ok && object.GetName() == name {
			return typed
		}
	}
	t.Fatalf("there is no %T %s", found, name)
	return found
}

func deployment(t *testing.T, cluster *render.Cluster, name string) *appsv1.Deployment {
	return find[*appsv1.Deployment](t, cluster, name)
}

func mainContainer(t *testing.T, cluster *render.Cluster, name string) corev1.Container {
	return deployment(t, cluster, name).Spec.Template.Spec.Containers[0]
}

func config(t *testing.T, cluster *render.Cluster, component string) string {
	return find[*corev1.ConfigMap](t, cluster, component+"-config").Data["config.yaml"]
}

// TestGolden pins each component of the largest example in a file of its own.
func TestGolden(t *testing.T) {
	cluster := rendered(t, exampleSpec(t, "openshift-full"))
	files := map[string]string{}
	for _, object := range cluster.Objects {
		file := "cluster"
		for _, other := range cluster.Objects {
			kind := manifest.RefOf(other).Kind
			if (kind == "Deployment" || kind == "StatefulSet") && strings.HasPrefix(object.GetName(), other.GetName()) {
				file = other.GetName()
			}
		}
		if !strings.HasPrefix(object.GetName(), "guest-") {
			files[file+".yaml"] += text(t, object)
		}
	}
	testenv.Golden(t, filepath.Join("testdata", "full"), files)
}

func TestTheExampleIsComplete(t *testing.T) {
	assert.Empty(t, rendered(t, exampleSpec(t, "openshift")).Prerequisites)

	var names []string
	for _, prerequisite := range rendered(t, exampleSpec(t, "openshift-full")).Prerequisites {
		if !prerequisite.InGuest {
			names = append(names, prerequisite.Name)
		}
	}
	assert.ElementsMatch(t, []string{"kms-config", "audit", "key-protect", "public-api", "pull-secret", "sign-in"}, names)
}

func TestSecretValuesAreOnlyInSecrets(t *testing.T) {
	const marker = "s3cr3t"
	secret := api.SecretValue{Value: marker + marker}
	spec := exampleSpec(t, "openshift-full")
	section := spec.OpenShift
	section.KMS.APIKey, section.ImageRegistry.HTTPSecret, section.APIServer.AuditWebhook.Kubeconfig = secret, secret, secret
	section.APIServer.NamedCertificates[0].Key = secret
	section.OAuth.IdentityProviders[0].ClientSecret, section.OAuth.IdentityProviders[1].HTPasswd = secret, secret
	held := 0
	for _, object := range rendered(t, spec).Objects {
		if secret, isSecret := object.(*corev1.Secret); isSecret {
			for _, value := range secret.Data {
				if string(value) == marker+marker {
					held++
				}
			}
			continue
		}
		assert.NotRegexp(t, marker+"|czNjcjN0", text(t, object), object.GetName())
	}
	assert.Equal(t, 6, held)
}

func TestOnlyTheAPIServerRunsAhead(t *testing.T) {
	for _, object := range rendered(t, exampleSpec(t, "openshift")).Objects {
		if d, ok := object.(*appsv1.Deployment); ok {
			assert.Equal(t, d.Name != "kube-apiserver" && d.Name != "keeper", strings.Contains(text(t, d), "rolled-out-4.17"), d.Name)
		}
	}
}

func TestHibernationLeavesOnlyTheKeeper(t *testing.T) {
	spec := exampleSpec(t, "openshift-full")
	spec.Hibernated = true
	for _, object := range rendered(t, spec).Objects {
		if d, ok := object.(*appsv1.Deployment); ok {
			assert.Equal(t, d.Name == "keeper", *d.Spec.Replicas > 0, d.Name)
		}
	}
}

func TestSecretsAreEncryptedByOneProvider(t *testing.T) {
	const flag = "--encryption-provider-config="
	assert.Contains(t, mainContainer(t, rendered(t, exampleSpec(t, "openshift")), "kube-apiserver").Args, flag+"/etc/kubernetes/secret/encryption.yaml")
	withKMS := strings.Join(mainContainer(t, rendered(t, exampleSpec(t, "openshift-full")), "kube-apiserver").Args, " ")
	assert.Contains(t, withKMS, flag+"/etc/kubernetes/kms-config/config.yaml")
	assert.Equal(t, 1, strings.Count(withKMS, flag))
}

func TestAllThreeAPIServersKeepToTheClustersPrefixInASharedEtcd(t *testing.T) {
	spec := exampleSpec(t, "openshift")
	pem := api.SecretValue{SecretRef: &api.SecretRef{Name: "etcd", Key: "pem"}}
	spec.Etcd.External = &api.ExternalEtcd{Endpoints: []string{"https://etcd.example:2379"}, CA: pem, Certificate: pem, Key: pem}
	cluster := rendered(t, spec)
	assert.Contains(t, config(t, cluster, "kube-apiserver"), "/planewright/43e2/kubernetes.io")
	assert.Contains(t, config(t, cluster, "openshift-apiserver"), "storagePrefix: /planewright/43e2/openshift.io")
	oauth := mainContainer(t, cluster, "openshift-oauth-apiserver")
	assert.Contains(t, oauth.Args, "--etcd-prefix=/planewright/43e2/openshift.io")
	assert.Contains(t, oauth.Env, corev1.EnvVar{Name: "NO_PROXY", Value: "quay.io,registry.redhat.io,etcd.example,kube-apiserver-internal"})
}

func TestAnExtraArgIsNotOverriddenByTheConfigurationFile(t *testing.T) {
	assert.Contains(t, config(t, rendered(t, exampleSpec(t, "openshift")), "kube-apiserver"), "event-ttl")
	cluster := rendered(t, exampleSpec(t, "openshift-full"))
	assert.NotContains(t, config(t, cluster, "kube-apiserver"), "event-ttl")
	assert.Contains(t, mainContainer(t, cluster, "kube-apiserver").Args, "--event-ttl=1h")
}

func TestCase15MirrorsReachImagesInFlagsAndFiles(t *testing.T) {
	spec := exampleSpec(t, "openshift-full")
	spec.Images.Mirrors = []api.Mirror{{Source: "quay.io/openshift-release-dev", Mirror: "mirror.example:5000/ocp"}}
	cluster := rendered(t, spec)
	assert.NotContains(t, text(t, cluster.Objects...), "quay.io/openshift-release-dev")
	assert.Contains(t, config(t, cluster, "openshift-controller-manager"), "mirror.example:5000/ocp/ocp-v4.0-art-dev@sha256:")
}

func TestCases04And06IPv6(t *testing.T) {
	spec := exampleSpec(t, "openshift")
	spec.Endpoint.Host, spec.OpenShift.OAuth.Host = "2001:db8::1", "2001:db8::2"
	spec.Network.ServiceCIDRs, spec.Network.PodCIDRs = []string{"fd02::/112", "172.30.0.0/16"}, []string{"fd01::/48", "10.128.0.0/14"}
	cluster := rendered(t, spec)
	assert.Contains(t, config(t, cluster, "oauth-openshift"), "https://[2001:db8::1]:6443")
	assert.Contains(t, config(t, cluster, "oauth-openshift"), "https://[2001:db8::2]")
	assert.Contains(t, config(t, cluster, "kube-apiserver"), "fd02::/112,172.30.0.0/16")
	assert.Contains(t, mainContainer(t, cluster, "kube-controller-manager").Args, "--cluster-cidr=fd01::/48,10.128.0.0/14")
}

// Some files are joined from two texts, which must not repeat a member.
func TestConfigurationFilesAndScriptsParse(t *testing.T) {
	files, scripts := 0, 0
	for _, object := range rendered(t, exampleSpec(t, "openshift-full")).Objects {
		switch object := object.(type) {
		case *corev1.ConfigMap:
			if file, isConfig := object.Data["config.yaml"]; isConfig {
				files++
				assert.NoError(t, yaml.UnmarshalStrict([]byte(file), new(map[string]any)), object.Name)
			}
		case *appsv1.Deployment:
			for _, c := range slices.Concat(object.Spec.Template.Spec.InitContainers, object.Spec.Template.Spec.Containers) {
				if slices.Contains(c.Command, "/bin/bash") {
					scripts++
					output, err := exec.CommandContext(t.Context(), "bash", append([]string{"-n"}, c.Args...)...).CombinedOutput()
					assert.NoError(t, err, "%s: %s", c.Name, output)
				}
			}
		}
	}
	assert.Equal(t, 8, files)
	assert.Equal(t, 4, scripts)
}

func BenchmarkLargestSpec(b *testing.B) {
	request := render.Request{ID: "acme", Body: example(b, "openshift-full")}
	var out []byte
	b.ReportAllocs()
	for b.Loop() {
		cluster, err := new(render.Renderer).Read(b.Context(), request)
		require.NoError(b, err)
		out, err = cluster.Objects.AppendYAML(out[:0])
		require.NoError(b, err)
	}
}
