package olm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/manifest"
)

// DefaultWatched is all namespaces or, for an operator that cannot watch them all, its own.
func (c *CSV) DefaultWatched(namespace string) []string {
	if c.supports(AllNamespaces) {
		return nil
	}
	return []string{namespace}
}

func (c *CSV) supports(mode string) bool {
	return slices.Contains(c.Spec.InstallModes, InstallMode{Type: mode, Supported: true})
}

// CheckBundled refuses an object of a kind that a bundle may not hold.
func CheckBundled(object manifest.Object) error {
	switch kind := kinds.Of(object).Kind; kind {
	case kinds.CRD, "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service", "ServiceAccount", "Secret", "ConfigMap",
		"PodDisruptionBudget", "PriorityClass", "NetworkPolicy", "VerticalPodAutoscaler", "PrometheusRule", "ServiceMonitor", "PodMonitor",
		"ConsoleYAMLSample", "ConsoleQuickStart", "ConsoleCLIDownload", "ConsoleLink", "ConsolePlugin":
		return nil
	default:
		return fmt.Errorf("OLM allows no %s beside a ClusterServiceVersion", kind)
	}
}

// CheckOwned refuses a bundle that lacks one of the CRDs that its CSV owns.
func (c *CSV) CheckOwned(bundled []manifest.Object) error {
	for _, api := range c.Spec.CRDs.Owned {
		if findCRD(bundled, api.Name) == nil {
			return fmt.Errorf("owns the CRD %s, which the bundle lacks", api.Name)
		}
	}
	return nil
}

func (in Installation) check(bundled []manifest.Object) error {
	switch {
	case len(in.Spec.Install.Spec.Deployments) == 0:
		return errors.New("has no spec.install.spec.deployments")
	case len(in.Spec.APIServices.Owned) > 0:
		return errors.New("owns apiservicedefinitions, which are not supported")
	case !in.supports(in.mode()):
		return fmt.Errorf("does not support the install mode %s; choose its namespaces with watchNamespaces in addon.yaml", in.mode())
	}
	for _, deployment := range in.Spec.Install.Spec.Deployments {
		if deployment.Name == "" || deployment.Spec.Selector == nil {
			return fmt.Errorf("the Deployment %q lacks a name or a selector", deployment.Name)
		}
	}
	converted := map[string]bool{}
	for _, webhook := range in.Spec.Webhooks {
		if err := in.checkWebhook(webhook, bundled, converted); err != nil {
			return fmt.Errorf("the webhook %s %w", webhook.GenerateName, err)
		}
	}
	return nil
}

func (in Installation) mode() string {
	switch {
	case len(in.Watched) == 0:
		return AllNamespaces
	case len(in.Watched) > 1:
		return MultiNamespace
	case in.Watched[0] == in.Namespace:
		return OwnNamespace
	default:
		return SingleNamespace
	}
}

func (in Installation) checkWebhook(webhook Webhook, bundled []manifest.Object, converted map[string]bool) error {
	if !slices.ContainsFunc(in.Spec.Install.Spec.Deployments, func(d Deployment) bool { return d.Name == webhook.DeploymentName }) {
		return fmt.Errorf("names the Deployment %q, which the CSV lacks", webhook.DeploymentName)
	}
	if !slices.Contains([]string{validating, mutating, conversion}, webhook.Type) {
		return fmt.Errorf("has the unknown type %q", webhook.Type)
	}
	for _, rule := range webhook.Rules {
		onWebhooks := slices.Contains(rule.APIGroups, "admissionregistration.k8s.io") && slices.ContainsFunc(rule.Resources, func(resource string) bool {
			return resource == "*" || strings.Contains(strings.ToLower(resource), "webhookconfiguration")
		})
		if onWebhooks || slices.Contains(rule.APIGroups, "*") || slices.Contains(rule.APIGroups, "olm.operatorframework.io") {
			return errors.New("has a rule on all groups, on OLM's group or on webhook configurations, which OLM forbids")
		}
	}
	if webhook.Type != conversion {
		return nil
	}
	if len(in.Watched) > 0 {
		return errors.New("converts a CRD for the whole cluster, so the operator must watch all namespaces")
	}
	for _, name := range webhook.ConversionCRDs {
		if findCRD(bundled, name) == nil || converted[name] {
			return fmt.Errorf("converts the CRD %s, which is not beside the CSV or has another conversion webhook", name)
		}
		converted[name] = true
	}
	return nil
}

func findCRD(objects []manifest.Object, name string) *unstructured.Unstructured {
	for _, object := range objects {
		if crd, ok := object.(*unstructured.Unstructured); ok && crd.GetKind() == kinds.CRD && crd.GetName() == name {
			return crd
		}
	}
	return nil
}
