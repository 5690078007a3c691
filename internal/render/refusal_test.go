package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/render"
)

func TestBadSpecsAreRefusedByField(t *testing.T) {
	const ref, credentials = "{secretRef: {name: a, key: b}}", "addons[0].values.AWS_B64ENCODED_CREDENTIALS.secretRef.name"
	sending := func(secret string) string {
		return "addons: [{name: cluster-api-provider-aws, values: {AWS_B64ENCODED_CREDENTIALS: {secretRef: {name: " + secret + ", key: b}}}}]\n"
	}
	externalEtcd := func(key string) string {
		return "etcd: {external: {endpoints: ['https://e'], ca: " + ref + ", certificate: " + ref + ", key: " + key + "}}"
	}
	const patch = "components.etcd.podPatch"
	patched := func(podSpec string) string { return "components: {etcd: {podPatch: {spec: " + podSpec + "}}}" }
	for name, c := range map[string]struct{ spec, field, detail string }{
		"case 5: host bits":     {"network: {serviceCIDRs: [10.95.0.1/16]}", "network.serviceCIDRs[0]", "did you mean 10.95.0.0/16"},
		"case 5: too small":     {"network: {serviceCIDRs: [10.95.0.0/29]}", "network.serviceCIDRs[0]", "too small"},
		"range too large":       {"network: {serviceCIDRs: [11.0.0.0/8]}", "network.serviceCIDRs[0]", "use /12 or smaller"},
		"case 7: default pods":  {"network: {serviceCIDRs: [10.244.0.0/20]}", "network.podCIDRs[0]", "overlaps network.serviceCIDRs[0]"},
		"case 7: default range": {"network: {podCIDRs: [10.0.0.0/8]}", "network.podCIDRs[0]", "overlaps network.serviceCIDRs[0]"},
		"case 7: address":       {"endpoint: {host: a.example, address: 10.96.3.4}", "endpoint.address", "inside network.serviceCIDRs[0]"},
		"case 7: host":          {"endpoint: {host: 10.96.3.4}", "endpoint.host", "inside network.serviceCIDRs[0]"},
		"families differ":       {"network: {serviceCIDRs: ['fd00::/112']}", "network.podCIDRs", "same IP families"},
		"case 8: SAN with port": {"endpoint: {host: a.example, extraSANs: ['host:443']}", "endpoint.extraSANs[0]", "no scheme, port or path"},
		"case 25: class":        {`placement: {priorityClassName: "x\n      hostNetwork: true"}`, "placement.priorityClassName", "RFC 1123"},
		"case 25: date":         {`restartDate: '2027"'`, "restartDate", "must be a time"},
		"no host":               {"endpoint: {}", "endpoint.host", "is required"},
		"no node port":          {"endpoint: {host: a.example, type: NodePort}", "endpoint.port", "must be a node port"},
		"unenforced ranges":     {"endpoint: {host: a.example, type: ClusterIP, sourceRanges: [10.0.0.0/8]}", "endpoint.sourceRanges", "LoadBalancer"},
		"version as a number":   {"kubernetes: {version: 1.30}", "kubernetes.version", "with its patch number"},
		"version too old":       {"kubernetes: {version: v1.30.9}", "kubernetes.version", "the range is v1.31 to v1.37"},
		"version too new":       {"kubernetes: {version: v1.38.0}", "kubernetes.version", "the range is v1.31 to v1.37"},
		"no distribution":       {"kubernetes:", "kubernetes.version", "unless openshift is given"},
		"two members":           {"etcd: {replicas: 2}", "etcd.replicas", "must be 1 or 3"},
		"no replicas":           {"replicas: 0", "replicas", "hibernated"},
		"size without a unit":   {"etcd: {storage: {size: 8}}", "etcd.storage.size", "with its unit"},
		"megacores":             {"components: {etcd: {resources: {requests: {cpu: 500M}}}}", "components.etcd.resources.requests.cpu", "small m"},
		"scheme in capitals":    {"kubernetes: {version: v1.34.3, oidc: {issuerURL: 'HTTPS://a', clientID: a}}", "kubernetes.oidc.issuerURL", "lower case"},
		"etcd without TLS":      {"etcd: {external: {endpoints: ['http://e'], ca: " + ref + ", certificate: " + ref + ", key: " + ref + "}}", "etcd.external.endpoints[0]", "https"},
		"system prefix":         {"kubernetes: {version: v1.34.3, oidc: {issuerURL: 'https://a', clientID: a, groupsPrefix: sys}}", "kubernetes.oidc.groupsPrefix", "system:"},
		"mirror with a scheme":  {"images: {mirrors: [{source: registry.k8s.io, mirror: 'https://m.example'}]}", "images.mirrors[0].mirror", "no scheme"},
		"unknown component":     {"components: {kube-apiservr: {}}", "components.kube-apiservr", `did you mean "kube-apiserver"`},
		"members by the side":   {"components: {etcd: {replicas: 5}}", "components.etcd.replicas", "cannot be changed here"},
		"sidecar's replicas":    {"components: {konnectivity-server: {replicas: 2}}", "components.konnectivity-server.replicas", "not to a sidecar"},
		"wired flag":            {"components: {kube-apiserver: {extraArgs: [--authorization_mode=AlwaysAllow]}}", "components.kube-apiserver.extraArgs[0]", "depends on it"},
		"reserved flag":         {"components: {etcd: {extraArgs: [-force-new-cluster]}}", "components.etcd.extraArgs[0]", "depends on it"},
		"reversed list item": {
			"components: {kube-controller-manager: {extraArgs: ['--controllers=-ttl,-token-cleaner-controller']}}",
			"components.kube-controller-manager.extraArgs[0]", `"tokencleaner" cannot be reversed`,
		},
		"disabled default plug-in": {
			"components: {kube-apiserver: {extraArgs: ['--disable-admission-plugins=Priority,NodeRestriction']}}",
			"components.kube-apiserver.extraArgs[0]", `"NodeRestriction" cannot be reversed`,
		},
		"flag with a space":           {"components: {etcd: {extraArgs: [--log-level debug]}}", "components.etcd.extraArgs[0]", "--name=value"},
		"root":                        {"components: {etcd: {securityContext: {runAsUser: 0}}}", "components.etcd.securityContext", "runAsUser=0"},
		"privileged sidecar":          {"components: {konnectivity-server: {securityContext: {privileged: true}}}", "components.konnectivity-server.securityContext", "privileged"},
		"patch: host network":         {patched("{hostNetwork: true}"), patch, "hostNetwork"},
		"patch: host path":            {patched("{volumes: [{name: h, hostPath: {path: /}}]}"), patch, "hostPath"},
		"patch: no network":           {patched("{podNetwork: Isolated}"), patch + ".spec.podNetwork", "must be Default"},
		"patch: account":              {patched("{serviceAccountName: keeper}"), patch + ".spec.serviceAccountName", "service account"},
		"patch: old account key":      {patched("{serviceAccount: keeper}"), patch + ".spec.serviceAccountName", "service account"},
		"patch: token":                {patched("{automountServiceAccountToken: true}"), patch + ".spec.automountServiceAccountToken", "token"},
		"patch: arguments":            {patched("{containers: [{name: etcd, args: [--a]}]}"), patch + ".spec.containers[etcd]", "use extraArgs"},
		"patch: fixed variable":       {patched("{containers: [{name: etcd, env: [{name: STORE_PEERS, value: a}]}]}"), patch + ".spec.containers[etcd]", "cannot change"},
		"patch: data volume":          {patched("{volumes: [{name: data, emptyDir: {}}]}"), patch + ".spec.volumes[data]", "persistent volume"},
		"patch: misspelt field":       {patched("{nodeSelectr: {}}"), patch + ".spec.nodeSelectr", `"nodeSelector"`},
		"patch: misspelt name":        {patched("{containers: [{name: ectd, tty: true}]}"), patch + ".spec.containers[ectd]", `"etcd"`},
		"patch: no merge key":         {patched("{containers: [{tty: true}]}"), patch, "needs its key"},
		"pull secret to the guest":    {sending("pull") + "images: {pullSecrets: [pull]}", credentials, "never leave"},
		"roots to the guest":          {sending("pki-roots"), credentials, "control plane's own"},
		"keys to the guest":           {sending("etcd-client"), credentials, "control plane's own"},
		"etcd's key to the guest":     {sending("a") + externalEtcd(ref), credentials, "key to etcd"},
		"a path for a key":            {externalEtcd("/etc/etcd/tls.key"), "etcd.external.key", "PEM text itself"},
		"address of the other family": {"endpoint: {host: a.example, address: '2001:db8::1'}", "endpoint.address", "network.serviceCIDRs[0]"},
		"address among the pods":      {"endpoint: {host: 10.244.0.9}", "endpoint.host", "inside network.podCIDRs[0]"},
		"last node port":              {"endpoint: {host: a.example, type: NodePort, port: 32767}", "endpoint.konnectivityPort", "is required"},
		"pinned API server":           {"components: {kube-apiserver: {image: 'm.example:5000/a:v1.33.4'}}", "components.kube-apiserver.image", "change them together"},
		"privileged CoreDNS":          {"components: {coredns: {securityContext: {privileged: true}}}", "components.coredns.securityContext", "privileged"},
		"no prefix":                   {"kubernetes: {version: v1.34.3, oidc: {issuerURL: 'https://a', clientID: a, groupsPrefix: ''}}", "kubernetes.oidc.groupsPrefix", "system:masters"},
		"damaged CA":                  {`kubernetes: {version: v1.34.3, oidc: {issuerURL: "https://a", clientID: a, ca: "-----BEGIN CERTIFICATE-----\nAA"}}`, "kubernetes.oidc.ca", "whole PEM"},
		"patch: over the data": {
			patched("{volumes: [{name: e, emptyDir: {}}], containers: [{name: etcd, volumeMounts: [{name: e, mountPath: /var/lib/etcd/data}]}]}"),
			patch + ".spec.containers[etcd]", "inside /var/lib/etcd",
		},
		"patch: flag by variable": {patched("{containers: [{name: etcd, env: [{name: ETCD_FORCE_NEW_CLUSTER, value: true}]}]}"), patch + ".spec.containers[etcd]", "--force-new-cluster"},
		"patch: no such volume":   {patched("{containers: [{name: etcd, volumeMounts: [{name: kyes, mountPath: /k}]}]}"), patch + ".spec.containers[etcd].volumeMounts[kyes]", `"keys"`},
		"patch: container name":   {patched("{containers: [{name: Log_Shipper, image: a}]}"), patch + ".spec.containers[Log_Shipper].name", "DNS label"},
		"patch: too large":        {patched("{hostname: " + strings.Repeat("a", 40_000) + "}"), patch, "32 KiB"},
		"patch: selector":         {"components: {etcd: {podPatch: {metadata: {labels: {app: x}}}}}", patch + ".metadata.labels", "select the pods"},
	} {
		t.Run(name, func(t *testing.T) {
			faults := refused(t, "acme", c.spec)
			require.Len(t, faults, 1)
			assert.Equal(t, c.field, faults[0].Field)
			assert.Contains(t, faults[0].Detail, c.detail)
		})
	}
}

func TestCase2TheLongestIDIsStated(t *testing.T) {
	assert.EqualError(t, refused(t, strings.Repeat("a", 57), ""), "id: is too long: the longest id allowed has 56 characters")
	assert.Len(t, read(t, strings.Repeat("a", 56), spec("")).Namespace, 63)
	long := render.Renderer{NamespacePrefix: "hosted-cluster-"}
	assert.ErrorContains(t, long.CheckID(strings.Repeat("a", 49)), "48 characters")
}

func TestCase27EveryFaultComesInOneAnswer(t *testing.T) {
	assert.ElementsMatch(t, api.Faults{
		{Field: "components.etcd.resources.requests.cpu", Detail: "must be a quantity, such as 500m, 2 or 8Gi"},
		{Field: "components.keeper.resources.requests.memory", Detail: "2Gi is above the limit of 1Gi"},
		{Field: "endpoint.port", Detail: "must be from 1 to 65535, not 99999"},
		{Field: "replicsa", Detail: `unknown field; did you mean "replicas"?`},
		{Field: "components.keeper.extraArgs[0]", Detail: "--namespace cannot be set: the control plane's wiring or security depends on it"},
	}, refused(t, "acme", `
endpoint: {host: a.example, port: 99999}
replicsa: 3
components:
  etcd: {resources: {requests: {cpu: lots}}}
  keeper: {resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}, extraArgs: [--namespace=x]}`))
}

// FuzzRead holds the whole path to its promise: a clear refusal, or a set that encodes.
func FuzzRead(f *testing.F) {
	for _, body := range examples(f) {
		f.Add(body)
	}
	f.Add([]byte(`{"kubernetes":{"version":"1.31.0"},"endpoint":{"host":"::2"},"components":{"etcd":{"probes":{"startup":{"port":1}},` +
		`"podPatch":{"spec":{"containers":[{"name":"etcd","env":[{"name":"A","value":1}]}],"tolerations":[]}}}}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		cluster, err := new(render.Renderer).Read(t.Context(), render.Request{ID: "acme", Body: body})
		switch err.(type) { //nolint:errorlint // callers rely on these coming unwrapped
		case nil:
			requireSameInBothEncodings(t, cluster.Objects)
		case api.Faults, *api.UnreadableError:
		default:
			require.ErrorIs(t, err, api.ErrTooLarge)
		}
	})
}
