// Package addon installs operators into a guest, or renders one alone. The
// built-in ones and those of a catalog directory take the same path here, as recipes.
package addon

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/planewright/planewright/internal/addon/builtin"
	"github.com/planewright/planewright/internal/addon/folder"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/manifest"
)

// ErrUnknown is the error for a name that the catalog lacks.
var ErrUnknown = errors.New("no such add-on")

// Catalog is the add-ons that a spec may name. A nil one has the built-in
// add-ons. It never changes, and is safe for concurrent use.
type Catalog struct {
	entries map[string]*entry
}

var builtIn = sync.OnceValue(func() map[string]*entry {
	entries := map[string]*entry{}
	for _, r := range builtin.All() {
		entries[r.Name] = newEntry(r, true)
	}
	return entries
})

func (c *Catalog) all() map[string]*entry {
	if c == nil || c.entries == nil {
		return builtIn()
	}
	return c.entries
}

func (c *Catalog) names() []string { return slices.Sorted(maps.Keys(c.all())) }

// Load returns the built-in add-ons with those of a directory, if one is named.
// A broken folder is no error here, so that it stops no cluster that does not
// use it: see Problems.
func Load(directory string) (*Catalog, error) {
	if directory == "" {
		return &Catalog{}, nil
	}
	folders, err := folder.ReadAll(directory)
	if err != nil {
		return nil, err
	}
	c := &Catalog{entries: maps.Clone(builtIn())}
	for _, f := range folders {
		c.entries[f.Name] = fromFolder(f, builtIn()[f.Name])
	}
	for _, f := range folders {
		if e := c.entries[f.Name]; e.problem == nil {
			if err := c.checkDependencies([]string{f.Name}); err != nil {
				e.problem = fmt.Errorf("%s: %w", f.SettingsPath(), err)
			}
		}
	}
	return c, nil
}

func fromFolder(f *folder.Folder, namesake *entry) *entry {
	if f.Problem != nil {
		return &entry{Recipe: &recipe.Recipe{Name: f.Name}, problem: f.Problem}
	}
	e := newEntry(&f.Recipe, false)
	if namesake != nil {
		e = combine(f, namesake)
	}
	if _, err := e.prepared(); err != nil {
		e.problem = fmt.Errorf("%s: %w", f.Path, err)
	}
	return e
}

// combine lays a folder over the built-in add-on of its name. One that holds
// only CRDs replaces the minimal ones. Any other replaces the add-on, and
// borrows the minimal CRDs and the required APIs if it names none.
func combine(f *folder.Folder, namesake *entry) *entry {
	files := &f.Recipe
	isCRD := func(object manifest.Object) bool { return kinds.Of(object).Kind == kinds.CRD }
	isOther := func(object manifest.Object) bool { return !isCRD(object) }
	if files.Build == nil && !slices.ContainsFunc(files.Fixed, isOther) {
		overlaid := *namesake.Recipe
		overlaid.Fixed = append(slices.DeleteFunc(slices.Clone(overlaid.Fixed), func(minimal manifest.Object) bool {
			return slices.ContainsFunc(files.Fixed, func(full manifest.Object) bool { return keyOf(full) == keyOf(minimal) })
		}), files.Fixed...)
		overlaid.Requires = slices.Concat(overlaid.Requires, files.Requires)
		overlaid.Dependencies = slices.Concat(overlaid.Dependencies, files.Dependencies)
		return newEntry(&overlaid, true)
	}
	files.InOpenShift = namesake.InOpenShift
	if !f.StatesRequires() {
		files.Requires = slices.Concat(files.Requires, namesake.Requires)
	}
	if !slices.ContainsFunc(files.Fixed, isCRD) {
		files.Fixed = append(slices.DeleteFunc(slices.Clone(namesake.Fixed), isOther), files.Fixed...)
	}
	return newEntry(files, false)
}

// checkDependencies follows the dependencies of the last add-on in chain.
func (c *Catalog) checkDependencies(chain []string) error {
	for _, name := range c.entries[chain[len(chain)-1]].Dependencies {
		longer := append(slices.Clip(chain), name)
		switch dependency := c.entries[name]; {
		case dependency == nil:
			return fmt.Errorf("depends on %s, which the catalog lacks", name)
		case slices.Contains(chain, name):
			return fmt.Errorf("its dependencies form a circle: %s", strings.Join(longer, ", "))
		case dependency.problem != nil:
			return fmt.Errorf("depends on %s, which cannot be used", name)
		}
		if err := c.checkDependencies(longer); err != nil {
			return err
		}
	}
	return nil
}

// Problems says for each folder that cannot be used which file is at fault, and why.
func (c *Catalog) Problems() []error {
	if c == nil {
		return nil
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(c.entries)) {
		if problem := c.entries[name].problem; problem != nil {
			problems = append(problems, fmt.Errorf("the add-on %s cannot be used: %w", name, problem))
		}
	}
	return problems
}

// IsPublic reports whether an add-on's value is known to reach no Secret.
func (c *Catalog) IsPublic(addon, variable string) bool {
	e := c.all()[addon]
	return e != nil && slices.ContainsFunc(e.Variables, func(v recipe.Variable) bool { return v.Name == variable && !v.Secret })
}
