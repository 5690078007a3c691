package fleet

import (
	"context"
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
)

// live is what a namespace holds now, whoever applied it. It has no Secrets.
type live struct {
	workloads []workload
	// claims are etcd's.
	claims                         corev1.PersistentVolumeClaimList
	configMap, reportMap, indexMap *corev1.ConfigMap

	// config and report are zero values where their ConfigMap is absent.
	config layout.KeeperConfig
	report layout.KeeperStatus
}

func (s *site) readLive(ctx context.Context) error {
	if s.live != nil {
		return nil
	}
	var (
		l           live
		deployments appsv1.DeploymentList
		sets        appsv1.StatefulSetList
	)
	err := together(
		s.list(ctx, s.namespace, metav1.ListOptions{}, &deployments),
		s.list(ctx, s.namespace, metav1.ListOptions{}, &sets),
		s.list(ctx, s.namespace, ofComponent(layout.Etcd), &l.claims),
		s.find(ctx, s.namespace, layout.KeeperConfigName, &l.configMap),
		s.find(ctx, s.namespace, layout.KeeperStatusName, &l.reportMap),
		s.find(ctx, s.namespace, guest.IndexName, &l.indexMap))
	if err != nil {
		return err
	}
	l.workloads = workloadsIn(deployments, sets)
	s.live = &l
	return l.decode()
}

func ofComponent(name string) metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: layout.AppLabel + "=" + name}
}

// decode leaves damaged text unread: it is drift, which the next PUT or the keeper repairs.
func (l *live) decode() error {
	if l.configMap != nil {
		_ = yaml.Unmarshal([]byte(l.configMap.Data[layout.KeeperConfigKey]), &l.config)
	}
	if l.reportMap != nil {
		_ = json.Unmarshal([]byte(l.reportMap.Data[layout.KeeperStatusKey]), &l.report)
	}
	if err := checkFormat("ConfigMap "+layout.KeeperConfigName, l.config.Format, layout.KeeperConfigFormat); err != nil {
		return err
	}
	return checkFormat("ConfigMap "+layout.KeeperStatusName, l.report.Format, layout.KeeperStatusFormat)
}

// keeperIsCurrent reports whether the keeper's report is about the set that the namespace holds.
func (l *live) keeperIsCurrent() bool {
	return l.configMap != nil && l.indexMap != nil &&
		l.report.ConfigDigest == guest.Digest([]byte(l.configMap.Data[layout.KeeperConfigKey])) &&
		l.report.IndexDigest == guest.Digest([]byte(l.indexMap.Data[guest.IndexKey]))
}

func (l *live) workload(name string) *workload { return named(l.workloads, name) }

func named(workloads []workload, name string) *workload {
	if i := slices.IndexFunc(workloads, func(w workload) bool { return w.Name == name }); i >= 0 {
		return &workloads[i]
	}
	return nil
}
