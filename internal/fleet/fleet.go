// Package fleet looks after control planes in the management cluster: it plans,
// applies, reports on and deletes them, and issues their credentials. All that
// it knows is stored in each cluster's namespace, so any replica can serve any call.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
)

// serviceName is the service's field manager, and names its Lease and RoleBinding in each namespace.
const serviceName = "planewright"

// Options configure a Fleet.
type Options struct {
	// Client reaches the management cluster.
	Client   *kube.Client
	Renderer *render.Renderer
	Policy   Policy
	// ServiceAccount (NAMESPACE/NAME) is the service's own. If it is given, the
	// service binds it to the ClusterRole NamespaceRole in each namespace that it
	// manages, and needs no rights to Secrets, or to write, anywhere else.
	ServiceAccount, NamespaceRole string
}

// Fleet is all the control planes of one management cluster. It is safe for concurrent use.
type Fleet struct {
	client   *kube.Client
	renderer *render.Renderer
	policy   Policy
	engine   *apply.Engine
	account  rbacv1.Subject
	role     string
}

// Call is the circumstances of one request.
type Call struct {
	// Caller is recorded with a revision.
	Caller string
	// IfMatch and IfNoneMatch are the HTTP headers of those names.
	IfMatch, IfNoneMatch string
	// Resume lets a cluster take up the data of a deleted one.
	Resume bool
	// Progress may be nil. It is first called once the guards have passed, and never concurrently.
	Progress func(api.Progress)
	// Rendered may be nil. It is shown the set that a rollback has rendered.
	Rendered func(manifest.Set) error
}

// New checks the options. It makes no call to the management cluster.
func New(options Options) (*Fleet, error) {
	if (options.ServiceAccount == "") != (options.NamespaceRole == "") {
		return nil, errors.New("the service account and the namespace role go together: give both or neither")
	}
	namespace, name, _ := strings.Cut(options.ServiceAccount, "/")
	if options.ServiceAccount != "" && (namespace == "" || name == "") {
		return nil, fmt.Errorf("service account %q must have the form NAMESPACE/NAME", options.ServiceAccount)
	}
	if err := options.Policy.validate(); err != nil {
		return nil, err
	}
	return &Fleet{
		client: options.Client, renderer: options.Renderer, policy: options.Policy,
		engine:  &apply.Engine{Client: options.Client, Manager: serviceName, Exclusive: true, StopOnError: true},
		account: rbac.Account(namespace, name), role: options.NamespaceRole,
	}, nil
}

func (c Call) report(progress api.Progress) {
	if c.Progress != nil {
		c.Progress(progress)
	}
}

// together runs tasks at the same time, each to its end, and returns the first error.
func together(tasks ...func() error) error {
	const concurrency = 16
	var group errgroup.Group
	group.SetLimit(concurrency)
	for _, task := range tasks {
		group.Go(task)
	}
	return group.Wait()
}

// find is a task that reads an object into target, or leaves that nil if there is none.
func (f *Fleet) find[T any, P kube.Object[T]](ctx context.Context, namespace, name string, target **T) func() error {
	return func() (err error) {
		*target, err = f.client.Find[T, P](ctx, namespace, name)
		return failed(err, "read %s %s", kube.ResourceOf[T]().Kind, name)
	}
}

// list is a task that reads a list into target.
func (f *Fleet) list[L any, P kube.ListOf[L]](ctx context.Context, namespace string, options metav1.ListOptions, target *L) func() error {
	return func() error {
		found, err := f.client.List[L, P](ctx, namespace, options)
		if err != nil {
			return failed(err, "list %s", kube.ResourceOf[L]().Plural)
		}
		*target = *found
		return nil
	}
}
