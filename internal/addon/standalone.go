package addon

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/manifest"
)

// Standalone is one add-on for a cluster that has no keeper.
type Standalone struct {
	Objects manifest.Set
	// Warnings name what the cluster must have, and how to apply the objects.
	Warnings []string
}

// Render returns one add-on as plain objects, for a body that is empty or an
// api.AddonRequest. Bad input gives ErrUnknown, api.Faults, an
// *api.UnreadableError or api.ErrTooLarge.
func (c *Catalog) Render(name string, body []byte) (*Standalone, error) {
	e := c.all()[name]
	if e == nil {
		return nil, fmt.Errorf("%w; %s", ErrUnknown, api.Suggest(name, c.names()))
	}
	if e.problem != nil {
		return nil, api.Faults{{Field: "name", Detail: "cannot be used: " + e.problem.Error()}}
	}
	p, err := e.prepared()
	if err != nil {
		return nil, err
	}
	request, faults, err := readRequest(body)
	if err != nil {
		return nil, err
	}
	out, _ := e.build(p, request.Values, field.NewPath("values"), &faults)
	if len(faults) > 0 {
		return nil, faults
	}
	var s Standalone
	objects := mirrored(slices.Concat(p.objects, out.Objects, out.Confidential), api.Images{Mirrors: request.Mirrors})
	if request.OmitCRDs {
		objects = slices.DeleteFunc(objects, func(object manifest.Object) bool { return kinds.Of(object).Kind == kinds.CRD })
	}
	if objects, err = s.meetCertificates(objects, request); err != nil {
		return nil, err
	}
	if s.Objects, err = manifest.NewSet(objects...); err != nil {
		return nil, api.Faults{{Field: "values", Detail: err.Error()}}
	}
	s.markStandIns()
	for _, dependency := range e.Dependencies {
		s.warn("install the add-on %s first", dependency)
	}
	for _, name := range p.sortedAPIs(e.Requires, out.Requires, e.foreignAPIs(p, nil, s.Objects)) {
		s.warn("the cluster must serve the API %s", name)
	}
	for _, presumed := range p.presumes {
		s.warn("the cluster needs the %s %s %s", presumed.Kind, presumed.Name, presumed.Reason)
	}
	return &s, nil
}

func readRequest(body []byte) (request api.AddonRequest, faults api.Faults, err error) {
	if len(bytes.TrimSpace(body)) > 0 {
		if faults, err = api.Decode(body, &request); err != nil {
			return request, nil, err
		}
	}
	faults.Merge(request.Validate())
	var references api.Faults
	for _, name := range slices.Sorted(maps.Keys(request.Values)) {
		if request.Values[name].SecretRef != nil {
			references.Add(field.NewPath("values", api.Printable(name)), "cannot be a secretRef here, since no keeper would read it")
		}
	}
	faults.Merge(references)
	return request, faults, nil
}

func (s *Standalone) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// meetCertificates hands the add-on's certificates to the issuer that the request names.
func (s *Standalone) meetCertificates(objects []manifest.Object, request api.AddonRequest) ([]manifest.Object, error) {
	if request.Certificates == "" || request.Certificates == api.CertManager {
		return objects, nil
	}
	objects, servings := certs.Extract(objects)
	for _, serving := range servings {
		if request.Certificates == api.ExternalCertificates {
			for _, truster := range serving.Trusters {
				certs.SetBundle(truster, []byte(request.CABundle))
			}
			s.warn("the cluster needs the TLS Secret %s/%s, for %s", serving.Namespace, serving.Secret, serving.Hosts("")[0])
			continue
		}
		i := slices.IndexFunc(objects, func(object manifest.Object) bool {
			_, isService := object.(*corev1.Service)
			return isService && object.GetNamespace() == serving.Namespace && object.GetName() == serving.Services[0]
		})
		if i < 0 || len(serving.Services) > 1 {
			return nil, api.Faults{{Field: "certificates", Detail: "OpenShift issues a certificate for one Service of the add-on, and " + serving.Name + " is not one"}}
		}
		objects[i] = kinds.Copy(objects[i])
		annotate(objects[i], "service.beta.openshift.io/serving-cert-secret-name", serving.Secret)
		for _, truster := range serving.Trusters {
			annotate(truster, "service.beta.openshift.io/inject-cabundle", "true")
		}
	}
	return objects, nil
}

// markStandIns says in Flux's words, and to the reader, that a minimal CRD must not replace a fuller one.
func (s *Standalone) markStandIns() {
	hasMinimalCRDs := false
	for i, object := range s.Objects {
		if isStandIn(object) {
			s.Objects[i] = kinds.Copy(object)
			annotate(s.Objects[i], "kustomize.toolkit.fluxcd.io/ssa", "IfNotPresent")
			hasMinimalCRDs = hasMinimalCRDs || kinds.Of(object).Kind == kinds.CRD
		}
	}
	if hasMinimalCRDs {
		// kubectl's own field manager would take over, with no conflict, whatever kubectl applied before.
		s.warn("the CRDs are minimal: apply with kubectl apply --server-side --field-manager=planewright, which will not replace fuller ones, or ask with omitCRDs")
	}
}

func annotate(object manifest.Object, name, value string) {
	annotations := map[string]string{name: value}
	maps.Copy(annotations, object.GetAnnotations())
	object.SetAnnotations(annotations)
}
