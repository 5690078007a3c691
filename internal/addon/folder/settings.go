package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/recipe"
)

const (
	settingsFile   = "addon.yaml"
	settingsFormat = 1
)

// settings is an add-on's addon.yaml.
type settings struct {
	Format      int    `json:"format"`
	Namespace   string `json:"namespace"`
	Description string `json:"description"`
	// Defaults are values for requests that give none.
	Defaults map[string]string `json:"defaults"`
	// Dependencies are other add-ons.
	Dependencies []string `json:"dependencies"`
	// Requires are APIs of other systems, as plural.group.
	Requires []string `json:"requires"`
	// Variables, if false, leaves ${...} and $$ as they are written.
	Variables *bool `json:"variables"`
	// WatchNamespaces are the namespaces that a CSV's operator serves.
	WatchNamespaces []string `json:"watchNamespaces"`
}

func readSettings(path string) (settings, error) {
	var s settings
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	if fields, err := kinds.ParseYAML(text); err == nil && fields == nil {
		return s, nil
	}
	faults, err := api.Decode(text, &s)
	if s.Format > settingsFormat {
		return s, fmt.Errorf("%s: has format %d, and this Planewright reads format %d", path, s.Format, settingsFormat)
	}
	if err == nil {
		err = append(faults, s.validate()...).Err()
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s settings) validate() api.Faults {
	var faults api.Faults
	checkNamespace := func(path *field.Path, name string) {
		if err := recipe.Validated(validation.IsDNS1123Label(name)); err != nil {
			faults.Add(path, "%v", err)
		}
	}
	if s.Namespace != "" {
		checkNamespace(field.NewPath("namespace"), s.Namespace)
	}
	for i, name := range s.WatchNamespaces {
		checkNamespace(field.NewPath("watchNamespaces").Index(i), name)
	}
	for i, name := range s.Requires {
		if !strings.Contains(name, ".") || len(validation.IsDNS1123Subdomain(name)) > 0 {
			faults.Add(field.NewPath("requires").Index(i), "must name an API as its CRD is named, such as clusters.cluster.x-k8s.io")
		}
	}
	return faults
}
