package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/layout"
)

// site is the place of one cluster in the management cluster, as one call has read it.
// A nil object is one that does not exist, or has not been read.
type site struct {
	*Fleet
	id, namespace string

	home    *corev1.Namespace
	lease   *coordinationv1.Lease
	binding *rbacv1.RoleBinding
	// stored is the ConfigMap of record and inventory.
	stored    *corev1.ConfigMap
	record    record
	inventory apply.Inventory
	live      *live
}

func (f *Fleet) site(id string) (*site, error) {
	return &site{Fleet: f, id: id, namespace: f.renderer.Namespace(id)}, f.renderer.CheckID(id)
}

// survey reads a site for a call that may write. The Lease is read before
// all else that a writer changes, so that taking it proves the rest still true.
func (f *Fleet) survey(ctx context.Context, id string) (*site, error) {
	s, err := f.site(id)
	if err != nil {
		return nil, err
	}
	reads := []func() error{f.find(ctx, "", s.namespace, &s.home), f.find(ctx, s.namespace, serviceName, &s.lease)}
	if f.role != "" {
		reads = append(reads, f.find(ctx, s.namespace, serviceName, &s.binding))
	}
	if err := together(reads...); err != nil {
		return nil, err
	}
	if s.home == nil {
		s.lease, s.binding, s.live = nil, nil, &live{}
		return s, nil
	}
	if !s.isOurs() {
		return nil, errorf(Refused, "namespace %s exists and is not this cluster's; to hand it over, give it the label %s=%s", s.namespace, layout.ClusterLabel, id)
	}
	if err := f.find(ctx, s.namespace, recordName, &s.stored)(); err != nil {
		return nil, err
	}
	if s.record, err = readRecord(s.stored); err != nil {
		return nil, err
	}
	if s.stored != nil {
		if err := decodeStored("the inventory", s.stored.Data[inventoryKey], apply.InventoryFormat, &s.inventory); err != nil {
			return nil, err
		}
	}
	if s.recorded() {
		return s, nil
	}
	return s, s.readLive(ctx)
}

// visit reads a site for a call that only reads, with what runs there.
func (f *Fleet) visit(ctx context.Context, id string) (*site, error) {
	s, err := f.site(id)
	if err != nil {
		return nil, err
	}
	err = together(f.find(ctx, "", s.namespace, &s.home), f.find(ctx, s.namespace, recordName, &s.stored), func() error { return s.readLive(ctx) })
	if err == nil && s.isOurs() {
		s.record, err = readRecord(s.stored)
	}
	if err == nil && (!s.isOurs() || !s.exists() && !s.hasRemains()) {
		err = s.notFound()
	}
	return s, err
}

func (s *site) isOurs() bool { return s.home != nil && s.home.Labels[layout.ClusterLabel] == s.id }

func (s *site) purging() bool { return s.home != nil && s.home.DeletionTimestamp != nil }

// accessible reports whether the service may yet read Secrets and write in the namespace.
// A RoleBinding takes a moment to have effect, and the Lease shows that it has.
func (s *site) accessible() bool {
	return s.home != nil && (s.role == "" || s.binding != nil && s.lease != nil)
}

// recorded reports whether the record is that of a cluster that has not been wholly deleted.
func (s *site) recorded() bool { return s.stored != nil && s.record.Phase != deleted }

// exists is true too of a control plane that was applied by other means than the service.
func (s *site) exists() bool {
	return !s.purging() && (s.recorded() || s.live.workload(layout.APIServer) != nil || s.live.workload(layout.Etcd) != nil || s.live.workload(layout.Keeper) != nil)
}

// hasRemains reports, of a cluster that does not exist, whether it once did.
func (s *site) hasRemains() bool {
	return s.stored != nil || s.live.reportMap != nil || len(s.live.claims.Items) > 0
}

func (s *site) notFound() error {
	if s.isOurs() && s.hasRemains() {
		return errorf(NotFound, "cluster %s has been deleted; only its volumes and keys are left", s.id)
	}
	return errorf(NotFound, "there is no cluster %s", s.id)
}

// etag is empty for a cluster that does not exist.
func (s *site) etag() string {
	if !s.exists() {
		return ""
	}
	return s.etagOf(s.record.Revision)
}

func (s *site) etagOf(revision int) string { return fmt.Sprintf(`"%s-%d"`, s.home.UID, revision) }

// checkPreconditions judges the call's headers against an ETag.
func (c Call) checkPreconditions(etag string) error {
	switch {
	case c.IfMatch != "" && etag == "":
		return errorf(Stale, "If-Match was given, but the cluster does not exist")
	case c.IfMatch != "" && !listsETag(c.IfMatch, etag):
		return errorf(Stale, "the cluster has changed: its ETag is now %s; plan again", etag)
	case etag != "" && listsETag(c.IfNoneMatch, etag):
		return errorf(Stale, "If-None-Match was given, but the cluster exists")
	}
	return nil
}

// listsETag forgives missing quotes, which a shell takes off so easily.
func listsETag(header, etag string) bool {
	return slices.ContainsFunc(strings.Split(header, ","), func(tag string) bool {
		tag = strings.Trim(tag, " \t\"")
		return tag == "*" || tag == strings.Trim(etag, `"`)
	})
}

// createNamespace fails if anyone else has made it meanwhile, where an apply would take it from them.
func (s *site) createNamespace(ctx context.Context, namespace *corev1.Namespace) (err error) {
	s.home, err = s.client.Create(ctx, namespace)
	if apierrors.IsForbidden(err) {
		return errorf(Refused, "the management cluster does not allow namespace %s: %v", s.namespace, err)
	}
	return failed(err, "create namespace %s", s.namespace)
}

// bind gives the service its rights in the namespace.
func (s *site) bind(ctx context.Context) (err error) {
	s.binding, err = s.client.Create(ctx, &rbacv1.RoleBinding{
		ObjectMeta: s.meta(serviceName),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: s.role},
		Subjects:   []rbacv1.Subject{s.account},
	})
	return failed(err, "create RoleBinding %s", serviceName)
}
