package folder

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/olm"
	"github.com/planewright/planewright/internal/manifest"
)

// olmPackage is a package with its version, or a dependency with the range that it accepts.
type olmPackage struct {
	name, version string
	origin        document
}

// readOLM reads a bundle or, if the CSV is not in a folder named manifests, a
// lone CSV with whatever lies beside it. Neither has variables.
func (f *Folder) readOLM(source document, others []document) error {
	csv := new(olm.CSV)
	if err := yaml.Unmarshal([]byte(source.text), csv); err != nil {
		return source.fail(err)
	}
	f.Description = cmp.Or(f.Description, csv.Spec.DisplayName)
	f.provides.name, _, _ = strings.Cut(csv.Name, ".")
	f.provides.version = csv.Spec.Version

	manifests := filepath.Dir(source.file)
	isBundle := filepath.Base(manifests) == "manifests"
	var bundled []manifest.Object
	for _, d := range others {
		var err error
		switch directory := filepath.Dir(d.file); {
		case !isBundle || directory == manifests:
			bundled, err = f.appendBundled(bundled, d)
		case directory == filepath.Join(manifests, "..", "metadata"):
			err = f.readMetadata(d)
		case strings.HasPrefix(directory, manifests+string(filepath.Separator)):
			err = d.fail(errors.New("OLM allows no folder inside manifests"))
		case isCSV(d) && filepath.Base(directory) == "manifests":
			err = d.fail(fmt.Errorf("is a second bundle beside %s: keep one version in the folder", manifests))
		case directory == f.Path && isObject(d):
			err = d.fail(errors.New("lies outside the bundle's manifests: put it into an add-on of its own that depends on this one"))
		}
		if err != nil {
			return err
		}
	}
	if err := csv.CheckOwned(bundled); isBundle && err != nil {
		return source.fail(err)
	}
	installation := olm.Installation{CSV: csv, Namespace: f.Namespace, Watched: f.settings.WatchNamespaces}
	if len(installation.Watched) == 0 {
		installation.Watched = csv.DefaultWatched(f.Namespace)
	}
	objects, requires, err := installation.Convert(bundled)
	if err != nil {
		return source.fail(err)
	}
	f.Fixed, f.Requires = objects, append(f.Requires, requires...)
	return nil
}

// isObject is false for the settings of other tools that lie beside a bundle.
func isObject(d document) bool {
	fields, _ := kinds.ParseYAML([]byte(d.text))
	return fields["apiVersion"] != nil && fields["metadata"] != nil
}

func (f *Folder) appendBundled(bundled []manifest.Object, d document) ([]manifest.Object, error) {
	objects, err := d.objects()
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		if err := olm.CheckBundled(object); err != nil {
			return nil, d.fail(err)
		}
		// As in OLM, the installation's namespace replaces the object's.
		if err := checkObjectName(object); err != nil {
			return nil, d.fail(err)
		}
		if err := f.record(object, d); err != nil {
			return nil, err
		}
	}
	return append(bundled, objects...), nil
}

// metadata is any of the files in a bundle's metadata folder.
type metadata struct {
	Annotations  map[string]any `json:"annotations"`
	Dependencies []property     `json:"dependencies"`
	Properties   []property     `json:"properties"`
}

type property struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

func (p property) text(name string) string {
	fields, _ := p.Value.(map[string]any)
	text, _ := fields[name].(string)
	return text
}

func (f *Folder) readMetadata(d document) error {
	var m metadata
	if err := yaml.Unmarshal([]byte(d.text), &m); err != nil {
		return d.fail(err)
	}
	if name, ok := m.Annotations["operators.operatorframework.io.bundle.package.v1"].(string); ok {
		f.provides.name = name
	}
	needed := slices.DeleteFunc(m.Properties, func(p property) bool { return !strings.HasSuffix(p.Type, ".required") && p.Type != "olm.constraint" })
	for _, p := range append(m.Dependencies, needed...) {
		switch strings.TrimSuffix(p.Type, ".required") {
		case "olm.package":
			f.needs = append(f.needs, olmPackage{p.text("packageName"), cmp.Or(p.text("version"), p.text("versionRange")), d})
		case "olm.gvk":
			f.Requires = append(f.Requires, kinds.UsualAPI(schema.GroupKind{Group: p.text("group"), Kind: p.text("kind")}))
		default:
			return d.fail(fmt.Errorf("has a dependency of type %s, which only OLM can resolve", p.Type))
		}
	}
	return nil
}

// resolvePackages makes the folders that hold the packages that a bundle needs its dependencies.
func (f *Folder) resolvePackages(folders []*Folder) error {
	var missing []string
	for _, need := range f.needs {
		accepts, err := semver.ParseRange(cmp.Or(need.version, ">=0.0.0"))
		if err != nil {
			return need.origin.fail(fmt.Errorf("the version of %s: %w", need.name, err))
		}
		i := slices.IndexFunc(folders, func(other *Folder) bool {
			version, err := semver.ParseTolerant(other.provides.version)
			return other.provides.name == need.name && err == nil && accepts(version)
		})
		switch {
		case i >= 0:
			f.Dependencies = append(f.Dependencies, folders[i].Name)
		// An add-on of the package's name in addon.yaml's dependencies stands for it, whatever its format.
		case !slices.Contains(f.settings.Dependencies, need.name):
			missing = append(missing, strings.TrimSpace(need.name+" "+need.version))
		}
	}
	if len(missing) > 0 {
		return f.needs[0].origin.fail(fmt.Errorf("depends on packages that the catalog lacks: %s", strings.Join(missing, ", ")))
	}
	return nil
}
