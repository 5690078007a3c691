package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/roks"
)

func (r *Renderer) readToolkit(ctx context.Context, request Request) (*Cluster, error) {
	file, err := roks.Convert(request.Body, request.IncludeRegistry)
	if err != nil {
		return nil, err
	}
	id, renderer := cmp.Or(request.ID, file.ID), *r
	// Only a command line gives no id, and there nobody's rights depend on the namespace.
	if request.ID == "" && r.prefix() == DefaultNamespacePrefix {
		renderer.NamespacePrefix = namespacePrefixOf(file)
	}
	// Faults that are known now keep render from asking a registry.
	known := append(file.Explain(nil), renderer.checkIdentity(id, file)...)
	cluster, err := renderer.render(ctx, id, file.Spec, known)
	if err == nil && file.Relocate() {
		cluster, err = renderer.render(ctx, id, file.Spec, nil)
	}
	if faults, ok := errors.AsType[api.Faults](err); ok {
		return nil, file.Explain(faults)
	} else if err != nil {
		return nil, err
	}
	cluster.Warnings = append(file.Warnings, cluster.Warnings...)
	return cluster, nil
}

// CheckToolkitFile finds the faults that show without the release. It returns
// the namespace prefix under which the file's spec must be rendered.
func CheckToolkitFile(file *roks.Conversion) (namespacePrefix string, err error) {
	spec, err := file.Spec.Clone()
	if err != nil {
		return "", fmt.Errorf("copy the spec: %w", err)
	}
	spec.Default()
	r := Renderer{NamespacePrefix: namespacePrefixOf(file)}
	faults := slices.Concat(api.ValidateID(file.ID, r.prefix()), r.checkIdentity(file.ID, file), spec.Validate())
	return r.prefix(), file.Explain(faults).Err()
}

// namespacePrefixOf is what precedes the id in the file's namespace, if it ends in the id.
func namespacePrefixOf(file *roks.Conversion) string {
	prefix, endsInID := strings.CutSuffix(file.Namespace, file.ID)
	if !endsInID || file.ID == "" || len(api.ValidateID(prefix+"a", "")) > 0 {
		return ""
	}
	return prefix
}

// checkIdentity refuses a file that is another cluster's. Rendering it anyway
// would start a second control plane on the first one's etcd.
func (r *Renderer) checkIdentity(id string, file *roks.Conversion) api.Faults {
	switch {
	case file.ID != "" && file.ID != id:
		return api.Faults{{Field: "clusterID", Detail: fmt.Sprintf("is %s, but the request is for cluster %s", api.Printable(file.ID), api.Printable(id))}}
	case file.Namespace == "" || file.Namespace == r.Namespace(id) || len(api.ValidateID(id, r.prefix())) > 0:
		return nil
	}
	remedy := "a namespace's name must end in its cluster's id"
	if prefix := namespacePrefixOf(file); prefix != "" {
		remedy = "it needs --namespace-prefix=" + prefix
	}
	return api.Faults{{Field: "namespace", Detail: fmt.Sprintf("is %s, but this cluster would run in %s; %s", api.Printable(file.Namespace), r.Namespace(id), remedy)}}
}

// refuseToolkitFile explains a body that failed to decode because it is the ROKS toolkit's.
func refuseToolkitFile(body []byte) error {
	if !roks.IsToolkitFile(body) {
		return nil
	}
	return api.Faults{{Field: "from", Detail: "this is a ROKS toolkit file; send it with from=roks (--from roks), or make a native spec of it with `planewright convert`"}}
}
