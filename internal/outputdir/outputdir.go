// Package outputdir writes a set as one file for each object, with a kustomization.
//
// Each file's first line names its owner and the file itself. That line alone
// decides what a later run may replace or remove, so there is no index to lose,
// and a copy under another name belongs to whoever made it.
package outputdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/internal/manifest"
)

const (
	markPrefix    = "# planewright render "
	formatVersion = "v1"
)

func mark(owner, name string) string {
	return markPrefix + formatVersion + " " + owner + " " + name + " (edits are overwritten)\n"
}

// Write makes dir hold the set, and removes the files of an earlier set of the
// same owner, a word that names the cluster. It changes nothing if a file that
// is not the owner's is in the way.
func Write(dir, owner string, set manifest.Set) error {
	files, err := layOut(owner, set)
	if err != nil {
		return err
	}
	stale, err := survey(dir, owner, files)
	if err != nil {
		return err
	}
	if err := replace(dir, files); err != nil {
		return err
	}
	for _, name := range stale {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// survey returns the owner's files that are no longer wanted.
func survey(dir, owner string, files []file) (stale []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	wanted := make(map[string]bool, len(files))
	for _, file := range files {
		wanted[file.name] = true
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		found, err := ownerOf(path, entry)
		switch {
		case err != nil:
			return nil, err
		case found == "" && wanted[entry.Name()]:
			return nil, fmt.Errorf("%s was not written by planewright: move it, or choose another directory", path)
		case found != "" && found != owner:
			return nil, fmt.Errorf("%s belongs to %q, not %q: give each a directory of its own", path, found, owner)
		case found == owner && !wanted[entry.Name()]:
			stale = append(stale, entry.Name())
		}
	}
	return stale, nil
}

// ownerOf returns the owner in the file's mark, or "" if it has none.
func ownerOf(path string, entry fs.DirEntry) (string, error) {
	if !entry.Type().IsRegular() || filepath.Ext(path) != ".yaml" {
		return "", nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	line, _, _ := bytes.Cut(content, []byte("\n"))
	rest, marked := strings.CutPrefix(string(line), markPrefix)
	words := strings.Fields(rest)
	switch {
	case !marked || len(words) == 0:
		return "", nil
	case words[0] != formatVersion:
		return "", fmt.Errorf("%s has format %q, which needs a newer planewright", path, words[0])
	case len(words) < 3 || words[2] != entry.Name():
		return "", nil
	}
	return words[1], nil
}

// replace writes every file aside before it moves any, so that a full disk
// leaves the earlier set whole.
func replace(dir string, files []file) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	aside, err := os.MkdirTemp(dir, ".planewright-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(aside)
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(aside, file.name), file.content, file.mode); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := os.Rename(filepath.Join(aside, file.name), filepath.Join(dir, file.name)); err != nil {
			return err
		}
	}
	return nil
}
