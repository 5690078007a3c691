// Package folder reads add-ons from a catalog directory.
package folder

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/olm"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/manifest"
)

// Folder is one add-on of a catalog directory.
type Folder struct {
	recipe.Recipe
	Path string
	// Problem says why it cannot be used, and names the file.
	Problem error

	settings settings
	origins  map[manifest.Ref]document
	// provides and needs are OLM's packages.
	provides olmPackage
	needs    []olmPackage
}

// ReadAll reads each folder of a directory. A broken one has a Problem.
func ReadAll(directory string) ([]*Folder, error) {
	paths, files, err := list(directory)
	if err != nil {
		return nil, fmt.Errorf("read the catalog: %w", err)
	}
	if i := slices.IndexFunc(files, isManifest); i >= 0 && len(paths) == 0 {
		return nil, fmt.Errorf("read the catalog: %s lies in no add-on's folder; the catalog has one folder for each add-on, named after it", files[i])
	}
	folders := make([]*Folder, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		f := &Folder{Name: filepath.Base(path), Path: path, origins: map[manifest.Ref]document{}}
		folders[i] = f
		group.Go(func() error {
			f.Problem = f.read()
			return nil
		})
	}
	err = group.Wait()
	for _, f := range folders {
		if f.Problem == nil {
			f.Problem = f.resolvePackages(folders)
		}
	}
	return folders, err
}

// SettingsPath is where the folder's addon.yaml is, or would be.
func (f *Folder) SettingsPath() string { return filepath.Join(f.Path, settingsFile) }

// StatesRequires reports whether its addon.yaml has a list of required APIs, even an empty one.
func (f *Folder) StatesRequires() bool { return f.settings.Requires != nil }

func (f *Folder) read() (err error) {
	if len(validation.IsDNS1123Label(f.Name)) > 0 {
		return fmt.Errorf("%s: an add-on's name has at most 63 lower-case letters, digits and dashes", f.Path)
	}
	if f.settings, err = readSettings(f.SettingsPath()); err != nil {
		return err
	}
	f.Description, f.Namespace = f.settings.Description, cmp.Or(f.settings.Namespace, f.Name)
	f.Requires, f.Dependencies = f.settings.Requires, f.settings.Dependencies

	files, err := findManifests(f.Path, 0)
	if err != nil {
		return err
	}
	var documents []document
	for _, file := range files {
		if file == filepath.Join(f.Path, "addon.yml") {
			return fmt.Errorf("%s: rename it to %s", file, settingsFile)
		}
		if file == f.SettingsPath() {
			continue
		}
		more, err := readDocuments(file)
		if err != nil {
			return err
		}
		documents = append(documents, more...)
	}
	if i := slices.IndexFunc(documents, isCSV); i >= 0 {
		err = f.readOLM(documents[i], slices.Delete(slices.Clone(documents), i, i+1))
	} else {
		err = f.readPlain(documents)
	}
	if err != nil {
		return err
	}
	if len(f.Fixed) == 0 && f.Build == nil {
		return fmt.Errorf("%s: holds no objects in .yaml, .yml or .json files", f.Path)
	}
	return f.applyDefaults()
}

func isCSV(d document) bool {
	if !strings.Contains(d.text, olm.Kind) {
		return false
	}
	fields, _ := kinds.ParseYAML([]byte(d.text)) // reading it as an object reports what is wrong
	return fields["kind"] == olm.Kind
}

func checkObjectNamespace(object manifest.Object) error {
	if ref := manifest.RefOf(object); ref.Namespace != "" {
		if err := recipe.Validated(kinds.CheckName("Namespace", ref.Namespace)); err != nil {
			return fmt.Errorf("%s: metadata.namespace: %w", ref, err)
		}
	}
	return nil
}

func checkObjectName(object manifest.Object) error {
	// Other kinds have rules of their own.
	if ref := manifest.RefOf(object); kinds.GoType(ref.APIVersion, ref.Kind) != nil {
		if err := recipe.Validated(kinds.CheckName(ref.Kind, ref.Name)); err != nil {
			return fmt.Errorf("%s: metadata.name: %w", ref, err)
		}
	}
	return nil
}

// record notes where an object comes from, and refuses a second of the same name.
func (f *Folder) record(object manifest.Object, origin document) error {
	ref := manifest.RefOf(object)
	if earlier, twice := f.origins[ref]; twice {
		return origin.fail(fmt.Errorf("%s is also defined in %s", ref, earlier))
	}
	f.origins[ref] = origin
	return nil
}
