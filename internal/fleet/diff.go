package fleet

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apijson "k8s.io/apimachinery/pkg/util/json"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/controlplane/openshift"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	maxDiffBytes = 64 << 10
	changedMask  = "<masked, changed>"
)

// addDiffs takes the changes of the proposal's plan, in its order.
func (p *proposal) addDiffs(ctx context.Context, changes []api.Change) error {
	shown := map[string]bool{}
	for i, change := range p.plan.Changes {
		if change.Action != api.ActionCreate && (change.Action != api.ActionUpdate || change.After == nil) {
			continue
		}
		text, err := objectDiff(change)
		if err != nil {
			return fmt.Errorf("compare %s: %w", change.Ref, err)
		}
		if stream, ok := streamOf(change.Object); ok && !shown[stream] {
			shown[stream] = true
			unpacked, err := p.streamDiff(ctx, stream)
			if err != nil {
				return err
			}
			text += unpacked
		}
		changes[i].Diff = abridged(text)
	}
	return nil
}

func fieldsOf(object manifest.Object) (fields map[string]any, err error) {
	data, err := manifest.JSON(object)
	if err == nil {
		err = apijson.Unmarshal(data, &fields)
	}
	return fields, err
}

func objectDiff(change *apply.Change) (diff string, err error) {
	before, after := change.Before, change.After
	if after == nil {
		if after, err = fieldsOf(change.Object); err != nil {
			return "", err
		}
	}
	if change.Ref.Kind == "Secret" {
		maskSecret(before, after)
	}
	openshift.MaskPlainSecrets(change.Ref, before)
	openshift.MaskPlainSecrets(change.Ref, after)
	hide(before, after, "binaryData", "<binary>", "<binary, changed>")
	return unified("", before, after)
}

func unified(title string, before, after map[string]any) (string, error) {
	old := ""
	text, err := manifest.Marshal(after)
	if err == nil && before != nil {
		old, err = manifest.Marshal(before)
	}
	return udiff.Unified("live"+title, "planned"+title, old, text), err
}

func maskSecret(before, after map[string]any) {
	hide(before, after, "data", api.Mask, changedMask)
	hide(before, after, "stringData", api.Mask, changedMask)
}

// hide replaces the values under a field, in a way that still shows which of them change.
func hide(before, after map[string]any, field, same, changed string) {
	old, _ := before[field].(map[string]any)
	values, _ := after[field].(map[string]any)
	for key, value := range values {
		if was, existed := old[key]; existed && !reflect.DeepEqual(was, value) {
			values[key] = changed
		} else {
			values[key] = same
		}
	}
	for key := range old {
		old[key] = same
	}
}

// streamOf names the stream of guest objects of which a ConfigMap carries a compressed piece.
// Its carriers are named STREAM.1, STREAM.2 and so on.
func streamOf(object manifest.Object) (string, bool) {
	if carrier, ok := object.(*corev1.ConfigMap); ok && carrier.BinaryData[guest.PieceKey] != nil {
		return strings.TrimSuffix(carrier.Name, path.Ext(carrier.Name)), true
	}
	return "", false
}

// streamDiff compares a compressed stream object by object. One that comes or goes is only named.
func (p *proposal) streamDiff(ctx context.Context, stream string) (string, error) {
	var live, planned []byte
	for piece := 1; p.home != nil; piece++ {
		var carrier *corev1.ConfigMap
		if err := p.find(ctx, p.namespace, stream+"."+strconv.Itoa(piece), &carrier)(); err != nil {
			return "", err
		}
		if carrier == nil {
			break
		}
		live = append(live, carrier.BinaryData[guest.PieceKey]...)
	}
	for _, object := range p.cluster.Objects {
		if name, _ := streamOf(object); name == stream {
			planned = append(planned, object.(*corev1.ConfigMap).BinaryData[guest.PieceKey]...)
		}
	}
	before, after := unpack(live), unpack(planned)
	var text strings.Builder
	for _, name := range differing(before, after) {
		old, existed := before[name].(map[string]any)
		object, stays := after[name].(map[string]any)
		switch {
		case !existed:
			fmt.Fprintf(&text, "+guest object %s\n", name)
		case !stays:
			fmt.Fprintf(&text, "-guest object %s\n", name)
		default:
			changes, err := unified(" guest object "+name, old, object)
			if err != nil {
				return "", err
			}
			text.WriteString(changes)
		}
	}
	return text.String(), nil
}

// unpack returns a stream's objects by name. Of one that is absent or damaged it returns what it can read.
func unpack(compressed []byte) map[string]any {
	objects := map[string]any{}
	text, _ := decompress(compressed)
	for line := range bytes.Lines(text) {
		var object unstructured.Unstructured
		if apijson.Unmarshal(line, &object.Object) == nil && object.GetKind() != "" {
			objects[manifest.RefOf(&object).String()] = object.Object
		}
	}
	return objects
}

func abridged(diff string) string {
	if len(diff) <= maxDiffBytes {
		return diff
	}
	end := strings.LastIndexByte(diff[:maxDiffBytes], '\n') + 1
	return fmt.Sprintf("%s… and %d more lines\n", diff[:end], strings.Count(diff[end:], "\n"))
}
