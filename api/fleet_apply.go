package api

import "k8s.io/apimachinery/pkg/api/resource"

// Action is what happens to one object.
type Action string

// What can happen to an object. One that is kept has left the set, but holds data.
const (
	ActionCreate    Action = "create"
	ActionUpdate    Action = "update"
	ActionUnchanged Action = "unchanged"
	ActionDelete    Action = "delete"
	ActionKeep      Action = "keep"
)

// Outcome is what a call changed or, in a plan, what a PUT would change.
type Outcome struct {
	// The cluster's revision after the call. An unchanged spec adds none.
	Revision int `json:"revision"`
	// The cluster's ETag after the call. In a plan it is the present one, to send
	// as If-Match, and is absent for a cluster that does not exist.
	ETag string `json:"etag,omitempty"`
	// True if the call makes a cluster that did not exist, or resumes a deleted one.
	Created bool `json:"created,omitempty"`
	// Every object, in apply order, then those that have left the set.
	Changes []Change `json:"changes"`
	// The workloads whose pods are replaced.
	Restarts []Restart `json:"restarts"`
	// What the cluster needs that Planewright does not make.
	Prerequisites []PrerequisiteStatus `json:"prerequisites"`
	// Every image of the control plane and of its guest objects, sorted. In a plan only.
	Images []string `json:"images,omitempty"`
	// What the control plane asks of the management cluster. In a plan only.
	Resources *ResourceTotals `json:"resources,omitempty"`
	// Things that did not stop the call but deserve a look.
	Warnings []string `json:"warnings,omitempty"`
	// The cluster's status when waiting ended. Only with wait.
	Status *Status `json:"status,omitempty"`
}

// Change is what happens to one object of the management cluster.
type Change struct {
	// The object's kind.
	Kind string `json:"kind"`
	// The object's namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
	// The object's name.
	Name string `json:"name"`
	// What happens to it.
	Action Action `json:"action"`
	// True if someone edited or deleted the object since it was applied.
	Drifted bool `json:"drifted,omitempty"`
	// A unified diff of the object's YAML, with secret values masked. In a plan only.
	Diff string `json:"diff,omitempty"`
}

// Restart is a workload whose pods are replaced.
type Restart struct {
	// Deployment or StatefulSet.
	Kind string `json:"kind"`
	// The workload's name, which is its component's.
	Name string `json:"name"`
	// What changes in its pods, such as "container kube-apiserver: args".
	Reasons []string `json:"reasons"`
}

// PrerequisiteStatus is a prerequisite and whether it is met.
type PrerequisiteStatus struct {
	Prerequisite
	// True if it, or one of its keys, is known to be absent. The cluster then waits for it.
	// Those in the guest are not checked here: the status says what waits for them.
	Missing bool `json:"missing,omitempty"`
}

// ResourceTotals adds up the requests of all replicas.
type ResourceTotals struct {
	// The number of pods.
	Pods int32 `json:"pods"`
	// Requested CPU.
	CPU resource.Quantity `json:"cpu"`
	// Requested memory.
	Memory resource.Quantity `json:"memory"`
	// The size of all volumes.
	Storage resource.Quantity `json:"storage"`
}

// Step is a kind of progress.
type Step string

// The steps of an apply, in order. Waiting and ready occur only with wait.
const (
	StepChecked Step = "checked"
	StepKeys    Step = "keys"
	StepObject  Step = "object"
	StepApplied Step = "applied"
	StepWaiting Step = "waiting"
	StepReady   Step = "ready"
)

// Progress is one line of a streamed apply.
type Progress struct {
	// What kind of progress this is.
	Step Step `json:"step"`
	// The same in words, for a person.
	Message string `json:"message"`
	// With step object: the object that was written.
	Change *Change `json:"change,omitempty"`
	// With steps waiting and ready: the component that it is about.
	Component string `json:"component,omitempty"`
}
