package guestobjects

import (
	"strings"

	"github.com/planewright/planewright/internal/manifest"
)

type definitionSpec struct {
	Group    string              `json:"group"`
	Names    definitionNames     `json:"names"`
	Scope    string              `json:"scope"`
	Versions []definitionVersion `json:"versions"`
}

type definitionNames struct {
	Kind       string   `json:"kind"`
	ListKind   string   `json:"listKind"`
	Plural     string   `json:"plural"`
	Singular   string   `json:"singular"`
	Categories []string `json:"categories,omitempty"`
}

type definitionVersion struct {
	Name    string `json:"name"`
	Served  bool   `json:"served"`
	Storage bool   `json:"storage"`
	Schema  struct {
		Root openSchema `json:"openAPIV3Schema"`
	} `json:"schema"`
	Subresources map[string]struct{} `json:"subresources,omitempty"`
	Columns      []column            `json:"additionalPrinterColumns,omitempty"`
}

type openSchema struct {
	Type                  string `json:"type"`
	PreserveUnknownFields bool   `json:"x-kubernetes-preserve-unknown-fields"`
}

type column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	JSONPath string `json:"jsonPath"`
}

// definitions are kinds that the API server and the first operators use before,
// or without, the release defining them.
func definitions() []manifest.Object {
	status := map[string]struct{}{"status": {}}
	return []manifest.Object{
		openDefinition("apiserver.openshift.io", "APIRequestCount", definitionVersion{Subresources: status, Columns: []column{
			{"RemovedInRelease", "string", ".status.removedInRelease"},
			{"RequestsInCurrentHour", "integer", ".status.currentHour.requestCount"},
			{"RequestsInLast24h", "integer", ".status.requestCount"},
		}}),
		openDefinition("operator.openshift.io", "Network", definitionVersion{}),
		openDefinition("operator.openshift.io", "Etcd", definitionVersion{Subresources: status}, "coreoperators"),
	}
}

// openDefinition stores any field, so that nothing is lost before a full schema takes its place.
func openDefinition(group, kind string, version definitionVersion, categories ...string) manifest.Object {
	singular := strings.ToLower(kind)
	names := definitionNames{Kind: kind, ListKind: kind + "List", Plural: singular + "s", Singular: singular, Categories: categories}
	version.Name, version.Served, version.Storage = "v1", true, true
	version.Schema.Root = openSchema{Type: "object", PreserveUnknownFields: true}
	ref := manifest.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: names.Plural + "." + group}
	return withSpec(ref, handedOver, definitionSpec{Group: group, Names: names, Scope: "Cluster", Versions: []definitionVersion{version}})
}
