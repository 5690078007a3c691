package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Fault is one thing wrong with a request.
type Fault struct {
	// The path of the field, such as components.etcd.resources.requests.cpu.
	Field string `json:"field"`
	// What is wrong, and how to put it right.
	Detail string `json:"detail"`
}

// Faults is the error for input that can be read but is not valid.
type Faults []Fault //nolint:errname // it is a list that is filled, and only then an error

// MaxFaults bounds the answer to a request that is wrong everywhere.
const MaxFaults = 200

// Add records a fault, of the whole document if path is nil. Never pass it a secret value.
func (f *Faults) Add(path *field.Path, format string, args ...any) {
	if path == nil {
		path = field.NewPath("(document)")
	}
	if len(*f) < MaxFaults {
		*f = append(*f, Fault{Field: path.String(), Detail: fmt.Sprintf(format, args...)})
	}
}

// Merge adds those of the later faults that are not about a field that
// already has one, or about a part of it, since they only follow from the first.
func (f *Faults) Merge(later Faults) {
	earlier := *f
	for _, fault := range later {
		follows := slices.ContainsFunc(earlier, func(first Fault) bool {
			rest, below := strings.CutPrefix(fault.Field, first.Field)
			return below && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
		if !follows && len(*f) < MaxFaults && !slices.Contains(*f, fault) {
			*f = append(*f, fault)
		}
	}
}

// Err returns the faults as an error, or nil if there are none.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

// Error lists the faults, one a line.
func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, fault := range f {
		lines[i] = fault.Field + ": " + fault.Detail
	}
	return strings.Join(lines, "\n")
}

// Suggest ends a message about an unknown name with the nearest valid one or,
// if none is near, with all of them.
func Suggest(name string, valid []string) string {
	const longestName = 64
	name = strings.ToLower(name[:min(len(name), longestName)])
	nearest, distance := "", len(name)/3+2
	for _, candidate := range valid {
		if max(len(name)-len(candidate), len(candidate)-len(name)) >= distance {
			continue
		}
		if d := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); d < distance {
			nearest, distance = candidate, d
		}
	}
	switch {
	case nearest != "":
		return fmt.Sprintf("did you mean %q?", nearest)
	case len(valid) == 0:
		return "there are none to choose from"
	default:
		return "the choices are " + strings.Join(valid, ", ")
	}
}

func sortedKeys[K ~string, V any](m map[K]V) []K {
	return slices.Sorted(maps.Keys(m))
}
