package controlplane

import (
	"cmp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podsecurity "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
)

// nonRoot is the user of distroless images. The upstream images name no user,
// or root, so runAsNonRoot alone would not start them.
var nonRoot int64 = 65532

var restrictedPod = &corev1.PodSecurityContext{
	RunAsNonRoot:   new(true),
	RunAsUser:      &nonRoot,
	FSGroup:        &nonRoot,
	SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
}

var restrictedContainer = &corev1.SecurityContext{
	AllowPrivilegeEscalation: new(false),
	ReadOnlyRootFilesystem:   new(true),
	Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
}

// RestrictedPod is the pod security context for a guest's workload that needs no privilege.
func RestrictedPod() *corev1.PodSecurityContext { return restrictedPod }

// BindService lets a program with the file capability cap_net_bind_service be
// executed at all once every capability is dropped.
func BindService() *corev1.SecurityContext {
	return &corev1.SecurityContext{Capabilities: &corev1.Capabilities{Add: []corev1.Capability{"NET_BIND_SERVICE"}}}
}

// overlaid returns base with each field that top sets. Capabilities only add
// up, since a program may not start without one that base gives it.
func overlaid(base, top *corev1.SecurityContext) *corev1.SecurityContext {
	if top == nil {
		return base
	}
	both := *top
	both.RunAsUser = cmp.Or(top.RunAsUser, base.RunAsUser)
	both.RunAsGroup = cmp.Or(top.RunAsGroup, base.RunAsGroup)
	both.RunAsNonRoot = cmp.Or(top.RunAsNonRoot, base.RunAsNonRoot)
	both.Privileged = cmp.Or(top.Privileged, base.Privileged)
	both.AllowPrivilegeEscalation = cmp.Or(top.AllowPrivilegeEscalation, base.AllowPrivilegeEscalation)
	both.ReadOnlyRootFilesystem = cmp.Or(top.ReadOnlyRootFilesystem, base.ReadOnlyRootFilesystem)
	both.SeccompProfile = cmp.Or(top.SeccompProfile, base.SeccompProfile)
	both.Capabilities = new(*base.Capabilities)
	if top.Capabilities != nil {
		both.Capabilities.Add = slices.Compact(slices.Concat(base.Capabilities.Add, top.Capabilities.Add))
		both.Capabilities.Drop = slices.Compact(slices.Concat(base.Capabilities.Drop, top.Capabilities.Drop))
	}
	return &both
}

// secure hardens a container, and lays the spec's context over that. The spec
// cannot take it out of restricted, unless it is privileged to begin with.
func (p *Plane) secure(built *corev1.Container, given *corev1.SecurityContext, path *field.Path) {
	own := overlaid(restrictedContainer, built.SecurityContext)
	built.SecurityContext = overlaid(own, given)
	if given != nil && own.Privileged == nil {
		alone := corev1.PodSpec{SecurityContext: restrictedPod, Containers: []corev1.Container{{Name: built.Name, SecurityContext: built.SecurityContext}}}
		p.checkRestricted(&corev1.PodTemplateSpec{Spec: alone}, path.Child("securityContext"))
	}
}

var podSecurity = sync.OnceValues(func() (policy.Evaluator, error) {
	return policy.NewEvaluator(policy.DefaultChecks(), nil)
})

// checkRestricted runs the checks of the API server's own admission.
func (p *Plane) checkRestricted(pod *corev1.PodTemplateSpec, path *field.Path) {
	evaluator, err := podSecurity()
	if err != nil {
		p.fail("load the Pod Security checks", err)
		return
	}
	// The checks excuse some settings on Windows and in a user namespace, which
	// not every management cluster's admission does.
	judged := pod.Spec
	judged.OS, judged.HostUsers = nil, nil
	restricted := podsecurity.LevelVersion{Level: podsecurity.LevelRestricted, Version: podsecurity.LatestVersion()}
	if result := policy.AggregateCheckResults(evaluator.EvaluatePod(restricted, &pod.ObjectMeta, &judged)); !result.Allowed {
		p.Faults.Add(path, "would leave Pod Security restricted: %s", result.ForbiddenDetail())
	}
}
