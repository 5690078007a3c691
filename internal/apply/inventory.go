package apply

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/internal/manifest"
)

// InventoryFormat is the newest format of Inventory that this build reads, and the one it writes.
const InventoryFormat = 1

// Inventory records what has been applied. Nothing else is ever pruned.
// The zero value is an empty one, and the caller stores it as JSON.
type Inventory struct {
	Format  int     `json:"format"`
	Entries []Entry `json:"entries,omitempty"`
}

// Entry is one object in the inventory.
type Entry struct {
	manifest.Ref
	// UID is empty until the object is known to have been applied.
	UID types.UID `json:"uid,omitempty"`
	// Content digests the JSON that was applied. It is empty while a write may be under way.
	Content string `json:"content,omitempty"`
	// Fields digests the engine's entry in the object's managedFields. The API
	// server changes that entry when anyone edits or removes one of its fields.
	Fields string `json:"fields,omitempty"`
}

func (i Inventory) check() error {
	if i.Format > InventoryFormat {
		return fmt.Errorf("the inventory has format %d, written by a newer Planewright; this one reads up to %d", i.Format, InventoryFormat)
	}
	return nil
}

// identity is the same for every version in which an object can be read.
type identity struct {
	schema.GroupKind
	namespace, name string
}

func identify(ref manifest.Ref) identity {
	return identity{schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind(), ref.Namespace, ref.Name}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}
