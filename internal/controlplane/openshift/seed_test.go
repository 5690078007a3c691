//go:build conformance

package openshift_test

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/conformance"
	"github.com/planewright/planewright/internal/testenv"
)

type (
	seedAmounts   struct{ CPU, Memory string }
	seedResources struct{ ResourceRequest, ResourceLimit []seedAmounts }
	seedSecurity  struct{ RunAsUser int64 }
)

// seedValues are what the toolkit's template reads.
type seedValues struct {
	ClusterID, ReleaseImage, RestartDate, MasterPriorityClass, ROKSMetricsImage string
	ClusterVersionOperatorSecurityContext, ROKSMetricsSecurityContextMaster     *seedSecurity
	ClusterVersionOperatorResources                                             []seedResources
}

const (
	operator       = "cluster-version-operator"
	seedConditions = 9
)

// seedCase switches on the conditions whose bits are set, for the template and in the spec alike.
func seedCase(bits int, spec *api.Cluster) seedValues {
	next := func() bool { on := bits&1 == 1; bits >>= 1; return on }
	values := seedValues{ClusterID: clusterID, ReleaseImage: spec.OpenShift.ReleaseImage}
	spec.Placement.Dedicated, spec.Components = true, map[string]api.Component{}
	var tuned api.Component
	if next() {
		values.RestartDate = "2027-01-04T10:00:00Z"
		spec.RestartDate = values.RestartDate
	}
	if next() {
		values.MasterPriorityClass = "control-plane"
		spec.Placement.PriorityClassName = values.MasterPriorityClass
	}
	if next() {
		values.ClusterVersionOperatorSecurityContext = &seedSecurity{1000}
		tuned.SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(1000))}
	}
	var pusher api.Component
	if next() {
		values.ROKSMetricsSecurityContextMaster = &seedSecurity{1001}
		pusher.SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(1001))}
	}
	if next() {
		values.ROKSMetricsImage = "registry.example/metrics:v1"
		spec.Metrics.Push, spec.Images.Planewright = true, values.ROKSMetricsImage
		spec.Components["metrics-pusher"] = pusher
	}
	amounts := func(cpu, memory string) ([]seedAmounts, corev1.ResourceList) {
		var given seedAmounts
		list := corev1.ResourceList{}
		if next() {
			given.CPU, list[corev1.ResourceCPU] = cpu, resource.MustParse(cpu)
		}
		if next() {
			given.Memory, list[corev1.ResourceMemory] = memory, resource.MustParse(memory)
		}
		if len(list) == 0 {
			return nil, nil
		}
		return []seedAmounts{given}, list
	}
	var resources seedResources
	resources.ResourceRequest, tuned.Resources.Requests = amounts("12m", "50Mi")
	resources.ResourceLimit, tuned.Resources.Limits = amounts("200m", "200Mi")
	if resources.ResourceRequest != nil || resources.ResourceLimit != nil {
		values.ClusterVersionOperatorResources = []seedResources{resources}
	}
	spec.Components[operator] = tuned
	return values
}

func TestConformanceOfClusterVersionOperatorWithItsTemplate(t *testing.T) {
	text, err := os.ReadFile(testenv.Shared(t, "seeds", "cluster-version-operator-deployment.yaml.tmpl"))
	require.NoError(t, err)
	seed := template.Must(template.New("seed").Parse(string(text)))
	var lines []string
	for bits := range 1 << seedConditions {
		spec := exampleSpec(t, "openshift")
		var executed bytes.Buffer
		require.NoError(t, seed.Execute(&executed, seedCase(bits, spec)))
		theirs, err := conformance.Parse(executed.Bytes())
		require.NoError(t, err)
		ours, err := conformance.Documents(deployment(t, rendered(t, spec), operator))
		require.NoError(t, err)
		ours[0].Object().SetNamespace("")
		lines = append(lines, conformance.Compare(theirs, ours)...)
	}
	slices.Sort(lines)
	conformance.Check(t, slices.Compact(lines), seedDifferences)
}

const (
	added     = "added Deployment/" + operator + " "
	removed   = "removed Deployment/" + operator + " "
	container = "pod.containers[" + operator + "]."
	both      = "pod.containers[(" + operator + "|metrics-pusher)]."
)

var seedDifferences = []conformance.Allowed{
	{What: "Pod Security restricted", Why: "The template runs as root unless told otherwise.", Lines: []string{
		added + "pod.securityContext.(fsGroup|runAsUser) 65532",
		added + "pod.securityContext.runAsNonRoot true",
		added + `pod.securityContext.seccompProfile.type "RuntimeDefault"`,
		added + both + "securityContext.allowPrivilegeEscalation false",
		added + both + `securityContext.capabilities.drop[0] "ALL"`,
		added + container + "securityContext.readOnlyRootFilesystem false",
		added + "pod.containers[metrics-pusher].securityContext.readOnlyRootFilesystem true",
		added + "pod.enableServiceLinks false",
	}},
	{What: "Default requests", Why: "A pod without any is the first to be evicted.", Lines: []string{
		added + container + `resources.requests.(cpu "20m"|memory "70Mi")`,
	}},
	{What: "Waits for the API servers", Why: "A new release must not be installed before they run it.", Lines: []string{
		added + container + `env[API_SERVERS_ROLLED_OUT].name "API_SERVERS_ROLLED_OUT"`,
		added + container + `env[API_SERVERS_ROLLED_OUT].valueFrom.configMapKeyRef.(name "keeper-status"|key "rolled-out-4.17")`,
	}},
	{What: "Roll-out and labels", Why: "They are those of every component. With one replica the strategy equals the default.", Lines: []string{
		added + `metadata.labels.(app "cluster-version-operator"|planewright.io/cluster "43e2")`,
		added + `spec.strategy.(type "RollingUpdate"|rollingUpdate.maxSurge 1|rollingUpdate.maxUnavailable 0)`,
		added + "spec.revisionHistoryLimit 2",
	}},
	{What: "The pusher's command", Why: "It is a command of Planewright's binary.", Lines: []string{
		"changed Deployment/" + operator + ` pod.containers[metrics-pusher].command[0] "metrics-pusher" -> "planewright"`,
		added + `pod.containers[metrics-pusher].command[1] "metrics-pusher"`,
	}},
	{What: "Fields without effect", Why: "The first is the default, and a pod template's name is ignored.", Lines: []string{
		added + container + `env[NODE_NAME].valueFrom.fieldRef.apiVersion "v1"`,
		removed + `spec.template.metadata.name "cluster-version-operator"`,
	}},
}
