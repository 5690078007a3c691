package addon

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/manifest"
)

// maxValueBytes leaves room for several values in one Secret, which holds 1 MiB.
const maxValueBytes = 256 << 10

// entry is one add-on of the catalog.
type entry struct {
	*recipe.Recipe
	builtIn bool
	// problem says why it cannot be used.
	problem error
	// prepared does once the work that no request changes.
	prepared func() (*prepared, error)
}

func newEntry(r *recipe.Recipe, builtIn bool) *entry {
	// This writes each object's kind, which must happen before they are shared.
	set, err := manifest.NewSet(r.Fixed...)
	r.Fixed = set
	e := &entry{Recipe: r, builtIn: builtIn}
	e.prepared = sync.OnceValues(func() (*prepared, error) {
		if err != nil {
			return nil, err
		}
		return e.prepare()
	})
	return e
}

// prepared is the part of an add-on that is the same for every request.
type prepared struct {
	// objects are the recipe's fixed ones, with the namespaces that they lack.
	objects []manifest.Object
	// sample is its output for default values.
	sample recipe.Output
	// namespaces need no stand-in, and ownKinds no other system.
	namespaces map[string]bool
	ownKinds   map[schema.GroupKind]bool
	ownAPIs    []string
	// presumes are the prerequisites that do not hold it back.
	presumes []api.Prerequisite
	guest    guestForm
}

func (e *entry) prepare() (*prepared, error) {
	p := &prepared{namespaces: map[string]bool{}, ownKinds: map[schema.GroupKind]bool{}}
	var faults api.Faults
	if p.sample = e.output(recipe.Values{Sample: true}, field.NewPath("defaults"), &faults); len(faults) > 0 {
		return nil, errors.New(faults.Error())
	}
	for _, object := range slices.Concat(e.Fixed, p.sample.Objects) {
		if kind, _, ok := kinds.Defined(object); ok {
			p.ownKinds[kind], p.ownAPIs = true, append(p.ownAPIs, object.GetName())
		}
	}
	standIns := missingNamespaces(nil, e.Fixed, p.sample.Objects)
	p.objects = slices.Concat(standIns, e.Fixed)
	for _, object := range p.objects {
		if _, ok := object.(*corev1.Namespace); ok {
			p.namespaces[object.GetName()] = true
		}
	}
	if err := p.guest.prepare(e, p); err != nil {
		return nil, err
	}
	p.presumes = e.presumed(p)
	return p, nil
}

// missingNamespaces returns a stand-in for each namespace that objects use and
// that neither they, others nor known have. A stand-in changes no namespace that exists.
func missingNamespaces(known map[string]bool, objects, others []manifest.Object) []manifest.Object {
	var standIns []manifest.Object
	for _, object := range objects {
		name := object.GetNamespace()
		if name == "" || known[name] || kinds.IsSystemNamespace(name) {
			continue
		}
		isIt := func(other manifest.Object) bool {
			_, ok := other.(*corev1.Namespace)
			return ok && other.GetName() == name
		}
		if !slices.ContainsFunc(standIns, isIt) && !slices.ContainsFunc(objects, isIt) && !slices.ContainsFunc(others, isIt) {
			standIns = append(standIns, &corev1.Namespace{
				APIVersion: "v1", Kind: "Namespace",
				Name: name, Annotations: map[string]string{manifest.CreateOnly: "true"},
			})
		}
	}
	return standIns
}

// build checks values and returns the objects that depend on them. If it adds faults, its result is empty.
func (e *entry) build(p *prepared, given map[string]api.SecretValue, path *field.Path, faults *api.Faults) (recipe.Output, bool) {
	var found api.Faults
	var out recipe.Output
	if e.checkValues(given, path, &found); len(found) == 0 {
		out = e.output(recipe.Values{Given: given}, path, &found)
	}
	if len(found) > 0 {
		faults.Merge(found)
		return recipe.Output{}, false
	}
	out.Objects = append(out.Objects, missingNamespaces(p.namespaces, slices.Concat(out.Objects, out.Confidential), nil)...)
	return out, true
}

func (e *entry) output(values recipe.Values, path *field.Path, faults *api.Faults) recipe.Output {
	if e.Build == nil {
		return recipe.Output{}
	}
	out := e.Build(values)
	// A value that fits nowhere is reported once, and in a fixed order.
	problems := map[string]string{}
	for _, problem := range out.Problems {
		if earlier, ok := problems[problem.Variable]; !ok || problem.Detail < earlier {
			problems[problem.Variable] = problem.Detail
		}
	}
	for _, variable := range slices.Sorted(maps.Keys(problems)) {
		if variable == "" {
			faults.Add(path, "%s", problems[variable])
		} else {
			faults.Add(path.Child(variable), "%s", problems[variable])
		}
	}
	if _, err := manifest.NewSet(slices.Concat(out.Objects, out.Confidential)...); err != nil {
		faults.Add(path, "%v", err)
	}
	return out
}

func (e *entry) checkValues(given map[string]api.SecretValue, path *field.Path, faults *api.Faults) {
	known := 0
	for _, variable := range e.Variables {
		value, ok := given[variable.Name]
		if ok {
			known++
		}
		if detail := checkValue(variable, value, ok); detail != "" {
			faults.Add(path.Child(variable.Name), "%s", detail)
		}
	}
	if known == len(given) {
		return
	}
	names := e.VariableNames()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) && len(*faults) < api.MaxFaults {
			// In {NAME:value} the value, which may be secret, has become part of the name.
			name = variablePrefix(name)
			faults.Add(path.Child(api.Printable(name)), "is not a value of %s; %s", e.Name, api.Suggest(name, names))
		}
	}
}

func variablePrefix(name string) string {
	for i, c := range name {
		if c == ':' || c == '=' {
			return name[:i+1] + "..."
		}
	}
	return name
}

func checkValue(variable recipe.Variable, value api.SecretValue, isGiven bool) string {
	switch {
	case !isGiven && variable.Required:
		return "is required"
	case value.SecretRef != nil && !variable.TakesSecretRef:
		return "cannot be a secretRef: only a value that is the whole of a Secret's key, and used nowhere else, can"
	case len(value.Value) > maxValueBytes:
		return "is larger than the limit of 256 KiB"
	case value.Value != "" && variable.Check != nil:
		if err := variable.Check(value.Value); err != nil {
			return err.Error()
		}
	}
	return ""
}

// foreignAPIs appends the APIs of those objects that neither Kubernetes nor the add-on defines.
func (e *entry) foreignAPIs(p *prepared, apis []string, objects []manifest.Object) []string {
	for _, object := range objects {
		if kind := kinds.Of(object); !kinds.IsBuiltIn(kind.Group) && !p.ownKinds[kind] {
			apis = append(apis, e.apiOf(kind))
		}
	}
	return apis
}

// apiOf names a kind's API. Only a cluster knows an irregular plural, so one
// that the add-on lists for the same group and stem comes before the usual one.
func (e *entry) apiOf(kind schema.GroupKind) string {
	usual := kinds.UsualAPI(kind)
	if slices.Contains(e.Requires, usual) {
		return usual
	}
	stem := strings.ToLower(kind.Kind[:max(len(kind.Kind)-2, 1)])
	for _, listed := range e.Requires {
		plural, group, _ := strings.Cut(listed, ".")
		if group == kind.Group && strings.HasPrefix(plural, stem) && len(plural) <= len(kind.Kind)+len("ies") {
			return listed
		}
	}
	return usual
}

// sortedAPIs lists each of the APIs once, without the add-on's own.
func (p *prepared) sortedAPIs(apis ...[]string) []string {
	all := slices.DeleteFunc(slices.Concat(apis...), func(name string) bool { return slices.Contains(p.ownAPIs, name) })
	slices.Sort(all)
	return slices.Compact(all)
}
