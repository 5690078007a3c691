package api

import "time"

// State sums up a cluster in one word.
type State string

// The states of a cluster. Incomplete means that an apply or a deletion is
// under way or was cut short; repeating the call finishes it. Progressing means
// applied but not ready. Deleted means that only volumes and keys are left.
const (
	StateIncomplete  State = "Incomplete"
	StateProgressing State = "Progressing"
	StateReady       State = "Ready"
	StateHibernating State = "Hibernating"
	StateHibernated  State = "Hibernated"
	StateDeleted     State = "Deleted"
)

// States lists every State.
func States() []State {
	return []State{StateIncomplete, StateProgressing, StateReady, StateHibernating, StateHibernated, StateDeleted}
}

// Summary is a cluster as the list shows it.
type Summary struct {
	// The cluster's id.
	ID string `json:"id"`
	// Its namespace in the management cluster.
	Namespace string `json:"namespace"`
	// Its state.
	State State `json:"state"`
	// Its newest revision; 0 if it was applied by other means than this service.
	Revision int `json:"revision"`
	// The version that was asked for.
	Version string `json:"version,omitempty"`
	// The last version that every API server has run.
	RunningVersion string `json:"runningVersion,omitempty"`
	// The API server's public URL.
	Endpoint string `json:"endpoint,omitempty"`
	// When the first of its certificates expires, whether the keeper issued it or you supplied it.
	CertificateExpiry time.Time `json:"certificateExpiry,omitzero"`
}

// Settled reports whether the cluster is as its spec asks: ready, or asleep.
func (s Summary) Settled() bool { return s.State == StateReady || s.State == StateHibernated }

// Status says how a cluster is doing and, if it is not ready, why.
type Status struct {
	Summary
	// The cluster's ETag, for If-Match.
	ETag string `json:"etag"`
	// True once every object of the newest revision has been written.
	Applied bool `json:"applied"`
	// True while every component runs that revision and the guest holds its objects.
	Ready bool `json:"ready"`
	// Whether the spec forbids deletion.
	DeletionProtection bool `json:"deletionProtection,omitempty"`
	// The addresses that the endpoint's load balancer has been given.
	Addresses []string `json:"addresses,omitempty"`
	// Each workload, by name.
	Components []ComponentStatus `json:"components"`
	// What stands in the way, other than single components.
	Problems []string `json:"problems,omitempty"`
	// Secrets and ConfigMaps that the cluster waits for.
	Missing []Prerequisite `json:"missing,omitempty"`
	// For each bundle of guest objects that is held back, what it waits for.
	Waiting map[string]string `json:"waiting,omitempty"`
	// Guest objects that have left the set but hold data, and so were not pruned.
	Kept []string `json:"kept,omitempty"`
}

// Reason says why a component is not ready.
type Reason string

// Why a component is not ready.
const (
	ReasonMissing       Reason = "Missing"
	ReasonPodsRefused   Reason = "PodsRefused"
	ReasonVolumeUnbound Reason = "VolumeUnbound"
	ReasonUnschedulable Reason = "Unschedulable"
	ReasonImagePull     Reason = "ImagePull"
	ReasonWaiting       Reason = "Waiting"
	ReasonCrashing      Reason = "Crashing"
	ReasonStarting      Reason = "Starting"
	ReasonRollingOut    Reason = "RollingOut"
	ReasonStopping      Reason = "Stopping"
)

// ComponentStatus is the state of one workload.
type ComponentStatus struct {
	// The component's name.
	Name string `json:"name"`
	// True if all its pods, and no others, run the applied template and are ready.
	Ready bool `json:"ready"`
	// The number of pods asked for.
	Replicas int32 `json:"replicas"`
	// The number of pods that are ready.
	ReadyReplicas int32 `json:"readyReplicas"`
	// Why it is not ready.
	Reason Reason `json:"reason,omitempty"`
	// The same in detail, such as a crashed container's last message.
	Message string `json:"message,omitempty"`
}

// ClusterList is one page of the fleet, ordered by id.
type ClusterList struct {
	// The clusters. A page may hold fewer than the limit and still not be the last.
	Items []Summary `json:"items"`
	// Pass it as ?continue= for the next page. It is absent on the last.
	Continue string `json:"continue,omitempty"`
}

// Revision is one spec that was applied.
type Revision struct {
	// Its number, counted from 1.
	Revision int `json:"revision"`
	// When it was applied.
	Time time.Time `json:"time"`
	// Who applied it, if the service knew.
	Caller string `json:"caller,omitempty"`
	// The Kubernetes or OpenShift version that it asks for.
	Version string `json:"version"`
	// The revision that it restored, if it was made by a rollback.
	RollbackOf int `json:"rollbackOf,omitempty"`
}

// RevisionList is a cluster's history.
type RevisionList struct {
	// The last ten revisions, newest first.
	Items []Revision `json:"items"`
}
