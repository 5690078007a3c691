package layout

import "strings"

// RolledOutKey is the key of the keeper's status that appears once all API
// servers run the minor of version. A container that must not run ahead of
// them takes a variable from it, and so cannot start sooner.
func RolledOutKey(version string) string {
	major, rest, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	minor, _, _ := strings.Cut(rest, ".")
	return "rolled-out-" + major + "." + minor
}
