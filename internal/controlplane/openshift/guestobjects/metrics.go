package guestobjects

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	metricsNamespace = pushmetrics.OpenShiftNamespace
	// The server's Deployment is metricsApp; its Service and account are metricsService.
	metricsApp     = "metrics"
	metricsService = "roks-metrics"
	metricsPort    = "https"
	// servingCert is the Secret that OpenShift's service CA issues for the Service.
	servingCert = "serving-cert"

	metricsNamespaceBundle = "openshift-metrics-namespace"
	metricsServerBundle    = "openshift-metrics-server"
)

var metricsNamespaceParcel = guest.Static(metricsNamespaceBundle, func() []manifest.Object {
	return []manifest.Object{namespace(metricsNamespace, map[string]string{monitoredLabel: "true"}, nil)}
})

// deliverMetrics adds the metrics server, and has the guest's Prometheus scrape it and the push gateway.
func deliverMetrics(p *controlplane.Plane) {
	push, server := p.Spec.Metrics.Push, p.Spec.OpenShift.ClusterMetrics != nil
	if !push && !server {
		return
	}
	after := []string{pushmetrics.Bundle}
	if !push {
		after = []string{metricsNamespaceBundle}
		p.Deliver(fixedBundle(p, metricsNamespaceParcel, guest.Terms{Name: metricsNamespaceBundle}))
	}
	scraping := fixedBundle(p, scrapingParcel, guest.Terms{Name: scrapingBundle, Requires: []string{"servicemonitors." + monitoringAPI}, After: after})
	if push {
		scraping.Parcels = append(scraping.Parcels, p.Parcel(gatewayMonitorParcel()))
	}
	if server {
		scraping.Parcels = append(scraping.Parcels, p.Parcel(serverMonitorParcel()))
		p.Deliver(p.BundleWith(metricsServerParcel, guest.Terms{Name: metricsServerBundle, After: after}, metricsServer(p)))
	}
	p.Deliver(scraping)
}

var metricsServerParcel = guest.Static(metricsServerBundle+"-common", func() []manifest.Object {
	labels := map[string]string{layout.AppLabel: metricsApp}
	return append(
		granted(metricsService, rbac.Account(metricsNamespace, metricsService),
			rbac.Allow(configAPI, "infrastructures featuregates proxies", read),
			rbac.Allow("build.openshift.io", "builds", read)),
		rbac.ServiceAccount(metricsNamespace, metricsService),
		&corev1.Service{
			Namespace: metricsNamespace, Name: metricsService, Labels: labels,
			Annotations: map[string]string{"service.beta.openshift.io/serving-cert-secret-name": servingCert},
			Spec: corev1.ServiceSpec{
				Type: corev1.ServiceTypeClusterIP, Selector: labels,
				Ports: []corev1.ServicePort{{Name: metricsPort, Port: 8443, TargetPort: intstr.FromString(metricsPort)}},
			},
		})
})

// metricsServer names no user, since the guest's security context constraints assign one.
func metricsServer(p *controlplane.Plane) *appsv1.Deployment {
	pod := corev1.PodSpec{
		ServiceAccountName: metricsService,
		PriorityClassName:  "system-cluster-critical",
		Tolerations:        []corev1.Toleration{{Key: "multi-az-worker", Operator: corev1.TolerationOpEqual, Value: "true", Effect: corev1.TaintEffectNoSchedule}},
		Containers: []corev1.Container{p.BuildContainer(controlplane.Container{
			Settings: "cluster-metrics",
			Name:     metricsApp, Image: p.Spec.OpenShift.ClusterMetrics.Image,
			Ports:        []corev1.ContainerPort{{Name: metricsPort, ContainerPort: 8443}},
			Resources:    controlplane.Requests("10m", "50Mi"),
			VolumeMounts: []corev1.VolumeMount{{Name: servingCert, MountPath: "/var/run/secrets/" + servingCert}},
			Flags:        []controlplane.Flag{controlplane.Tunable("v", "3"), controlplane.Wired("listen", ":8443")},
		})},
		Volumes: []corev1.Volume{{Name: servingCert,
			Secret: &corev1.SecretVolumeSource{SecretName: servingCert, DefaultMode: new(int32(0o440)), Optional: new(true)}}},
	}
	p.GuestPod(&pod)
	labels, annotations := map[string]string{layout.AppLabel: metricsApp}, map[string]string{"openshift.io/required-scc": "restricted-v2"}
	if p.Spec.RestartDate != "" {
		annotations[p.RestartAnnotation] = p.Spec.RestartDate
	}
	return &appsv1.Deployment{
		ObjectMeta: manifest.Meta(metricsNamespace, metricsApp),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(1)),
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			// Two at once would report every figure twice.
			Strategy: appsv1.DeploymentStrategy{
				Type:          appsv1.RollingUpdateDeploymentStrategyType,
				RollingUpdate: &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1))},
			},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: annotations}, Spec: pod},
		},
	}
}
