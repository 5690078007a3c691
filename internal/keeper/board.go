package keeper

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	maxProblemBytes = 4096
	startingProblem = "the keeper is starting"
)

// board joins the duties' reports into ConfigMap keeper-status, which it writes only when that changes.
type board struct {
	Options
	ready atomic.Bool
	// seen is the newest resourceVersion of the ConfigMap that the watch has shown.
	seen atomic.Value

	mutex   sync.Mutex
	reports [dutyCount]*report
	// stored is the ConfigMap as last read or written. It is nil when in doubt.
	stored *corev1.ConfigMap
	// status and rolledOut outlive the ConfigMap, so that deleting it loses nothing.
	status    layout.KeeperStatus
	rolledOut map[string]string
	logged    string
}

func (b *board) noticed(resourceVersion string) { b.seen.Store(resourceVersion) }

// post takes a duty's report, and says whether the ConfigMap is now up to date.
func (b *board) post(ctx context.Context, id dutyID, found *report) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.reports[id] = new(*found)
	err := b.load(ctx)
	if err == nil {
		b.compose()
		err = b.store(ctx, found.cluster)
	}
	problem := b.problem()
	if err != nil {
		problem = strings.TrimPrefix(problem+"\n"+err.Error(), "\n")
	}
	if problem != b.logged && problem != "" {
		b.Log.Warn("not ready", "problem", problem)
	}
	b.logged = problem
	ready := problem == "" && b.status.Problem == "" && !slices.Contains(b.reports[:], nil)
	if b.ready.Swap(ready) != ready && ready {
		b.Log.Info("ready")
	}
	return err == nil
}

// compose brings status up to date with the reports.
func (b *board) compose() {
	problem := b.problem()
	keys, guest := b.reports[keysDuty], b.reports[guestDuty]
	if slices.ContainsFunc(b.reports[:], func(r *report) bool { return r == nil || keys == nil || r.configDigest != keys.configDigest }) {
		// Until all duties speak of one configuration, the last status stands, but for bad news.
		if b.status.Format == 0 {
			b.status = layout.KeeperStatus{Format: layout.KeeperStatusFormat, Problem: startingProblem}
		}
		b.status.Problem = cmp.Or(problem, b.status.Problem)
		return
	}
	b.status = layout.KeeperStatus{
		Format: layout.KeeperStatusFormat, Version: b.status.Version, Problem: problem,
		ConfigDigest: keys.configDigest, IndexDigest: guest.indexDigest,
		// A pass that failed must not hide an expiry that is drawing near.
		EarliestExpiry: cmp.Or(keys.earliestExpiry, b.status.EarliestExpiry).UTC(),
		Waiting:        guest.waiting, Kept: guest.kept,
	}
}

// problem names each of the duties' failures once.
func (b *board) problem() string {
	var lines []string
	for _, r := range b.reports {
		if r == nil || r.err == nil {
			continue
		}
		for line := range strings.SplitSeq(r.err.Error(), "\n") {
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	text := strings.Join(lines, "\n")
	return strings.ToValidUTF8(text[:min(len(text), maxProblemBytes)], "")
}

// load reads the ConfigMap unless the copy in hand is current.
func (b *board) load(ctx context.Context) error {
	if seen, _ := b.seen.Swap("").(string); b.stored != nil && (seen == "" || seen == b.stored.ResourceVersion) {
		return nil
	}
	b.stored = nil
	stored, err := b.Client.Find[corev1.ConfigMap](ctx, b.Namespace, layout.KeeperStatusName)
	if err != nil {
		return fmt.Errorf("read %s: %w", statusName, err)
	}
	stored = cmp.Or(stored, &corev1.ConfigMap{ObjectMeta: manifest.Meta(b.Namespace, layout.KeeperStatusName)})
	var status layout.KeeperStatus
	_ = json.Unmarshal([]byte(stored.Data[layout.KeeperStatusKey]), &status) // a damaged report is replaced
	if status.Format > layout.KeeperStatusFormat {
		return formatError(statusName, status.Format, layout.KeeperStatusFormat)
	}
	if b.status.Format == 0 {
		b.status = status
	}
	if b.rolledOut == nil {
		b.rolledOut = map[string]string{}
	}
	maps.Copy(b.rolledOut, stored.Data)
	delete(b.rolledOut, layout.KeeperStatusKey)
	b.stored = stored
	return nil
}

func (b *board) store(ctx context.Context, cluster string) error {
	text, err := json.Marshal(b.status)
	if err != nil {
		return err
	}
	next := b.stored.DeepCopy()
	next.Data = maps.Clone(b.rolledOut)
	next.Data[layout.KeeperStatusKey] = string(text)
	if maps.Equal(next.Data, b.stored.Data) {
		return nil
	}
	if cluster != "" {
		metav1.SetMetaDataLabel(&next.ObjectMeta, layout.ClusterLabel, cluster)
	}
	if b.stored, err = b.Client.Save(ctx, next); err != nil {
		return fmt.Errorf("write %s: %w", statusName, err)
	}
	return nil
}

// recorded reports whether version is stored as the last one that was fully rolled out.
func (b *board) recorded(ctx context.Context, version string) (bool, error) {
	reached, err := b.reached(ctx, version)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return reached && b.status.Version == version, err
}

// reached reports whether all API servers have ever run the minor of version.
func (b *board) reached(ctx context.Context, version string) (bool, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	err := b.load(ctx)
	_, reached := b.rolledOut[layout.RolledOutKey(version)]
	return reached, err
}

// record stores that all API servers run version.
func (b *board) record(ctx context.Context, cluster, version string) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := b.load(ctx); err != nil {
		return err
	}
	b.compose()
	b.status.Version, b.rolledOut[layout.RolledOutKey(version)] = version, "true"
	return b.store(ctx, cluster)
}
