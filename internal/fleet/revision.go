package fleet

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
)

// A revision is a Secret, since its spec holds secret values. Its annotation
// lets the history be listed without reading any.
const (
	revisionLabel      = "planewright.io/revision"
	revisionAnnotation = "planewright.io/revision"
	revisionSpecKey    = "spec.json.gz"
	revisionSetKey     = "manifests.json.gz"
	revisionFormat     = 1
	keptRevisions      = 10
)

type revisionHeader struct {
	Format int `json:"format"`
	api.Revision
}

// revisionContent has the set beside the spec, since a newer Planewright may render the spec otherwise.
type revisionContent struct {
	spec, maskedSet []byte
	digest          string
}

func revisionName(number int) string { return layout.RevisionPrefix + strconv.Itoa(number) }

func contentOf(cluster *render.Cluster) (*revisionContent, error) {
	spec, err := json.Marshal(cluster.Spec)
	if err != nil {
		return nil, err
	}
	masked, err := maskedSet(cluster.Objects)
	if err != nil {
		return nil, err
	}
	set, err := masked.AppendList(nil)
	if err != nil {
		return nil, err
	}
	return &revisionContent{spec: spec, maskedSet: set, digest: guest.Digest(slices.Concat(spec, set))}, nil
}

// maskedSet puts api.Mask, which is not base64 and so cannot be applied, in place of every Secret's values.
func maskedSet(set manifest.Set) (manifest.Set, error) {
	masked := slices.Clone(set)
	for i, object := range set {
		if manifest.RefOf(object).Kind != "Secret" {
			continue
		}
		fields, err := fieldsOf(object)
		if err != nil {
			return nil, err
		}
		maskSecret(nil, fields)
		masked[i] = &unstructured.Unstructured{Object: fields}
	}
	return masked, nil
}

func (s *site) saveRevision(ctx context.Context, revision api.Revision, content *revisionContent) error {
	header, err := json.Marshal(revisionHeader{revisionFormat, revision})
	if err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: s.meta(revisionName(revision.Revision)), Data: map[string][]byte{}}
	secret.Labels[revisionLabel] = strconv.Itoa(revision.Revision)
	secret.Annotations = map[string]string{revisionAnnotation: string(header)}
	spec, set := compress(content.spec), compress(content.maskedSet)
	if secret.Data[revisionSpecKey] = spec; len(spec)+len(set) <= corev1.MaxSecretSize {
		secret.Data[revisionSetKey] = set
	}
	return together(
		func() error {
			_, err := s.client.Create(ctx, secret)
			if apierrors.IsAlreadyExists(err) { // from a call that died before it wrote the record
				_, err = s.client.Update(ctx, secret)
			}
			return failed(err, "write Secret %s", secret.Name)
		},
		func() error { return s.dropOldRevisions(ctx, revision) })
}

// dropOldRevisions spares the one that a rollback restores, since repeating the call needs it.
func (s *site) dropOldRevisions(ctx context.Context, newest api.Revision) error {
	if newest.Revision <= keptRevisions {
		return nil
	}
	selector := fmt.Sprintf("%s<%d,%[1]s!=%[3]d", revisionLabel, newest.Revision-keptRevisions+1, newest.RollbackOf)
	old, err := s.listRevisions(ctx, selector)
	if err != nil {
		return err
	}
	for _, secret := range old {
		if err := s.client.Delete[corev1.Secret](ctx, s.namespace, secret.Name, secret.UID); err != nil {
			return failed(err, "delete Secret %s", secret.Name)
		}
	}
	return nil
}

// listRevisions leaves out Secrets that only bear the label, such as someone's copy of a revision.
func (s *site) listRevisions(ctx context.Context, selector string) ([]kube.Metadata, error) {
	secrets, err := s.client.ListMetadata(ctx, kube.ResourceOf[corev1.Secret](), s.namespace, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, failed(err, "list revisions")
	}
	return slices.DeleteFunc(secrets.Items, func(secret kube.Metadata) bool {
		return secret.Name != layout.RevisionPrefix+secret.Labels[revisionLabel]
	}), nil
}

func compress(data []byte) []byte {
	var compressed bytes.Buffer
	// With a valid level and a buffer to write to, nothing here can fail.
	writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return compressed.Bytes()
}

// decompress is bounded, since those who may write in the namespace are trusted less than the service.
func decompress(data []byte) ([]byte, error) {
	const limit = 32 << 20
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, limit))
}

func readHeader(secret metav1.Object) (header revisionHeader, err error) {
	return header, decodeStored("Secret "+secret.GetName(), secret.GetAnnotations()[revisionAnnotation], revisionFormat, &header)
}

// readRevision returns a revision's spec and, unless it was too large to store, its compressed set.
func (s *site) readRevision(ctx context.Context, number int) (*api.Cluster, []byte, error) {
	if s.stored == nil {
		return nil, nil, errorf(NotFound, "cluster %s was not applied by this service, and so has no revisions", s.id)
	}
	var secret *corev1.Secret
	if err := s.find(ctx, s.namespace, revisionName(number), &secret)(); err != nil {
		return nil, nil, err
	}
	if secret == nil || number > s.record.Revision {
		return nil, nil, errorf(NotFound, "cluster %s has no revision %d; the newest is %d, and the last %d are kept", s.id, number, s.record.Revision, keptRevisions)
	}
	if _, err := readHeader(secret); err != nil {
		return nil, nil, err
	}
	text, err := decompress(secret.Data[revisionSpecKey])
	if err != nil {
		return nil, nil, errorf(Refused, "Secret %s is damaged: %v", secret.Name, err)
	}
	// A field that this build does not know would otherwise be dropped without a word.
	decoder, spec := json.NewDecoder(bytes.NewReader(text)), new(api.Cluster)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(spec); err != nil {
		return nil, nil, errorf(Refused, "the spec of revision %d cannot be read, perhaps because a newer Planewright stored it: %v", number, err)
	}
	return spec, secret.Data[revisionSetKey], nil
}
