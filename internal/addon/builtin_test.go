package addon_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestBuiltInsMatchTheirGoldenFiles(t *testing.T) {
	cluster := rendered(t, nil, specWith(allFour()...))
	golden := map[string]string{}
	for _, a := range allFour() {
		bundle := bundleOf(t, cluster, addon.BundleName(a.Name))
		terms, err := manifest.Marshal(bundle.Terms)
		require.NoError(t, err)
		golden[a.Name+".yaml"] = terms + yamlOf(t, objectsOf(t, bundle))
	}
	testenv.Golden(t, "testdata/golden", golden)
}

func TestBuiltInsCanRunInAHostedGuest(t *testing.T) {
	cluster := rendered(t, nil, specWith(allFour()...))
	for _, a := range allFour() {
		set := objectsOf(t, bundleOf(t, cluster, addon.BundleName(a.Name)))
		workloads := 0
		for _, object := range set {
			assert.NotEqual(t, "cert-manager.io", kinds.Of(object).Group)
			if pod := kinds.Pod(object); pod != nil {
				workloads++
				assert.Empty(t, pod.NodeSelector)
				assert.NotNil(t, lookup(set, "Namespace "+object.GetNamespace()))
				assert.NotNil(t, lookup(set, "ServiceAccount "+object.GetNamespace()+"/"+pod.ServiceAccountName))
				for _, volume := range pod.Volumes {
					assert.NotNil(t, lookup(set, "Secret "+object.GetNamespace()+"/"+volume.Secret.SecretName))
				}
			}
		}
		assert.Equal(t, 1, workloads, a.Name)
		assert.NotContains(t, yamlOf(t, set), ":latest")
		assert.NotContains(t, yamlOf(t, set), "--v=10")
	}
}

func TestConcurrentRendersGiveTheSameBytes(t *testing.T) {
	c := load(t, files{"widget/all.yaml": workload(`args: ["--a=${A:=1}"]`, "nodeSelector: {node-role.kubernetes.io/master: ''}") + webhookFiles})
	run := func(mirror string) string {
		spec := specWith(append(allFour(), use("widget"))...)
		spec.Images.Mirrors = []api.Mirror{{Source: "quay.io", Mirror: mirror}, {Source: "reg.example", Mirror: mirror}}
		openShift := alone(t, c, "widget", api.AddonRequest{Certificates: api.OpenShiftServiceCA, Mirrors: spec.Images.Mirrors})
		return yamlOf(t, rendered(t, c, spec).Objects) + yamlOf(t, openShift.Objects)
	}
	want := run("one.example")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			assert.NotContains(t, run("two.example"), "one.example")
			assert.Equal(t, want, run("one.example"))
		})
	}
	group.Wait()
}

func TestCase15MirrorsReachEveryImageOfAnAddon(t *testing.T) {
	c := load(t, files{"widget/all.yaml": workload(`args: [--helper-image=reg.example/helper:v2, --image, reg.example/other:v2, --api=reg.example/v1]
        env: [{name: RELATED_IMAGE_X, value: "${X}"}, {name: IMAGE_PULL_POLICY, value: Always}]`,
		"initContainers: [{name: init, image: busybox}]") +
		configMap("settings", "agent: reg.example/agent:v3") +
		"---\n{apiVersion: things.example/v1, kind: Thing, metadata: {name: a}, spec: {pod: {image: 'redis:7'}}}\n"})
	spec := specWith(append(allFour(), use("widget", "X", "reg.example/x@sha256:"+strings.Repeat("a", 64)))...)
	spec.Addons[2].Values["INSTALL_AS"] = api.SecretValue{Value: "ClusterServiceVersion"}
	for _, source := range []string{"quay.io", "registry.k8s.io", "reg.example", "docker.io"} {
		spec.Images.Mirrors = append(spec.Images.Mirrors, api.Mirror{Source: source, Mirror: "mirror.example:5000/m"})
	}
	set, err := rendered(t, c, spec).Guest()
	require.NoError(t, err)

	text := yamlOf(t, set)
	assert.NotContains(t, text, "quay.io")
	assert.NotContains(t, text, "registry.k8s.io/cluster-api-aws")
	assert.Contains(t, text, "mirror.example:5000/m/openshift-kni/cluster-group-upgrades-operator-precache:4.14.0")
	assert.Contains(t, text, "mirror.example:5000/m/agent:v3")
	assert.Contains(t, text, "mirror.example:5000/m/library/redis:7")
	pod := podOf(t, set, "widget/app")
	assert.Equal(t, "mirror.example:5000/m/library/busybox", pod.InitContainers[0].Image)
	assert.Equal(t, []string{"--helper-image=mirror.example:5000/m/helper:v2", "--image", "mirror.example:5000/m/other:v2", "--api=reg.example/v1"}, pod.Containers[0].Args)
	assert.Equal(t, "mirror.example:5000/m/x@sha256:"+strings.Repeat("a", 64), pod.Containers[0].Env[0].Value)
	assert.Equal(t, "Always", pod.Containers[0].Env[1].Value)
}

func TestAllFaultsOfAllAddonsComeAtOnce(t *testing.T) {
	faults := refused(t, nil,
		use(capa, "CAPA_EKS", "true,Other=true", "CAPA_EKZ", "x", "AWS_CONTROLLER_IAM_ROLE", "role\nx: y", "K8S_CP_LABEL", "a b", "IMAGE", "No Image", "TOKEN:hunter2", ""),
		use("governance-policy-propogator"),
		use(credential, "AWS_ACCESS_KEY_ID", "hunter2"))
	assert.Equal(t, []string{
		"addons[0].values.AWS_B64ENCODED_CREDENTIALS", "addons[0].values.AWS_CONTROLLER_IAM_ROLE", "addons[0].values.CAPA_EKS", "addons[0].values.CAPA_EKZ",
		"addons[0].values.IMAGE", "addons[0].values.K8S_CP_LABEL", "addons[0].values.TOKEN:...", "addons[1].name", "addons[2].values.AWS_SECRET_ACCESS_KEY",
	}, slices.Sorted(maps.Keys(faults)))
	assert.Contains(t, faults["addons[0].values.CAPA_EKZ"], `did you mean "CAPA_EKS"`)
	assert.Contains(t, faults["addons[1].name"], `did you mean "governance-policy-propagator"`)
	for _, detail := range faults {
		assert.NotContains(t, detail, "hunter2")
	}
	assert.Equal(t, "must be in base64", refused(t, nil, use(capa, "AWS_B64ENCODED_CREDENTIALS", "key = hunter2"))["addons[0].values.AWS_B64ENCODED_CREDENTIALS"])
}

func TestValuesReachTheOperator(t *testing.T) {
	const role = "arn:aws:iam::123456789012:role/capa"
	wrapped := awsFile[:16] + "\r\n" + awsFile[16:] + "\n"
	cluster := rendered(t, nil, specWith(use(capa, "AWS_B64ENCODED_CREDENTIALS", wrapped, "EXP_MACHINE_POOL", "True", "CAPA_LOGLEVEL", "4", "AWS_CONTROLLER_IAM_ROLE", role, "CAPA_EKS", "")))
	bundle := bundleOf(t, cluster, addon.BundleName(capa))
	set := objectsOf(t, bundle)

	args := strings.Join(podOf(t, set, "capa-system/capa-controller-manager").Containers[0].Args, " ")
	assert.Contains(t, args, "=EKS=true,")
	assert.Contains(t, args, ",MachinePool=true,")
	assert.Contains(t, args, "--v=4")
	assert.Equal(t, role, lookup(set, "ServiceAccount capa-system/capa-controller-manager").GetAnnotations()["eks.amazonaws.com/role-arn"])
	assert.Equal(t, "[default]\nkey = hunter2\n", string(find[*corev1.Secret](t, set, "Secret capa-system/capa-manager-bootstrap-credentials").Data["credentials"]))
	assert.Contains(t, bundle.Requires, "machinepools.cluster.x-k8s.io")
}

func TestASecretRefBecomesAFillAndAPrerequisite(t *testing.T) {
	ref := api.SecretValue{SecretRef: &api.SecretRef{Name: "aws", Key: "file"}}
	cluster := rendered(t, nil, specWith(api.Addon{Name: capa, Values: map[string]api.SecretValue{"AWS_B64ENCODED_CREDENTIALS": ref}}))
	assert.Contains(t, bundleOf(t, cluster, addon.BundleName(capa)).Fills, guest.Fill{
		Object: manifest.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "capa-system", Name: "capa-manager-bootstrap-credentials"},
		Path:   []string{"data", "credentials"}, From: guest.Source{Secret: "aws", Key: "file"},
	})
	assert.Contains(t, cluster.Prerequisites, api.Prerequisite{Kind: "Secret", Name: "aws", Keys: []string{"file"}, Reason: "named in the values of the add-on " + capa})

	faults := refused(t, nil, api.Addon{Name: propagator, Values: map[string]api.SecretValue{"IMAGE": ref}})
	assert.Contains(t, faults["addons[0].values.IMAGE"], "cannot be a secretRef")
}

func TestOnlyValuesThatReachNoSecretStayReadable(t *testing.T) {
	masked, err := new(render.Renderer).Masked(specWith(use(capa, "AWS_B64ENCODED_CREDENTIALS", awsFile, "CAPA_EKS", "false", "GONE", "x"), use("gone", "A", "b")))
	require.NoError(t, err)
	assert.Equal(t, []api.Addon{use(capa, "AWS_B64ENCODED_CREDENTIALS", api.Mask, "CAPA_EKS", "false", "GONE", api.Mask), use("gone", "A", api.Mask)}, masked.Addons)
}

func TestPrerequisitesLeaveOutWhatAnotherAddonBrings(t *testing.T) {
	const policies = "policies.policy.open-cluster-management.io"
	assert.Contains(t, prerequisiteNames(rendered(t, nil, specWith(use(upgrades))).Prerequisites), policies)

	both := rendered(t, nil, specWith(use(upgrades), use(propagator)))
	assert.NotContains(t, prerequisiteNames(both.Prerequisites), policies)
	assert.Contains(t, prerequisiteNames(both.Prerequisites), "managedclusters.cluster.open-cluster-management.io")
	assert.Contains(t, bundleOf(t, both, addon.BundleName(upgrades)).Requires, policies)
}

func TestTheKeeperIssuesWebhookCertificatesUnlessPKIIsExternal(t *testing.T) {
	const name = "addon.open-cluster-management.propagator-webhook-server-cert"
	spec := specWith(use(propagator))
	spec.Network.DNSDomain = "hub.internal"
	cluster := rendered(t, nil, spec)
	i := slices.IndexFunc(cluster.Keeper.Needs, func(n pki.Need) bool { return n.Name == name })
	require.GreaterOrEqual(t, i, 0)
	leaf := cluster.Keeper.Needs[i].Pairs[0].Leaf
	assert.Equal(t, pki.ServiceCA, leaf.Signer)
	assert.Subset(t, leaf.Hosts, []string{"propagator-webhook-service.open-cluster-management.svc", "propagator-webhook-service.open-cluster-management.svc.hub.internal"})
	assert.NotContains(t, prerequisiteNames(cluster.Prerequisites), name)

	spec.PKI = api.ExternalPKI
	prerequisites := rendered(t, nil, spec).Prerequisites
	i = slices.Index(prerequisiteNames(prerequisites), name)
	require.GreaterOrEqual(t, i, 0)
	assert.Equal(t, []string{"ca.crt", "tls.crt", "tls.key"}, prerequisites[i].Keys)
	assert.Contains(t, prerequisites[i].Reason, "propagator-webhook-service.open-cluster-management.svc")
}

func TestOpenShiftRefusesWhatItsReleaseInstalls(t *testing.T) {
	body, err := os.ReadFile(testenv.Root("examples", "openshift.yaml"))
	require.NoError(t, err)
	c := load(t, files{"renamed/app.yaml": workload("", ""), "renamed/addon.yaml": "namespace: openshift-cloud-credential-operator"})
	read := func(addons string) error {
		_, err := (&render.Renderer{Catalog: c}).Read(t.Context(), render.Request{ID: "hub", Body: append(body, "\naddons: "+addons...)})
		return err
	}
	require.NoError(t, read("[{name: "+propagator+"}, {name: "+upgrades+"}]"))
	faults := byField(t, read("[{name: "+credential+"}, {name: renamed}]"))
	assert.Contains(t, faults["addons[0].name"], "its release already installs this operator")
	assert.Contains(t, faults["addons[1].name"], "its release already installs this operator")
}

func TestTheUpgradesOperatorComesAsACSVOnRequest(t *testing.T) {
	bundle := bundleOf(t, rendered(t, nil, specWith(use(upgrades, "INSTALL_AS", "ClusterServiceVersion"))), addon.BundleName(upgrades))
	set := objectsOf(t, bundle)
	assert.Subset(t, bundle.Requires, []string{"clusterserviceversions.operators.coreos.com", "operatorgroups.operators.coreos.com"})
	assert.Nil(t, lookup(set, "Deployment openshift-cluster-group-upgrades/cluster-group-upgrades-controller-manager-v2"))

	// Converted as OLM would, it is the plain form again.
	csv := find[*unstructured.Unstructured](t, set, "ClusterServiceVersion openshift-cluster-group-upgrades/cluster-group-upgrades-operator.v4.14.0")
	c := load(t, files{"again/csv.yaml": yamlOf(t, manifest.Set{csv}), "again/addon.yaml": "namespace: openshift-cluster-group-upgrades"})
	plain := guestObjects(t, nil, use(upgrades))
	converted := objectsOf(t, bundleOf(t, rendered(t, c, specWith(use("again"))), addon.BundleName("again")))
	require.Len(t, converted, 7)
	for _, object := range converted {
		assert.Equal(t, yamlOf(t, manifest.Set{lookup(plain, manifest.RefOf(object).String())}), yamlOf(t, manifest.Set{object}))
	}
}

func TestTheListingHasValuesImagesAndPrerequisites(t *testing.T) {
	var c *addon.Catalog
	require.Len(t, c.List().Items, 4)
	assert.Len(t, info(t, c, upgrades).Images, 4)
	aws := info(t, c, capa)
	assert.Equal(t, []string{"registry.k8s.io/cluster-api-aws/cluster-api-aws-controller:v1.5.5"}, aws.Images)
	assert.Equal(t, []string{"clusters.cluster.x-k8s.io", "machines.cluster.x-k8s.io"}, prerequisiteNames(aws.Prerequisites))
	assert.Len(t, aws.Values, 14)
	assert.True(t, aws.BuiltIn && aws.Values[1].Required && aws.Values[1].Secret && aws.Values[1].TakesSecretRef, aws.Values[1])
	assert.Contains(t, prerequisiteNames(info(t, c, credential).Prerequisites), "cluster")
}
