package roks

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
)

// convertComponents turns the keys that tune one container into overrides.
func (c *Conversion) convertComponents() {
	c.convertResources()
	c.convertSecurity()
	c.convertProbes()
	f := &c.file
	if f.KubeAPIServerVerbosity != 0 {
		c.flag("kubeAPIServerVerbosity", "kube-apiserver", "--v="+strconv.Itoa(int(f.KubeAPIServerVerbosity)))
	}
	if f.NodeMonitorGracePeriod != "" {
		if new(api.Duration).UnmarshalText([]byte(f.NodeMonitorGracePeriod)) != nil {
			c.fault("nodeMonitorGracePeriod", "must be a duration with its unit, such as 50s")
		}
		c.flag("nodeMonitorGracePeriod", "kube-controller-manager", "--node-monitor-grace-period="+f.NodeMonitorGracePeriod)
	}
	if f.KonnectivityServerCipherSuites != "" {
		c.flag("konnectivityServerCipherSuites", "konnectivity-server", "--cipher-suites="+strings.Join(commaSeparated(f.KonnectivityServerCipherSuites), ","))
	}
	if f.ROKSMetricsImage != "" {
		c.tune(withMetrics, "image", func(component *api.Component) { component.Image = f.ROKSMetricsImage }, "push-gateway")
	}
}

// featureOf is the key without which a component does not run.
func featureOf(component string) string {
	switch component {
	case "oauth-openshift":
		return withOAuth
	case "kms":
		return withKMS
	case "portieris":
		return withPortieris
	case "konnectivity-server", "konnectivity-agent", "konnectivity-node-agent", "socks5-proxy":
		return withKonnectivity
	case "metrics-pusher", "push-gateway", "cluster-metrics":
		return withMetrics
	default:
		return ""
	}
}

// tune sets one part of components from a key, if they run. They share a feature.
func (c *Conversion) tune(key, part string, set func(*api.Component), components ...string) {
	if feature := featureOf(components[0]); !c.isOn(feature) {
		c.ignoreWithout(feature, setting{key, true})
		return
	}
	if c.Spec.Components == nil {
		c.Spec.Components = make(map[string]api.Component, 24)
	}
	for _, name := range components {
		component := c.Spec.Components[name]
		set(&component)
		c.Spec.Components[name] = component
		c.from("components."+name+"."+part, key)
	}
}

// flag serves components that take one flag from the file.
func (c *Conversion) flag(key, component, flag string) {
	c.tune(key, "extraArgs[0]", func(component *api.Component) { component.ExtraArgs = []string{flag} }, component)
}

func (c *Conversion) convertResources() {
	f := &c.file
	c.size("kubeAPIServerResources", f.KubeAPIServerResources, "kube-apiserver")
	c.size("kubeControllerManagerResources", f.KubeControllerManagerResources, "kube-controller-manager")
	c.size("kubeSchedulerResources", f.KubeSchedulerResources, "kube-scheduler")
	c.size("openshiftAPIServerResources", f.OpenShiftAPIServerResources, "openshift-apiserver")
	c.size("oauthAPIServerResources", f.OAuthAPIServerResources, "openshift-oauth-apiserver")
	c.size("oAuthServerResources", f.OAuthServerResources, "oauth-openshift")
	c.size("openshiftControllerManagerResources", f.OpenShiftControllerManagerResources, "openshift-controller-manager")
	c.size("routeControllerManagerResources", f.RouteControllerManagerResources, "route-controller-manager")
	c.size("clusterPolicyControllerResources", f.ClusterPolicyControllerResources, "cluster-policy-controller")
	c.size("clusterVersionOperatorResources", f.ClusterVersionOperatorResources, "cluster-version-operator")
	c.size("controlPlaneOperatorResources", f.ControlPlaneOperatorResources, "control-plane-operator")
	c.size("kmsServerResources", f.KMSServerResources, "kms")
	c.size("portierisContainerResources", f.PortierisResources, "portieris")
	c.size("konnectivityServerContainerResources", f.KonnectivityServerResources, "konnectivity-server")
	c.size("konnectivityAgentControlPlaneContainerResources", f.KonnectivityAgentResources, "konnectivity-agent")
	c.size("socks5ProxyContainerResources", f.SOCKS5ProxyResources, "socks5-proxy")

	// A limit that was never in force could have the agents killed.
	const nodeAgent = "konnectivityAgentDataPlaneContainerResources"
	for i := range f.KonnectivityNodeAgentResources {
		if entry := &f.KonnectivityNodeAgentResources[i]; entry.Limits != nil && f.KonnectivityEnabled {
			c.warn(fmt.Sprintf("%s[%d].resourceLimit", nodeAgent, i), "ignored, as by the toolkit")
			entry.Limits = nil
		}
	}
	c.size(nodeAgent, f.KonnectivityNodeAgentResources, "konnectivity-node-agent")
}

func (c *Conversion) size(key string, given resources, name string) {
	if len(given) == 0 {
		return
	}
	c.tune(key, "resources", func(component *api.Component) {
		native := "components." + name + ".resources."
		for i, entry := range given {
			at := key + "[" + strconv.Itoa(i) + "]."
			c.addAmounts(&component.Resources.Requests, entry.Requests, native+"requests", at+"resourceRequest")
			c.addAmounts(&component.Resources.Limits, entry.Limits, native+"limits", at+"resourceLimit")
		}
	}, name)
}

func (c *Conversion) addAmounts(list *corev1.ResourceList, given []amounts, native, key string) {
	for i, entry := range given {
		at := key + "[" + strconv.Itoa(i) + "]"
		for _, amount := range [][2]string{{"cpu", entry.CPU}, {"memory", entry.Memory}} {
			name, text := amount[0], strings.TrimSpace(amount[1])
			if text == "" {
				continue
			}
			quantity, err := api.ParseQuantity(text)
			switch _, twice := (*list)[corev1.ResourceName(name)]; {
			case err != nil:
				c.fault(at+"."+name, "%v", err)
				continue
			case twice:
				c.fault(at+"."+name, "is given more than once")
			case *list == nil:
				*list = corev1.ResourceList{}
			}
			(*list)[corev1.ResourceName(name)] = quantity
			c.from(native+"."+name, at+"."+name)
		}
	}
}

func (c *Conversion) convertSecurity() {
	f := &c.file
	c.secure("kubeAPIServerSecurityContext", f.KubeAPIServerSecurity, "kube-apiserver")
	c.secure("kubeControllerManagerSecurityContext", f.KubeControllerManagerSecurity, "kube-controller-manager")
	c.secure("kubeSchedulerSecurityContext", f.KubeSchedulerSecurity, "kube-scheduler")
	c.secure("openshiftAPIServerSecurityContext", f.OpenShiftAPIServerSecurity, "openshift-apiserver")
	c.secure("oauthAPIServerSecurityContext", f.OAuthAPIServerSecurity, "openshift-oauth-apiserver")
	c.secure("oAuthServerSecurityContext", f.OAuthServerSecurity, "oauth-openshift")
	c.secure("openshiftControllerManagerSecurityContext", f.OpenShiftControllerManagerSecurity, "openshift-controller-manager")
	c.secure("routeControllerManagerSecurityContext", f.RouteControllerManagerSecurity, "route-controller-manager")
	c.secure("clusterPolicyControllerSecurityContext", f.ClusterPolicyControllerSecurity, "cluster-policy-controller")
	c.secure("clusterVersionOperatorSecurityContext", f.ClusterVersionOperatorSecurity, "cluster-version-operator")
	c.secure("controlPlaneOperatorSecurityContext", f.ControlPlaneOperatorSecurity, "control-plane-operator")
	c.secure("clusterConfigAPISecurityContext", f.ClusterConfigAPISecurity, "config-bootstrap")
	c.secure("manifestBootstrapperSecurityContext", f.ManifestBootstrapperSecurity, "initialize-manifests", "manifests-bootstrapper", "release-manifests")
	c.secure("kmsSecurityContext", f.KMSSecurity, "kms")
	c.secure("portierisSecurityContext", f.PortierisSecurity, "portieris")
	c.secure("konnectivitySecurityContext", f.KonnectivitySecurity, "konnectivity-server", "konnectivity-agent", "konnectivity-node-agent", "socks5-proxy")
	c.secure("roksMetricsSecurityContextMaster", f.MetricsMasterSecurity, "metrics-pusher")

	// The guest assigns these pods' user, and would refuse another.
	const worker = "roksMetricsSecurityContextWorker"
	if given := f.MetricsWorkerSecurity; given != nil && given.RunAsUser != nil {
		c.warn(worker+".runAsUser", "ignored, as by the toolkit")
		given.RunAsUser = nil
	}
	c.secure(worker, f.MetricsWorkerSecurity, "cluster-metrics", "push-gateway")
}

// secure leaves the user unset where the file does, which the toolkit turns into root.
func (c *Conversion) secure(key string, given *security, components ...string) {
	if given == nil {
		return
	}
	if given.RunAsGroup != 0 {
		c.warn(key+".runAsGroup", "ignored, as by the toolkit")
	}
	if given.Privileged {
		c.warn(key+".privileged", "ignored, as by the toolkit")
	}
	context := &corev1.SecurityContext{RunAsUser: given.RunAsUser}
	if given.RunAsNonRoot {
		context.RunAsNonRoot = new(true)
	}
	c.tune(key, "securityContext", func(component *api.Component) { component.SecurityContext = context }, components...)
}

func (c *Conversion) convertProbes() {
	f := &c.file
	if given := f.APIServerLivenessProbe; given != nil {
		given.HTTPGet.Path = cmp.Or(given.HTTPGet.Path, "livez?exclude=etcd")
		if f.APIServerLivenessPath != "" {
			c.warn("apiserverLivenessPath", "ignored, since apiserverLivenessProbe is given")
		}
	} else if f.APIServerLivenessPath != "" {
		c.tune("apiserverLivenessPath", "probes.liveness.path", func(component *api.Component) {
			component.Probes.Liveness = &api.Probe{Path: rooted(f.APIServerLivenessPath)}
		}, "kube-apiserver")
	}
	c.probe("apiserverLivenessProbe", f.APIServerLivenessProbe, "liveness", "kube-apiserver")
	c.probe("apiserverReadinessProbe", f.APIServerReadinessProbe, "readiness", "kube-apiserver")
	c.probe("controllerManagerLivenessProbe", f.ControllerManagerLivenessProbe, "liveness", "kube-controller-manager")
	c.probe("schedulerLivenessProbe", f.SchedulerLivenessProbe, "liveness", "kube-scheduler")
	c.probe("kmsLivenessProbe", f.KMSLivenessProbe, "liveness", "kms")
	c.probe("portierisLivenessProbe", f.PortierisLivenessProbe, "liveness", "portieris")
}

// probe spells out the toolkit's defaults, which are not ours.
func (c *Conversion) probe(key string, given *probe, kind, name string) {
	if given == nil {
		return
	}
	converted := &api.Probe{
		Path: rooted(given.HTTPGet.Path), Port: given.HTTPGet.Port, Scheme: corev1.URIScheme(strings.ToUpper(given.HTTPGet.Scheme)),
		InitialDelaySeconds: cmp.Or(given.InitialDelaySeconds, 10),
		PeriodSeconds:       cmp.Or(given.PeriodSeconds, 10),
		TimeoutSeconds:      cmp.Or(given.TimeoutSeconds, 1),
		FailureThreshold:    cmp.Or(given.FailureThreshold, 3),
		SuccessThreshold:    cmp.Or(given.SuccessThreshold, 1),
	}
	c.tune(key, "probes."+kind, func(component *api.Component) {
		if kind == "readiness" {
			component.Probes.Readiness = converted
		} else {
			component.Probes.Liveness = converted
		}
	}, name)
	for _, member := range []string{"path", "port", "scheme"} {
		c.from("components."+name+".probes."+kind+"."+member, key+".httpGet."+member)
	}
}

func rooted(path string) string {
	if path == "" {
		return ""
	}
	return "/" + strings.TrimPrefix(path, "/")
}
