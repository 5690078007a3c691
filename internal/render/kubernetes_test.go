package render_test

import (
	"encoding/pem"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/render"
)

func need(t *testing.T, cluster *render.Cluster, name string) pki.Need {
	t.Helper()
	for _, need := range cluster.Keeper.Needs {
		if need.Name == name {
			return need
		}
	}
	require.Fail(t, "the keeper makes no "+name)
	return pki.Need{}
}

func TestCase1IDsAndLabelsStayStrings(t *testing.T) {
	for _, word := range []string{"43e2", "0123", "true", "no", "null"} {
		cluster := read(t, word, spec(fmt.Sprintf("placement: {dedicated: true, nodeSelector: {pool: %q}}", word)))
		requireSameInBothEncodings(t, cluster.Objects)
		assert.Equal(t, word, pods(cluster.Objects)["etcd"].Spec.NodeSelector["pool"])

		var embedded map[string]any
		config := find[*corev1.ConfigMap](t, cluster.Objects, layout.KeeperConfigName).Data[layout.KeeperConfigKey]
		require.NoError(t, yaml.Unmarshal([]byte(config), &embedded))
		assert.Equal(t, word, embedded["id"])
	}
}

func TestCase4AnIPv6EndpointIsBracketedOnce(t *testing.T) {
	for _, host := range []string{"2001:db8::1", "[2001:DB8:0::1]"} {
		cluster := rendered(t, fmt.Sprintf("endpoint: {host: %q}", host))
		assert.Equal(t, "https://[2001:db8::1]:6443", need(t, cluster, layout.AdminKubeconfig).Kubeconfigs[0].Server)
		assert.Contains(t, need(t, cluster, "kube-apiserver-serving").Pairs[0].Hosts, "2001:db8::1")
		assert.Contains(t, text(t, guestSet(t, cluster)), `controlPlaneEndpoint: "[2001:db8::1]:6443"`)
		assert.NotContains(t, text(t, cluster.Objects), "[[")
	}
}

func TestCase5AddressesDeriveFromTheRange(t *testing.T) {
	cluster := rendered(t, "network: {serviceCIDRs: [10.95.0.0/16]}")
	guest := guestSet(t, cluster)
	assert.Equal(t, "10.95.0.10", find[*corev1.Service](t, guest, "kube-dns").Spec.ClusterIP)
	assert.Contains(t, find[*corev1.ConfigMap](t, guest, "kubelet-config").Data["kubelet"], "10.95.0.10")
	assert.Contains(t, need(t, cluster, "kube-apiserver-serving").Pairs[0].Hosts, "10.95.0.1")
	assert.NotContains(t, text(t, cluster.Objects), "10.96.")
}

func TestCase6DualStackKeepsItsOrder(t *testing.T) {
	cluster := rendered(t, `network: {serviceCIDRs: ["fd00:1::/112", 10.95.0.0/16], podCIDRs: ["fd00:2::/64", 10.128.0.0/14]}`)
	guest := guestSet(t, cluster)
	assert.Equal(t, "fd00:1::/112,10.95.0.0/16", find[*corev1.ConfigMap](t, cluster.Objects, layout.FixedSettingsName).Data["SERVICE_CIDRS"])
	assert.Contains(t, mainContainer(cluster, "kube-apiserver").Args, "--service-cluster-ip-range=$(SERVICE_CIDRS)")
	assert.Subset(t, mainContainer(cluster, "kube-controller-manager").Args, []string{
		"--service-cluster-ip-range=$(SERVICE_CIDRS)", "--cluster-cidr=fd00:2::/64,10.128.0.0/14", "--node-cidr-mask-size-ipv6=72",
	})
	assert.Contains(t, pods(guest)["kube-proxy"].Spec.Containers[0].Args, "--cluster-cidr=fd00:2::/64,10.128.0.0/14")
	assert.Equal(t, "fd00:1::a", find[*corev1.Service](t, guest, "kube-dns").Spec.ClusterIP)
}

func TestCase10EqualInputGivesEqualBytes(t *testing.T) {
	bodies := examples(t)
	bodies["maps"] = spec(`
placement: {nodeSelector: {a: a, b: b, c: c, d: d, e: e, f: f, g: g, h: h, i: i}}
endpoint: {host: a.example, annotations: {a: a, b: b, c: c, d: d}}
components: {etcd: {extraArgs: [--b=1, --a=2, --b=3]}, keeper: {resources: {limits: {cpu: 1, memory: 1Gi}}}}`)
	first := map[string]string{}
	for name, body := range bodies {
		first[name] = text(t, read(t, "acme", body).Objects)
	}
	// Mixed and concurrent, so that one render changing what another shares would show.
	var renders sync.WaitGroup
	for range 10 {
		for name, body := range bodies {
			renders.Go(func() {
				cluster, err := new(render.Renderer).Read(t.Context(), render.Request{ID: "acme", Body: body})
				if assert.NoError(t, err) {
					again, err := cluster.Objects.YAML()
					assert.NoError(t, err)
					assert.Equal(t, first[name], again)
				}
			})
		}
	}
	renders.Wait()
}

// restarts lists the workloads whose pods differ.
func restarts(before, after *render.Cluster) []string {
	names := []string{}
	for name, pod := range pods(before.Objects) {
		if !reflect.DeepEqual(pod, pods(after.Objects)[name]) {
			names = append(names, name)
		}
	}
	return names
}

func TestCase11ANewPlanewrightRestartsOnlyTheKeeper(t *testing.T) {
	newer, err := (&render.Renderer{Image: "reg.example/planewright:v2"}).Read(t.Context(), render.Request{ID: "acme", Body: spec("")})
	require.NoError(t, err)
	older := rendered(t, "")
	assert.Equal(t, []string{"keeper"}, restarts(older, newer))
	assert.Equal(t, text(t, older.Objects), strings.Replace(text(t, newer.Objects), "reg.example/planewright:v2", render.DefaultImage, 1))
}

func TestAChangeRestartsJustWhatItConcerns(t *testing.T) {
	oidc := func(client string) string {
		return "kubernetes: {version: v1.34.3, oidc: {issuerURL: 'https://a.example', clientID: " + client + "}}\n"
	}
	external := func(key string) string {
		return fmt.Sprintf("etcd: {external: {endpoints: ['https://e:2379'], ca: %[1]q, certificate: %[1]q, key: %q}}", inPEM("a"), inPEM(key))
	}
	for _, c := range []struct {
		before, after string
		want          []string
	}{
		{"", "components: {kube-scheduler: {extraArgs: [--v=4]}}", []string{"kube-scheduler"}},
		{oidc("a"), oidc("b"), []string{"kube-apiserver"}},
		{external("a"), external("b"), []string{"kube-apiserver"}},
		{"", "restartDate: 2027-01-04", []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "keeper"}},
		{"", "components: {kube-scheduler: {replicas: 1}}", nil},
		{"", "endpoint: {host: other.example, port: 443}", nil},
		{"", "hibernated: true", nil},
		// The ConfigMap of fixed settings rejects these, and the pods must not act on them either.
		{"", "network: {serviceCIDRs: [10.0.0.0/16], dnsDomain: other.local}\npki: External", nil},
	} {
		assert.ElementsMatch(t, c.want, restarts(rendered(t, c.before), rendered(t, c.after)), c.after)
	}
}

func TestCase15MirrorsReachEveryImage(t *testing.T) {
	cluster := rendered(t, `
images: {planewright: registry.k8s.io/pw:1, pullSecrets: [pull], mirrors: [{source: registry.k8s.io, mirror: "m.example:5000/k8s"}]}
components:
  etcd:
    podPatch:
      spec:
        initContainers:
        - name: restore
          image: registry.k8s.io/restore:1
          env: [{name: TOOL_IMAGE, value: registry.k8s.io/tool:1}]
        volumes: [{name: snapshot, image: {reference: registry.k8s.io/data:1}}]`)
	assert.NotContains(t, text(t, cluster.Objects), "registry.k8s.io")
	restore := pods(cluster.Objects)["etcd"].Spec.InitContainers[0]
	assert.Equal(t, "m.example:5000/k8s/restore:1", restore.Image)
	assert.Equal(t, "m.example:5000/k8s/tool:1", restore.Env[0].Value)
	for name, pod := range pods(cluster.Objects) {
		assert.Equal(t, []corev1.LocalObjectReference{{Name: "pull"}}, pod.Spec.ImagePullSecrets, name)
	}
	assert.NotContains(t, text(t, guestSet(t, cluster)), "imagePullSecrets")
}

func TestCase16NothingBlocksARollOutOrADrain(t *testing.T) {
	for name, body := range examples(t) {
		set := read(t, "acme", body).Objects
		for workload, pod := range pods(set) {
			assert.NotContains(t, text(t, manifest.Set{&corev1.Pod{Spec: pod.Spec}}), "requiredDuringScheduling", name, workload)
			for _, spread := range pod.Spec.TopologySpreadConstraints {
				assert.Equal(t, corev1.ScheduleAnyway, spread.WhenUnsatisfiable)
			}
		}
		for _, object := range set {
			if budget, ok := object.(*policyv1.PodDisruptionBudget); ok {
				assert.Equal(t, 1, budget.Spec.MaxUnavailable.IntValue())
			}
		}
	}
	assert.Len(t, pods(rendered(t, "").Objects)["etcd"].Spec.TopologySpreadConstraints, 2)
}

func TestCase26RunAsNonRootAloneStaysNonRoot(t *testing.T) {
	pod := pods(rendered(t, "components: {kube-apiserver: {securityContext: {runAsNonRoot: true, capabilities: {add: []}}}}").Objects)["kube-apiserver"].Spec
	security := pod.Containers[0].SecurityContext
	assert.True(t, *security.RunAsNonRoot)
	assert.Nil(t, security.RunAsUser)
	assert.EqualValues(t, 65532, *pod.SecurityContext.RunAsUser)
	assert.Equal(t, &corev1.Capabilities{Add: []corev1.Capability{"NET_BIND_SERVICE"}, Drop: []corev1.Capability{"ALL"}}, security.Capabilities)
}

func TestOverrides(t *testing.T) {
	cluster := rendered(t, `
components:
  kube-apiserver:
    extraArgs: [--profiling=true, --enable-admission-plugins=AlwaysPullImages, --note=$(STORE_SERVERS)]
    resources: {limits: {memory: 256Mi}}
    probes: {liveness: {path: /healthz, periodSeconds: 30}}
    podPatch: {spec: {containers: [{name: kube-apiserver, env: [{name: GOGC, value: 50}]}]}}
  coredns: {replicas: 5}
  kube-proxy: {extraArgs: [--proxy-mode=nftables]}`)
	c := mainContainer(cluster, "kube-apiserver")
	assert.NotContains(t, c.Args, "--profiling=false")
	assert.Subset(t, c.Args, []string{
		"--profiling=true", "--enable-admission-plugins=NodeRestriction", "--enable-admission-plugins=AlwaysPullImages", "--note=$$(STORE_SERVERS)",
	})
	assert.Equal(t, "256Mi", c.Resources.Requests.Memory().String(), "a default request gives way to the limit")
	assert.Equal(t, "100m", c.Resources.Requests.Cpu().String())
	assert.Equal(t, "/healthz", c.LivenessProbe.HTTPGet.Path)
	assert.Equal(t, []int32{30, 8}, []int32{c.LivenessProbe.PeriodSeconds, c.LivenessProbe.FailureThreshold})
	assert.EqualValues(t, 5, *find[*appsv1.Deployment](t, guestSet(t, cluster), "coredns").Spec.Replicas)
	assert.Contains(t, c.Env, corev1.EnvVar{Name: "GOGC", Value: "50"})
	assert.Contains(t, pods(guestSet(t, cluster))["kube-proxy"].Spec.Containers[0].Args, "--proxy-mode=nftables")
}

func TestEachPodMountsOnlyItsOwnKeys(t *testing.T) {
	cluster := rendered(t, "")
	mounted := map[string][]string{}
	for name, pod := range pods(cluster.Objects) {
		for _, reference := range controlplane.References(&pod.Spec) {
			if reference.Kind == "Secret" {
				mounted[name] = append(mounted[name], reference.Name)
			}
		}
	}
	assert.Equal(t, map[string][]string{
		"etcd":                    {"etcd-keys"},
		"kube-apiserver":          {"kube-apiserver-keys", "kube-apiserver-serving", "etcd-client"},
		"kube-controller-manager": {"kube-controller-manager-keys"},
		"kube-scheduler":          {"kube-scheduler-keys"},
	}, mounted)
	assert.NotContains(t, text(t, cluster.Objects), "kind: Secret")
}

func TestOnlyTheAPIServerIsOpenToOtherNamespaces(t *testing.T) {
	set := rendered(t, "").Objects
	closed := find[*networkingv1.NetworkPolicy](t, set, "same-namespace").Spec
	assert.Empty(t, closed.PodSelector.MatchLabels)
	assert.Nil(t, closed.Ingress[0].From[0].NamespaceSelector)
	assert.Len(t, find[*networkingv1.NetworkPolicy](t, set, "kube-apiserver").Spec.Ingress[0].Ports, 2)
	assert.Equal(t, 2, strings.Count(text(t, set), "kind: NetworkPolicy"))
}

func inPEM(content string) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "TEST", Bytes: []byte(content)}))
}

func TestAnOwnTokenIssuerSignsAndTheDefaultStaysValid(t *testing.T) {
	args := strings.Join(mainContainer(rendered(t, "kubernetes: {version: v1.34.3, tokenIssuer: 'https://id.example/a'}"), "kube-apiserver").Args, " ")
	assert.Contains(t, args, "--service-account-issuer=https://id.example/a --service-account-issuer=https://kubernetes.default.svc.$(DNS_DOMAIN) "+
		"--service-account-jwks-uri=https://id.example/a/openid/v1/jwks")
}

func TestExternalEtcd(t *testing.T) {
	cluster := rendered(t, fmt.Sprintf(
		"etcd: {external: {endpoints: ['https://e:2379'], ca: {secretRef: {name: mine, key: ca}}, certificate: %q, key: %q}}", inPEM("c"), inPEM("hunter2")))
	assert.NotContains(t, pods(cluster.Objects), "etcd")
	assert.Equal(t, "/planewright/acme", cluster.Keeper.Fixed[layout.FixedEtcdPrefix])
	assert.Equal(t, []api.Prerequisite{{Kind: "Secret", Name: "mine", Keys: []string{"ca"}, Reason: "used by kube-apiserver"}}, cluster.Prerequisites)
	assert.Equal(t, inPEM("hunter2"), string(find[*corev1.Secret](t, cluster.Objects, "external-etcd-client").Data["tls.key"]))
	assert.NotContains(t, text(t, cluster.Objects), "BEGIN")
	assert.Equal(t, []string{"etcd.external"}, cluster.Keeper.Fixed.Changed(rendered(t, "").Keeper.Fixed))
}

func TestHibernationLeavesOnlyTheKeeper(t *testing.T) {
	set := rendered(t, "hibernated: true").Objects
	assert.Zero(t, *find[*appsv1.StatefulSet](t, set, "etcd").Spec.Replicas)
	for name, want := range map[string]int32{"kube-apiserver": 0, "kube-controller-manager": 0, "kube-scheduler": 0, "keeper": 1} {
		assert.Equal(t, want, *find[*appsv1.Deployment](t, set, name).Spec.Replicas, name)
	}
	assert.Equal(t, corev1.ServiceTypeLoadBalancer, find[*corev1.Service](t, set, "kube-apiserver").Spec.Type)
}

func TestWorkerAddonsCanBeSwitchedOff(t *testing.T) {
	cluster := rendered(t, "kubernetes: {version: v1.34.3, konnectivity: {enabled: false}, kubeProxy: {enabled: false}, coreDNS: {enabled: false}}")
	assert.Empty(t, pods(guestSet(t, cluster)))
	assert.NotContains(t, text(t, cluster.Objects), "konnectivity")
	assert.Contains(t, pods(guestSet(t, rendered(t, "")))["kube-proxy"].Spec.Containers[0].Args, "--conntrack-max-per-core=0")
}

func TestEverySupportedVersionGetsItsOwnFormatsAndOrder(t *testing.T) {
	for minor, format := range map[int]string{31: "v1beta1", 32: "v1beta1", 33: "v1beta1", 34: "v1beta1", 35: "v1", 36: "v1", 37: "v1"} {
		cluster := rendered(t, fmt.Sprintf("kubernetes: {version: v1.%d.1, oidc: {issuerURL: 'https://a.example', clientID: a}}", minor))
		files := find[*corev1.ConfigMap](t, cluster.Objects, "kube-apiserver-files").Data
		assert.Contains(t, files["authentication.yaml"], "apiVersion: apiserver.config.k8s.io/"+format+"\n")
		for _, name := range []string{"kube-controller-manager", "kube-scheduler"} {
			assert.Contains(t, controlplane.References(new(pods(cluster.Objects)[name].Spec)),
				controlplane.Reference{Kind: "ConfigMap", Name: layout.KeeperStatusName, Keys: []string{fmt.Sprintf("rolled-out-1.%d", minor)}})
		}
	}
}
