package conformance

import (
	"fmt"
	"strings"
)

// Compare returns one line for each object or scalar in which ours differ from the reference:
//
//	added Secret/token
//	removed Pod/bootstrapper
//	added Deployment/api pod.containers[api].args[--v] "2"
//	removed Deployment/api pod.volumes[logs].emptyDir {}
//	changed ConfigMap/api data[config.yaml].servingInfo.port 443 -> 8443
//
// "pod" stands for spec.template.spec. Files in ConfigMaps and Secrets are
// parsed, flags and named list items are matched by name, and values that
// Kubernetes would default to count as absent.
func Compare(reference, ours []Document) []string {
	var lines []string
	theirs, mine := byName(reference), byName(ours)
	for _, name := range sortedUnion(theirs, mine) {
		switch {
		case theirs[name] == nil:
			lines = append(lines, "added "+name)
		case mine[name] == nil:
			lines = append(lines, "removed "+name)
		default:
			lines = append(lines, compareFields(name, fieldsOf(theirs[name]), fieldsOf(mine[name]))...)
		}
	}
	return lines
}

func byName(documents []Document) map[string]Document {
	named := make(map[string]Document, len(documents))
	for _, document := range documents {
		named[document.String()] = document
	}
	return named
}

func compareFields(object string, theirs, mine fields) []string {
	var lines []string
	for _, at := range sortedUnion(theirs, mine) {
		where := object + " " + strings.Replace(at, "spec.template.spec.", "pod.", 1)
		switch was, is := theirs[at], mine[at]; {
		case was == is:
		case was == "":
			lines = append(lines, fmt.Sprintf("added %s %s", where, is))
		case is == "":
			lines = append(lines, fmt.Sprintf("removed %s %s", where, was))
		default:
			lines = append(lines, fmt.Sprintf("changed %s %s -> %s", where, was, is))
		}
	}
	return lines
}
