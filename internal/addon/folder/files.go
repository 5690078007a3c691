package folder

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// maxDepth also ends a loop of symbolic links.
const maxDepth = 8

// document is one YAML document of a file.
type document struct {
	file string
	// number counts from 1, and is 0 in a file's only document.
	number int
	text   string
}

func (d document) String() string {
	if d.number == 0 {
		return d.file
	}
	return fmt.Sprintf("%s, document %d", d.file, d.number)
}

func (d document) fail(err error) error { return fmt.Errorf("%s: %w", d, err) }

// list returns the directories and files in a directory, following symbolic
// links and leaving out hidden names, as a mounted ConfigMap needs.
func list(directory string) (directories, files []string, err error) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(directory, entry.Name())
		// A broken link counts as a file, so that reading it reports it.
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			directories = append(directories, path)
		} else {
			files = append(files, path)
		}
	}
	return directories, files, nil
}

func isManifest(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file)))
}

func findManifests(directory string, depth int) ([]string, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("%s: is more than %d folders deep", directory, maxDepth)
	}
	directories, files, err := list(directory)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !isManifest(file) })
	for _, below := range directories {
		more, err := findManifests(below, depth+1)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	return files, nil
}

func readDocuments(path string) ([]document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := yaml.NewYAMLReader(bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop))))
	var documents []document
	for {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		documents = append(documents, document{file: path, number: len(documents) + 1, text: string(text)})
	}
	if len(documents) == 1 {
		documents[0].number = 0
	}
	return documents, nil
}

// objects reads a document that has no variables.
func (d document) objects() ([]manifest.Object, error) {
	fields, err := kinds.ParseYAML([]byte(d.text))
	if err != nil {
		return nil, d.fail(err)
	}
	return d.decode(fields)
}

func (d document) decode(fields map[string]any) ([]manifest.Object, error) {
	// clusterctl's metadata.yaml lies beside a provider's components, and is no object.
	if fields == nil || fields["kind"] == "Metadata" && strings.HasPrefix(fmt.Sprint(fields["apiVersion"]), "clusterctl.") {
		return nil, nil
	}
	if kinds.IsList(fields) {
		return d.decodeItems(fields["items"])
	}
	object, err := kinds.Decode(fields)
	if err != nil {
		return nil, d.fail(err)
	}
	// A hook for deletion would run at once, and may remove the add-on's custom resources.
	for event := range strings.SplitSeq(object.GetAnnotations()["helm.sh/hook"], ",") {
		if event = strings.TrimSpace(event); strings.HasSuffix(event, "-delete") {
			return nil, d.fail(fmt.Errorf("%s is Helm's %s hook, and would run on installation: use `helm template --no-hooks`", manifest.RefOf(object), event))
		}
	}
	data, err := manifest.JSON(object)
	if err != nil {
		return nil, d.fail(err)
	}
	if len(data) > guest.MaxObjectBytes {
		return nil, d.fail(fmt.Errorf("%s has %d bytes as JSON, more than the 1.5 MiB that etcd stores", manifest.RefOf(object), len(data)))
	}
	return []manifest.Object{object}, nil
}

func (d document) decodeItems(list any) (objects []manifest.Object, err error) {
	items, ok := list.([]any)
	if !ok && list != nil {
		return nil, d.fail(errors.New("items is not a list"))
	}
	for i, item := range items {
		fields, ok := item.(map[string]any)
		if !ok {
			return nil, d.fail(fmt.Errorf("items[%d] is not a Kubernetes object", i))
		}
		more, err := d.decode(fields)
		if err != nil {
			return nil, err
		}
		objects = append(objects, more...)
	}
	return objects, nil
}
