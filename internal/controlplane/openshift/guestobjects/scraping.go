package guestobjects

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

const scrapingBundle = "openshift-scraping"

type monitorSpec struct {
	Endpoints []scrape             `json:"endpoints"`
	JobLabel  string               `json:"jobLabel,omitempty"`
	Selector  metav1.LabelSelector `json:"selector"`
}

type scrape struct {
	Port        string       `json:"port"`
	Path        string       `json:"path"`
	Interval    string       `json:"interval"`
	Scheme      string       `json:"scheme,omitempty"`
	TLS         scrapeTLS    `json:"tlsConfig,omitzero"`
	HonorLabels bool         `json:"honorLabels,omitempty"`
	Relabelings []relabeling `json:"metricRelabelings,omitempty"`
}

type scrapeTLS struct {
	CAFile     string `json:"caFile"`
	ServerName string `json:"serverName"`
}

type relabeling struct {
	Action       string   `json:"action"`
	Regex        string   `json:"regex"`
	SourceLabels []string `json:"sourceLabels"`
}

var scrapingParcel = guest.Static(scrapingBundle, func() []manifest.Object {
	const prometheus = "prometheus-k8s"
	return []manifest.Object{
		rbac.Role(metricsNamespace, prometheus, rbac.Allow("", "services endpoints pods", read)),
		rbac.RoleBinding(metricsNamespace, prometheus, prometheus, rbac.Account("openshift-monitoring", prometheus)),
	}
})

var gatewayMonitorParcel = guest.Static(scrapingBundle+"-gateway", func() []manifest.Object {
	// Without honorLabels, every pushed series would have the gateway's job.
	return []manifest.Object{serviceMonitor(metricsService+"-push-gateway", "push-gateway", scrape{Port: "http", HonorLabels: true})}
})

var serverMonitorParcel = guest.Static(scrapingBundle+"-server", func() []manifest.Object {
	endpoint := scrape{Port: metricsPort, Scheme: "https", TLS: scrapeTLS{
		CAFile:     "/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt",
		ServerName: metricsService + "." + metricsNamespace + ".svc",
	}}
	// The server's figures about itself would mix with the pushed ones of the same names.
	for _, prefix := range []string{"apiserver", "go", "promhttp"} {
		endpoint.Relabelings = append(endpoint.Relabelings, relabeling{"drop", prefix + "_.*", []string{"__name__"}})
	}
	monitor := serviceMonitor(metricsService, metricsApp, endpoint)
	monitor.Spec.JobLabel = "component"
	return []manifest.Object{monitor}
})

func serviceMonitor(name, app string, endpoint scrape) *specified[monitorSpec] {
	endpoint.Path, endpoint.Interval = "/metrics", "30s"
	ref := manifest.Ref{APIVersion: monitoringAPI + "/v1", Kind: "ServiceMonitor", Namespace: metricsNamespace, Name: name}
	return withSpec(ref, nil, monitorSpec{
		Endpoints: []scrape{endpoint},
		Selector:  metav1.LabelSelector{MatchLabels: map[string]string{layout.AppLabel: app}},
	})
}
