package folder

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/manifest"
)

// placement puts the objects of plain files into their namespaces.
type placement struct {
	namespace string
	// replaced is a namespace of the files that addon.yaml's takes the place of.
	replaced string
	// clusterScoped holds the kinds of the add-on's own CRDs.
	clusterScoped map[schema.GroupKind]bool
}

func newPlacement(name, chosen string, objects []manifest.Object) placement {
	p := placement{clusterScoped: map[schema.GroupKind]bool{}}
	var homes []string
	for _, object := range objects {
		if kind, clusterScoped, ok := kinds.Defined(object); ok {
			p.clusterScoped[kind] = clusterScoped
		}
		if pod := kinds.Pod(object); pod != nil {
			homes = append(homes, cmp.Or(object.GetNamespace(), accountNamespace(objects, pod.ServiceAccountName)))
		}
	}
	// home is where the files themselves put their workloads, if they agree.
	var home string
	if slices.Sort(homes); len(slices.Compact(homes)) == 1 && !strings.Contains(homes[0], "${") {
		home = homes[0]
	}
	unplaced := slices.DeleteFunc(slices.Clone(objects), func(object manifest.Object) bool {
		return object.GetNamespace() != "" || p.isClusterScoped(object)
	})
	// A workload cannot run outside its service account's namespace.
	followsAccount := slices.ContainsFunc(unplaced, func(object manifest.Object) bool { return kinds.Pod(object) != nil })
	if len(unplaced) == 0 || followsAccount {
		name = cmp.Or(home, name)
	}
	p.namespace = cmp.Or(chosen, name)
	if chosen != "" && !kinds.IsSystemNamespace(home) {
		p.replaced = home
	}
	return p
}

func (p placement) isClusterScoped(object manifest.Object) bool {
	clusterScoped, own := p.clusterScoped[kinds.Of(object)]
	return clusterScoped || !own && kinds.IsClusterScoped(kinds.Of(object))
}

func accountNamespace(objects []manifest.Object, account string) string {
	for _, object := range objects {
		if kinds.Of(object).Kind == "ServiceAccount" && object.GetName() == account {
			return object.GetNamespace()
		}
	}
	return ""
}

func (p placement) moved(namespace string) string {
	if namespace == "" || namespace == p.replaced {
		return p.namespace
	}
	return namespace
}

func (p placement) apply(object manifest.Object) {
	if p.isClusterScoped(object) {
		object.SetNamespace("")
	} else {
		object.SetNamespace(p.moved(object.GetNamespace()))
	}
	if kinds.Of(object) == (schema.GroupKind{Kind: "Namespace"}) {
		object.SetName(p.moved(object.GetName()))
	}
	if annotations := object.GetAnnotations(); annotations[certs.InjectAnnotation] != "" {
		namespace, name, _ := strings.Cut(annotations[certs.InjectAnnotation], "/")
		annotations[certs.InjectAnnotation] = p.moved(namespace) + "/" + name
		object.SetAnnotations(annotations)
		// What the files have there is a placeholder, which API servers now refuse.
		certs.SetBundle(object, nil)
	}
	p.moveReferences(object)
}

func (p placement) moveReferences(object manifest.Object) {
	for _, config := range certs.ClientConfigs(object) {
		if config.Service != nil {
			config.Service.Namespace = p.moved(config.Service.Namespace)
		}
	}
	switch object := object.(type) {
	case *rbacv1.RoleBinding:
		p.moveSubjects(object.Subjects)
	case *rbacv1.ClusterRoleBinding:
		p.moveSubjects(object.Subjects)
	case *unstructured.Unstructured:
		switch object.GetKind() {
		case kinds.CRD:
			p.moveService(object, "spec", "conversion", "webhook", "clientConfig", "service")
		case "APIService":
			p.moveService(object, "spec", "service")
		case "Certificate":
			p.moveHosts(object)
		}
	}
}

func (p placement) moveSubjects(subjects []rbacv1.Subject) {
	for i, subject := range subjects {
		if subject.Kind == rbacv1.ServiceAccountKind {
			subjects[i].Namespace = p.moved(subject.Namespace)
		}
	}
}

func (p placement) moveService(object *unstructured.Unstructured, path ...string) {
	found, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
	if service, ok := found.(map[string]any); ok {
		namespace, _ := service["namespace"].(string)
		service["namespace"] = p.moved(namespace)
	}
}

func (p placement) moveHosts(certificate *unstructured.Unstructured) {
	found, _, _ := unstructured.NestedFieldNoCopy(certificate.Object, "spec", "dnsNames")
	names, _ := found.([]any)
	for i, name := range names {
		host, _ := name.(string)
		if labels := strings.Split(host, "."); len(labels) > 1 && labels[1] == p.replaced && (len(labels) == 2 || labels[2] == "svc") {
			labels[1] = p.namespace
			names[i] = strings.Join(labels, ".")
		}
	}
}
