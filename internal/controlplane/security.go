package controlplane

import (
	"cmp"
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

// overlaid returns base with each field that top sets.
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
	if top.Capabilities != nil && top.Capabilities.Add != nil {
		both.Capabilities.Add = top.Capabilities.Add
	}
	if top.Capabilities != nil && top.Capabilities.Drop != nil {
		both.Capabilities.Drop = top.Capabilities.Drop
	}
	return &both
}

// checkOverriddenSecurity judges alone each container whose security context
// the spec sets, so that a fault names the right field.
func (p *Plane) checkOverriddenSecurity(c *Component, pod *corev1.PodTemplateSpec) {
	if len(p.Spec.Components) == 0 {
		return
	}
	check := func(settings string, built []corev1.Container) {
		if p.Spec.Components[settings].SecurityContext != nil {
			alone := corev1.PodTemplateSpec{Spec: corev1.PodSpec{SecurityContext: restrictedPod, Containers: built}}
			p.checkRestricted(&alone, field.NewPath("components", settings, "securityContext"))
		}
	}
	check(c.Name, pod.Spec.Containers[:1])
	for i := 1; i < len(c.Containers); i++ {
		check(cmp.Or(c.Containers[i].Settings, c.Containers[i].Name), pod.Spec.Containers[i:i+1])
	}
	for i := range c.InitContainers {
		check(cmp.Or(c.InitContainers[i].Settings, c.InitContainers[i].Name), pod.Spec.InitContainers[i:i+1])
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
