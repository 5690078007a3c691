package fleet

import (
	"context"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
)

const defaultClassAnnotation = "storageclass.kubernetes.io/is-default-class"

// guard refuses changes that would harm a cluster's data or could never take effect.
// It leaves in the record what will have run on that data.
func (p *proposal) guard(ctx context.Context) error {
	var (
		fixed      *corev1.ConfigMap
		storage    storagev1.StorageClassList
		priorities schedulingv1.PriorityClassList
		reads      []func() error
	)
	if p.home != nil {
		reads = append(reads, func() error { return p.recallPast(ctx) }, p.find(ctx, p.namespace, layout.FixedSettingsName, &fixed))
	}
	if p.cluster.Spec.Etcd.External == nil {
		reads = append(reads, p.list(ctx, "", metav1.ListOptions{}, &storage))
	}
	if slices.ContainsFunc(p.wanted, func(w workload) bool { return w.pod.PriorityClassName != "" }) {
		reads = append(reads, p.list(ctx, "", metav1.ListOptions{}, &priorities))
	}
	if err := together(reads...); err != nil {
		return err
	}

	var faults api.Faults
	if err := p.guardFixed(&faults, fixed); err != nil {
		return err
	}
	p.guardPriority(&faults, priorities.Items)
	if etcd := named(p.wanted, layout.Etcd); etcd != nil {
		p.guardStorage(&faults, storage.Items)
		p.guardEtcdVersion(&faults, mainImage(layout.Etcd, etcd.pod))
	}
	p.guardVersion(&faults)
	if len(faults) == 0 {
		if err := p.guardWorkers(ctx, &faults); err != nil {
			return err
		}
	}
	if len(faults) > 0 {
		return &Error{Kind: Refused, Detail: "the spec cannot be applied to cluster " + p.id + "; nothing was changed", Faults: faults}
	}
	p.record.noteSettings(p.wanted)
	return nil
}

func (p *proposal) guardFixed(faults *api.Faults, stored *corev1.ConfigMap) error {
	was := p.live.config.Fixed
	if stored != nil {
		was = stored.Data
	}
	p.guardToolkit(faults, was)
	if was == nil {
		return nil
	}
	format, _ := strconv.Atoi(was[layout.FixedFormat])
	known, _ := strconv.Atoi(layout.FixedFormatVersion)
	if err := checkFormat("ConfigMap "+layout.FixedSettingsName, format, known); err != nil {
		return err
	}
	for _, name := range was.Changed(p.cluster.Keeper.Fixed) {
		faults.Add(field.NewPath(name), "is fixed when a cluster is created; ConfigMap %s holds what this one was created with", layout.FixedSettingsName)
	}
	return nil
}

func (p *proposal) guardPriority(faults *api.Faults, classes []schedulingv1.PriorityClass) {
	for class, path := range p.priorityClasses() {
		if !slices.ContainsFunc(classes, func(c schedulingv1.PriorityClass) bool { return c.Name == class }) {
			faults.Add(path, "the management cluster has no priority class %s", class)
		}
	}
}

func (p *proposal) guardStorage(faults *api.Faults, classes []storagev1.StorageClass) {
	wanted, path := p.cluster.Spec.Etcd.Storage, field.NewPath("etcd", "storage")
	claims, isTemplate := p.live.claims.Items, false
	if etcd := p.live.workload(layout.Etcd); etcd != nil {
		claims, isTemplate = etcd.claims, true
	}
	if len(claims) > 0 {
		was := claims[0].Spec
		if size := was.Resources.Requests.Storage(); !size.Equal(wanted.Size) {
			faults.Add(path.Child("size"), "is fixed when a cluster is created; this one has %s", size)
		}
		// A claim, unlike its template, spells out the default class.
		if class := ptr.Deref(was.StorageClassName, ""); class != wanted.ClassName && (isTemplate || wanted.ClassName != "") {
			faults.Add(path.Child("className"), "is fixed when a cluster is created; this one has %q", class)
		}
		return
	}
	var names []string
	hasDefault := false
	for _, class := range classes {
		names = append(names, class.Name)
		hasDefault = hasDefault || class.Annotations[defaultClassAnnotation] == "true"
	}
	switch {
	case wanted.ClassName != "" && !slices.Contains(names, wanted.ClassName):
		faults.Add(path.Child("className"), "the management cluster has no storage class %s; %s", wanted.ClassName, api.Suggest(wanted.ClassName, names))
	case wanted.ClassName == "" && !hasDefault:
		p.warnings = append(p.warnings, "the management cluster has no default storage class, so etcd can use only volumes that have no class; see etcd.storage.className")
	}
}
