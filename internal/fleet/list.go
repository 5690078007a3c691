package fleet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
)

const defaultPageSize = 100

// List returns a page of clusters, with one call to the management cluster and six
// for each hundred. States come from the API server's cache, and may be a moment old.
func (f *Fleet) List(ctx context.Context, limit int, continueToken string) (*api.ClusterList, error) {
	var namespaces corev1.NamespaceList
	options := metav1.ListOptions{LabelSelector: layout.ClusterLabel, Limit: int64(cmp.Or(limit, defaultPageSize)), Continue: continueToken}
	err := f.list(ctx, "", options, &namespaces)()
	if continueToken != "" && (apierrors.IsBadRequest(err) || apierrors.IsResourceExpired(err)) {
		return nil, api.Faults{{Field: "continue", Detail: "is not valid, or has expired; start again from the first page"}}
	}
	if err != nil {
		return nil, err
	}
	var sites []*site
	for i, namespace := range namespaces.Items {
		// Another service, with another prefix, may share the management cluster.
		if s, err := f.site(namespace.Labels[layout.ClusterLabel]); err == nil && s.namespace == namespace.Name {
			s.home, s.live = &namespaces.Items[i], &live{}
			sites = append(sites, s)
		}
	}
	page := &api.ClusterList{Items: []api.Summary{}, Continue: namespaces.Continue}
	// Workloads are large, so only a hundred clusters' are held at a time.
	for some := range slices.Chunk(sites, defaultPageSize) {
		if err := f.readAll(ctx, some); err != nil {
			return nil, err
		}
		for _, s := range some {
			if summary, ok := s.summary(); ok {
				page.Items = append(page.Items, summary)
			}
		}
		clear(some)
	}
	return page, nil
}

// summary does not let one cluster that cannot be read spoil the page. Its status says what is wrong.
func (s *site) summary() (summary api.Summary, isCluster bool) {
	var err error
	if s.record, err = readRecord(s.stored); err != nil || s.live.decode() != nil {
		return api.Summary{ID: s.id, Namespace: s.namespace, State: api.StateIncomplete}, true
	}
	return s.status().Summary, s.exists() || s.hasRemains()
}

// readAll reads across namespaces what visit reads in one.
func (f *Fleet) readAll(ctx context.Context, sites []*site) error {
	byNamespace, ids := map[string]*site{}, make([]string, len(sites))
	for i, s := range sites {
		byNamespace[s.namespace], ids[i] = s, s.id
	}
	// Version 0 is answered from the cache. Any other may read every such object from etcd.
	options := metav1.ListOptions{LabelSelector: layout.ClusterLabel + " in (" + strings.Join(ids, ",") + ")", ResourceVersion: "0"}
	configMaps := func(name string, target func(*site) **corev1.ConfigMap) func() error {
		return func() error {
			var found corev1.ConfigMapList
			named := options
			named.FieldSelector = "metadata.name=" + name
			err := f.list(ctx, "", named, &found)()
			for i, configMap := range found.Items {
				if s := byNamespace[configMap.Namespace]; s != nil {
					*target(s) = &found.Items[i]
				}
			}
			return err
		}
	}
	var deployments appsv1.DeploymentList
	var sets appsv1.StatefulSetList
	err := together(
		f.list(ctx, "", options, &deployments),
		f.list(ctx, "", options, &sets),
		configMaps(recordName, func(s *site) **corev1.ConfigMap { return &s.stored }),
		configMaps(layout.KeeperConfigName, func(s *site) **corev1.ConfigMap { return &s.live.configMap }),
		configMaps(layout.KeeperStatusName, func(s *site) **corev1.ConfigMap { return &s.live.reportMap }),
		configMaps(guest.IndexName, func(s *site) **corev1.ConfigMap { return &s.live.indexMap }))
	for _, w := range workloadsIn(deployments, sets) {
		if s := byNamespace[w.Namespace]; s != nil {
			s.live.workloads = append(s.live.workloads, w)
		}
	}
	return err
}
