package api

// Event is one line of a streamed answer. The last has step done or unready
// and the outcome, or step failed and the problem. A stream that ends without
// such a line was cut off.
type Event struct {
	Progress
	// What the call did. With steps done and unready.
	Outcome *Outcome `json:"outcome,omitempty"`
	// Why the call failed. With step failed.
	Problem *Problem `json:"problem,omitempty"`
}

// The steps that end a stream.
const (
	// The set is applied and, with wait, the cluster is ready.
	StepDone Step = "done"
	// The set is applied, but the wait ended before the cluster was ready.
	StepUnready Step = "unready"
	// The call failed after it had begun to write. Repeating it finishes it.
	StepFailed Step = "failed"
)
