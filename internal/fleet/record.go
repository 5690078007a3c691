package fleet

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/layout"
)

// The record is a ConfigMap, so that guards and the list can read it without rights to Secrets.
const (
	recordName   = "planewright-record"
	recordKey    = "record.json"
	inventoryKey = "inventory.json"
	recordFormat = 1
)

// phase is how far the last call got. It is stored before a call's first write to the set, and after its last.
type phase string

const (
	applying phase = "applying"
	applied  phase = "applied"
	deleting phase = "deleting"
	deleted  phase = "deleted"
)

// record is what the service remembers about a cluster. It outlives DELETE.
type record struct {
	Format   int   `json:"format"`
	Phase    phase `json:"phase"`
	Revision int   `json:"revision"`
	// Digest covers the revision's spec and what it rendered to.
	Digest string `json:"digest"`
	// Replaces is the ETag before this revision, so that a conditional call that was cut short can be repeated.
	Replaces           string             `json:"replaces,omitempty"`
	DeletionProtection bool               `json:"deletionProtection,omitempty"`
	Workloads          []string           `json:"workloads"`
	Prerequisites      []api.Prerequisite `json:"prerequisites,omitempty"`
	past
}

// readRecord returns the zero record for a cluster that has none.
func readRecord(stored *corev1.ConfigMap) (r record, err error) {
	if stored == nil {
		return r, nil
	}
	return r, decodeStored("ConfigMap "+recordName, stored.Data[recordKey], recordFormat, &r)
}

// decodeStored reads JSON that states its format. That comes first, since a newer one may not fit.
func decodeStored(what, text string, known int, into any) error {
	var header struct {
		Format int `json:"format"`
	}
	err := json.Unmarshal([]byte(text), &header)
	if err == nil {
		if err := checkFormat(what, header.Format, known); err != nil {
			return err
		}
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return errorf(Refused, "%s is damaged: %v", what, err)
	}
	return nil
}

// saveRecord fails as Busy if another call has written the record since the site was read.
func (s *site) saveRecord(ctx context.Context, inventory apply.Inventory) error {
	s.record.Format = recordFormat
	text, err := json.Marshal(s.record)
	if err != nil {
		return err
	}
	entries, err := json.Marshal(inventory)
	if err != nil {
		return err
	}
	object := &corev1.ConfigMap{ObjectMeta: s.meta(recordName), Data: map[string]string{recordKey: string(text), inventoryKey: string(entries)}}
	if s.stored != nil {
		object.ResourceVersion = s.stored.ResourceVersion
	}
	s.stored, err = s.client.Save(ctx, object)
	return failed(err, "write ConfigMap %s", recordName)
}

func (s *site) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name, Labels: map[string]string{layout.ClusterLabel: s.id}}
}
