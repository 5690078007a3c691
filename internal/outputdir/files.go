package outputdir

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"

	"github.com/planewright/planewright/internal/manifest"
)

const kustomizationName = "kustomization.yaml"

type file struct {
	name    string
	content []byte
	mode    fs.FileMode
}

type kustomization struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Resources  []string `json:"resources"`
}

func layOut(owner string, set manifest.Set) ([]file, error) {
	index := kustomization{APIVersion: "kustomize.config.k8s.io/v1beta1", Kind: "Kustomization", Resources: []string{}}
	files := make([]file, 0, len(set)+1)
	taken := make(map[string]bool, len(set))
	for _, object := range set {
		ref := manifest.RefOf(object)
		name := fileName(ref, taken)
		taken[name] = true
		content, err := manifest.Set{object}.AppendYAML([]byte(mark(owner, name)))
		if err != nil {
			return nil, err
		}
		mode := fs.FileMode(0o644)
		if ref.Kind == "Secret" {
			mode = 0o600
		}
		files = append(files, file{name, content, mode})
		index.Resources = append(index.Resources, name)
	}
	text, err := manifest.Marshal(index)
	return append(files, file{kustomizationName, []byte(mark(owner, kustomizationName) + text), 0o644}), err
}

// fileName is kind_namespace_name.yaml, in characters that every file system
// takes. It has no position in it, so that a new object renames no other file.
func fileName(ref manifest.Ref, taken map[string]bool) string {
	stem := ref.Kind + "_" + ref.Name
	if ref.Namespace != "" {
		stem = ref.Kind + "_" + ref.Namespace + "_" + ref.Name
	}
	stem = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(stem))
	const longest = 200
	if len(stem) > longest || taken[stem+".yaml"] {
		digest := sha256.Sum256([]byte(ref.APIVersion + " " + ref.String()))
		stem = fmt.Sprintf("%.*s_%x", longest, stem, digest[:8])
	}
	return stem + ".yaml"
}
