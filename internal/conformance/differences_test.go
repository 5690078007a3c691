package conformance_test

import "github.com/planewright/planewright/internal/conformance"

// Parts of patterns.
const (
	container     = `Deployment/* pod.(c|initC)ontainers[*].`
	branding      = `v4-0-config-system-ocp-branding-template`
	oauthConfig   = `ConfigMap/oauth-openshift-config data[config.yaml].`
	egress        = `ConfigMap/kube-apiserver-egress-config data[egress-config.yaml].egressSelections[2].connection.transport.`
	oauthAPIFlag  = `Deployment/openshift-oauth-apiserver pod.containers[oauth-apiserver].args`
	operator      = `Deployment/control-plane-operator pod.containers[control-plane-operator].`
	pusher        = `Deployment/(kube-apiserver|cluster-version-operator) pod.containers[metrics-pusher].`
	guestWorkload = `(Deployment/openshift-roks-metrics|DaemonSet/kube-system)/* pod.`
)

// managementDifferences is shown in docs/migrating-from-roks.md.
var managementDifferences = []conformance.Allowed{
	{
		What: "The set has its Namespace, the keeper and the ConfigMap `fixed-settings`.",
		Why:  "It can be applied by itself, and a changed service range or etcd is refused.",
		Lines: []string{
			`added Namespace/master-*`, `added (Deployment|Role|RoleBinding|ServiceAccount)/keeper`, `added ConfigMap/(keeper-config|fixed-settings)`,
			`added Deployment/* pod.containers[*].env[(SAME_FIXED_SETTINGS|SERVICE_CIDRS|STORE_SERVERS)].*`,
			`changed Deployment/kube-controller-manager *.args[--service-cluster-ip-range] "172.21.0.0/16" -> "$*SERVICE_CIDRS*"`,
			`changed ` + oauthAPIFlag + `[--etcd-servers] * -> "$*STORE_SERVERS*"`,
		},
	},
	{
		What: "Guest objects travel in `guest-*` ConfigMaps, and the keeper applies them. Only the `user-manifest-*` ConfigMap that control-plane-operator reads remains.",
		Why:  "The toolkit's Pod applies them once, and neither repairs nor prunes.",
		Lines: []string{
			`added ConfigMap/(guest-*|guest.index|user-manifest-cluster-infrastructure-02-config)`,
			`removed (RoleBinding|ServiceAccount)/user-manifests-bootstrapper`,
		},
	},
	{
		What:  "`manifests-bootstrapper` is a Deployment with no token for the management cluster, and applies only what it takes from the release image.",
		Why:   "A Pod cannot be updated, and the toolkit's may edit the whole namespace.",
		Lines: []string{`removed Pod/manifests-bootstrapper`, `added Deployment/manifests-bootstrapper`},
	},
	{
		What:  "The Secret `oauth-openshift-sessionsecret` is not rendered. The keeper makes it if it is absent.",
		Why:   "The toolkit's changes on every run, which ends all sign-ins in progress.",
		Lines: []string{`removed Secret/oauth-openshift-sessionsecret`},
	},
	{
		What: "The login pages are OpenShift's own.",
		Why:  "The toolkit's carry IBM's branding.",
		Lines: []string{
			`removed Secret/` + branding, `removed ` + oauthConfig + `oauthConfig.templates.*`,
			`removed Deployment/oauth-openshift pod.(volumes[|containers[*].volumeMounts[*/)` + branding + `].*`,
		},
	},
	{
		What: "Pods meet Pod Security `restricted`, run as user 65532 unless the file names one, and mount keys and configuration read-only.",
		Why:  "The toolkit's run as root unless told otherwise. The root file systems of OpenShift's images stay writable.",
		Lines: []string{
			`added Deployment/* pod.securityContext.(runAsNonRoot true|runAsUser 65532|fsGroup 65532|seccompProfile.type "RuntimeDefault")`,
			`added ` + container + `securityContext.(allowPrivilegeEscalation false|capabilities.drop[0] "ALL"|readOnlyRootFilesystem (true|false))`,
			`added Deployment/kube-apiserver pod.containers[kube-apiserver].securityContext.capabilities.add[0] "NET_BIND_SERVICE"`,
			`added ` + container + `volumeMounts[(/etc/*|/features|/var/run/(audit|config|secret))].readOnly true`,
			`added Deployment/* pod.enableServiceLinks false`,
		},
	},
	{
		What: "Replicas prefer different hosts and zones, but do not require them. They have disruption budgets, and a roll-out may stop an old pod before a new one is ready.",
		Why:  "With a rule, a drained pod has nowhere to go when there are as many zones as replicas. The toolkit's pods forbid their zone to a new one until they stop.",
		Lines: []string{
			`removed Deployment/* pod.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[*`,
			`added Deployment/* pod.(affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].|topologySpreadConstraints[)*`,
			`added PodDisruptionBudget/*`,
			`changed Deployment/* spec.strategy.rollingUpdate.(maxUnavailable 0 -> 1|maxSurge (0 -> 1|1 -> 0))`,
			`added Deployment/(cluster-version|control-plane)-operator spec.strategy.(type "RollingUpdate"|rollingUpdate.maxSurge 1|rollingUpdate.maxUnavailable 0)`,
			`added Deployment/(cluster-policy-controller|kube-controller-manager|kube-scheduler) pod.terminationGracePeriodSeconds 90`,
		},
	},
	{
		What: "Pods restart when their configuration changes. Those of a new minor version wait until every API server runs it.",
		Why:  "With the toolkit, a new configuration takes effect at some later restart, and controllers can run ahead of the API servers.",
		Lines: []string{
			`added Deployment/* spec.template.metadata.annotations.planewright.io/config-hash *`,
			`added ` + container + `env[API_SERVERS_ROLLED_OUT].*`,
		},
	},
	{
		What: "Where the file gives no probe, a start-up probe replaces the fixed delays, controllers gain probes, and the timings are those of every Planewright pod. The API server's liveness leaves out etcd.",
		Why:  "A pod serves as soon as it can, and is not restarted for being slow to start or for etcd's outage.",
		Lines: []string{
			`added ` + container + `startupProbe.*`,
			`added Deployment/kube-(controller-manager|scheduler) pod.containers[*].(liveness|readiness)Probe.httpGet.*`,
			`added Deployment/(openshift|route)-controller-manager pod.containers[*].readinessProbe.httpGet.*`,
			`(added|changed) ` + container + `livenessProbe.(failureThreshold (6 -> |)8|timeoutSeconds (5 -> |10 -> |30 -> |)15)`,
			`(added|changed) ` + container + `readinessProbe.(period|timeout)Seconds (10 -> |30 -> |60 -> |)5`,
			`(removed|changed) Deployment/(openshift-*|oauth-openshift|route-controller-manager|konnectivity-agent) pod.containers[*].*Probe.(*Seconds|failureThreshold) *`,
			`removed Deployment/kube-apiserver pod.containers[konnectivity-server].*Probe.(initialDelay|period)Seconds *`,
			`removed Deployment/kube-apiserver pod.containers[kube-apiserver].(livenessProbe.initialDelaySeconds 45|readinessProbe.initialDelaySeconds 10)`,
			`changed Deployment/kube-apiserver pod.containers[kube-apiserver].livenessProbe.httpGet.path "/livez" -> "/livez?exclude=etcd"`,
		},
	},
	{
		What: "Where the file gives no requests, every container has some.",
		Why:  "A pod without them is the first to be evicted.",
		Lines: []string{
			`added ` + container + `resources.requests.(cpu|memory) *`,
			`changed Deployment/kube-apiserver pod.containers[initialize-manifests].resources.requests.memory "5Mi" -> "16Mi"`,
		},
	},
	{
		What: "The metrics pusher is `planewright metrics-pusher`. Beside an API server, it scrapes that replica.",
		Why:  "The toolkit's replicas scrape through the Service and overwrite one another's figures.",
		Lines: []string{
			`changed ` + pusher + `(command[0] "metrics-pusher" -> "planewright"|image * -> "localhost/planewright:latest")`,
			`added ` + pusher + `command[1] "metrics-pusher"`,
			`changed ` + pusher + `resources.requests.(cpu "5m" -> "1m"|memory "50Mi" -> "15Mi")`,
			`changed ` + pusher + `volumeMounts[/etc/openshift/kubeconfig].name "kubeconfig" -> "localhost-kubeconfig"`,
		},
	},
	{
		What: "The API server's two scripts run the same commands, but take their values from variables, and stop on an error or on SIGTERM.",
		Why:  "No text of the file or the release reaches a shell.",
		Lines: []string{
			`changed Deployment/kube-apiserver pod.containers[initialize-manifests].args[0] * -> "*oc apply -f /work*oc replace --subresource=status -f /work/99_feature-gate.yaml*"`,
			`changed Deployment/kube-apiserver pod.initContainers[config-bootstrap].args[0] * -> "*/usr/bin/render *--cluster-profile=*--payload-version=*"`,
			`added Deployment/kube-apiserver pod.initContainers[config-bootstrap].env[(CLUSTER_PROFILE|RELEASE_VERSION)].*`,
		},
	},
	{
		What: "The scheduler has `workingDir`, the OAuth API server's CORS patterns have no quotes around them, and `NO_PROXY` always names etcd.",
		Why:  "The toolkit's `workDir` is rejected, its patterns match no origin, and etcd cannot be reached through the tunnel.",
		Lines: []string{
			`(removed|added) Deployment/kube-scheduler pod.containers[kube-scheduler].work(ing|)Dir "/var/run/kubernetes"`,
			`changed ` + oauthAPIFlag + `[--cors-allowed-origins*] "'//*'" -> "//*"`,
			`changed Deployment/openshift-(oauth-|)apiserver *.env[NO_PROXY].value * -> "kube-apiserver,etcd,quay.io,registry.redhat.io,etcd-*-client"`,
		},
	},
	{
		What: "Objects have the labels `planewright.io/cluster` and `app`. The two ConfigMaps that control-plane-operator edits are marked `planewright.io/allow-drift`.",
		Why:  "The service finds a cluster's objects by them, and leaves those edits alone.",
		Lines: []string{
			`added * metadata.labels.(planewright.io/cluster|app) *`,
			`removed Deployment/konnectivity-agent metadata.labels.clusterID *`,
			`added ConfigMap/openshift-(apiserver|controller-manager)-config metadata.annotations.planewright.io/allow-drift "true"`,
		},
	},
	{
		What: "Deployments keep two old revisions, and a failed container's status shows the end of its log.",
		Why:  "Every Planewright workload does.",
		Lines: []string{
			`added Deployment/* spec.revisionHistoryLimit 2`,
			`added ` + container + `terminationMessagePolicy "FallbackToLogsOnError"`,
		},
	},
	{
		What: "Defaults, empty values and unused parts are written or left out differently, and some flags are spelt differently.",
		Why:  "They mean the same.",
		Lines: []string{
			`removed ` + oauthConfig + `(auditConfig.*|storageConfig.*|kubeClientConfig.connectionOverrides.*|oauthConfig.alwaysShowProviderSelection) (""|0|false)`,
			`(removed ` + egress + `TCP.(URL|TLSConfig.CABundle|TLSConfig.ClientCert|TLSConfig.ClientKey)|added ` + egress + `tcp.(url|tlsConfig.caBundle|tlsConfig.clientCert|tlsConfig.clientKey)) ` +
				`"(https://konnectivity-server-local.master-*.svc:8090|/etc/kubernetes/secret/(ca.crt|konnectivity-client.crt|konnectivity-client.key))"`,
			`removed ConfigMap/apiserver-default-audit-cm`,
			`(removed|changed) ` + oauthAPIFlag + `[--tls-cipher-suites*] "TLS_*"`,
			`(removed|added) Deployment/kube-(scheduler pod.containers[kube-scheduler].args[(-|)-v] "2"|apiserver pod.containers[portieris].args[(-|)-v] "4")`,
			`removed ` + operator + `command[(--initial-ca-file|--target-kubeconfig|--namespace|1)] *`,
			`added ` + operator + `args[(--initial-ca-file] "/etc/kubernetes/config/initial-ca.crt|--target-kubeconfig] "/etc/kubernetes/kubeconfig/kubeconfig|--namespace] "$*POD_NAMESPACE*)"`,
			`(changed|removed) Role/control-plane-operator rules[1].apiGroups[(0] "extensions" -> |1] )"apps"`,
			`added RoleBinding/control-plane-operator subjects[control-plane-operator].namespace "master-*"`,
			`added Deployment/control-plane-operator pod.automountServiceAccountToken true`,
			`added ` + container + `(imagePullPolicy "IfNotPresent"|env[*].valueFrom.fieldRef.apiVersion "v1")`,
			`removed Deployment/* (spec.template.metadata.name *|pod.volumes[*].configMap.defaultMode 416)`,
			`(added Service/kube-apiserver spec.ports[2040].name "https"|removed Service/konnectivity-server-local spec.type "ClusterIP")`,
		},
	},
}

// guestDifferences is shown in docs/migrating-from-roks.md.
var guestDifferences = []conformance.Allowed{
	{
		What:  "The cluster UUID, the browser client's secret and the registry's secret are not rendered. The keeper keeps the guest's own, or makes them once.",
		Why:   "The toolkit's change on every run, and equal input must give equal output.",
		Lines: []string{`removed (ClusterVersion/version spec.clusterID|OAuthClient/openshift-browser-client secret|Config/cluster spec.httpSecret) "RANDOM"`},
	},
	{
		What: "The three CRDs have an open schema, and are created only if absent.",
		Why:  "The release brings the schemas that it needs, and an installed cluster keeps its own.",
		Lines: []string{
			`removed CustomResourceDefinition/* spec.versions[0].(schema.openAPIV3Schema.(description|properties.|required)*|additionalPrinterColumns[*].description *)`,
			`added CustomResourceDefinition/* spec.versions[0].schema.openAPIV3Schema.x-kubernetes-preserve-unknown-fields true`,
			`removed CustomResourceDefinition/* metadata.annotations.*.openshift.io*`,
		},
	},
	{
		What: "Configuration is marked `planewright.io/keep`, and some of it `allow-drift` or `create-only`. Infrastructure has no `cloudConfig`.",
		Why:  "The keeper repairs and prunes, and must leave alone what administrators own.",
		Lines: []string{
			`added (DNS|Ingress|Infrastructure)/cluster metadata.annotations.planewright.io/keep "true"`,
			`added (Network/cluster|IngressController/*) metadata.annotations.planewright.io/(keep|allow-drift) "true"`,
			`added (Proxy|Config|ClusterVersion|CustomResourceDefinition)/* metadata.annotations.planewright.io/(keep|create-only) "true"`,
			`removed Infrastructure/cluster spec.cloudConfig.name ""`,
		},
	},
	{
		What:  "The namespaces `openshift-config`, `openshift-config-managed` and `openshift-ingress-operator` are created if absent.",
		Why:   "The toolkit fails and retries until the release has made them.",
		Lines: []string{`added Namespace/openshift-(config|config-managed|ingress-operator)`},
	},
	{
		What:  "The groups `planewright:admins` and `planewright:viewers` are bound to `cluster-admin` and `view`.",
		Why:   "Credentials from the service name these groups.",
		Lines: []string{`added ClusterRoleBinding/planewright:(admins|viewers)`},
	},
	{
		What: "The konnectivity agent, the metrics server and the push gateway drop all capabilities, and have a read-only root. The serving certificate's mode is 0440.",
		Why:  "None needs more. The toolkit's mode, 400 in decimal, is 0620.",
		Lines: []string{
			`added ` + guestWorkload + `containers[*].securityContext.(allowPrivilegeEscalation false|capabilities.drop[0] "ALL"|readOnlyRootFilesystem true)`,
			`added ` + guestWorkload + `(securityContext.(runAsNonRoot true|seccompProfile.type "RuntimeDefault")|automountServiceAccountToken false)`,
			`added ` + guestWorkload + `containers[*].terminationMessagePolicy "FallbackToLogsOnError"`,
			`added DaemonSet/kube-system/konnectivity-agent pod.securityContext.(runAsUser|fsGroup) 65532`,
			`changed Deployment/openshift-roks-metrics/metrics pod.volumes[serving-cert].secret.defaultMode 400 -> 288`,
		},
	},
	{
		What:  "Alerts have other summaries and descriptions.",
		Why:   "The words are ours. Names, labels and expressions are the toolkit's.",
		Lines: []string{`changed PrometheusRule/* spec.groups[0].rules[*].annotations.(summary|description) *`},
	},
	{
		What: "Defaults, empty values and annotations with no effect are written or left out differently.",
		Why:  "They mean the same.",
		Lines: []string{
			`added (Namespace|ClusterVersion)/* spec {}`,
			`added Service/default/openshift-* spec.ports[443].targetPort 443`,
			`added ClusterRoleBinding/* roleRef.apiGroup "rbac.authorization.k8s.io"`,
			`removed ClusterRole(Binding|)/* metadata.annotations.(rbac.authorization.kubernetes.io/autoupdate "true"|openshift.io/description *)`,
			`removed Config/cluster spec.(defaultRoute|readOnly|proxy.*|requests.*) (false|0|""|"0s")`,
		},
	},
}
