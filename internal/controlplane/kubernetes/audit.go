package kubernetes

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/manifest"
)

const auditPolicyFile = "audit-policy.yaml"

type auditRule struct {
	Level           string           `json:"level"`
	Users           []string         `json:"users,omitempty"`
	Verbs           []string         `json:"verbs,omitempty"`
	Resources       []auditResources `json:"resources,omitempty"`
	NonResourceURLs []string         `json:"nonResourceURLs,omitempty"`
}

type auditResources struct {
	Group     string   `json:"group"`
	Resources []string `json:"resources"`
}

// auditPolicy records who did what, but no bodies, which may hold secrets, and
// not the control plane's own polling.
var auditPolicy = sync.OnceValues(func() (string, error) {
	reads := []string{"get", "list", "watch"}
	return manifest.Marshal(struct {
		metav1.TypeMeta
		OmitStages []string    `json:"omitStages"`
		Rules      []auditRule `json:"rules"`
	}{
		APIVersion: "audit.k8s.io/v1", Kind: "Policy",
		OmitStages: []string{"RequestReceived"},
		Rules: []auditRule{
			{Level: "None", NonResourceURLs: []string{"/healthz*", "/livez*", "/readyz*", "/version"}},
			{Level: "None", Resources: []auditResources{{"coordination.k8s.io", []string{"leases"}}, {"", []string{"events"}}}},
			{Level: "None", Verbs: reads, Users: []string{"system:apiserver", controllerManagerUser, schedulerUser, keeperUser}},
			{Level: "Metadata"},
		},
	})
})
