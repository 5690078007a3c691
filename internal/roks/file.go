// Package roks turns the ROKS toolkit's cluster file into a native spec, so
// that one renderer serves both.
package roks

import "github.com/planewright/planewright/api"

// file has the toolkit's keys.
type file struct {
	Namespace           string `json:"namespace"`
	ClusterID           string `json:"clusterID"`
	ReleaseImage        string `json:"releaseImage"`
	OriginReleasePrefix string `json:"originReleasePrefix"`
	Replicas            *int32 `json:"replicas"`
	EtcdClientName      string `json:"etcdClientName"`
	RestartDate         string `json:"restartDate"`
	MasterPriorityClass string `json:"masterPriorityClass"`
	// Release is our addition, which the toolkit ignores. With it, rendering needs no registry.
	Release *api.Release `json:"release"`

	ExternalAPIDNSName    string      `json:"externalAPIDNSName"`
	ExternalAPIPort       int32       `json:"externalAPIPort"`
	ExternalAPIAddress    string      `json:"externalAPIAddress"`
	APINodePort           int32       `json:"apiNodePort"`
	InternalAPIPort       int32       `json:"internalAPIPort"`
	NamedCerts            []namedCert `json:"namedCerts"`
	APIServerAuditEnabled bool        `json:"apiServerAuditEnabled"`

	ServiceCIDR                     string `json:"serviceCIDR"`
	PodCIDR                         string `json:"podCIDR"`
	NetworkType                     string `json:"networkType"`
	BaseDomain                      string `json:"baseDomain"`
	IngressSubdomain                string `json:"ingressSubdomain"`
	RouterServiceType               string `json:"routerServiceType"`
	EndpointPublishingStrategyScope string `json:"endpointPublishingStrategyScope"`
	PlatformType                    string `json:"platformType"`
	CloudProvider                   string `json:"cloudProvider"`

	OpenShiftAPIClusterIP          string `json:"openshiftAPIClusterIP"`
	OpenShiftAPIServerCABundle     string `json:"openshiftAPIServerCABundle"`
	OpenShiftAPIServerNoProxyHosts string `json:"openshiftAPIServerNoProxyHosts"`
	OAuthAPIClusterIP              string `json:"oauthAPIClusterIP"`
	OAuthAPIServerCABundle         string `json:"oauthAPIServerCABundle"`
	OAuthAPIServerNoProxyHosts     string `json:"oauthAPIServerNoProxyHosts"`

	ExternalOAuthDNSName string `json:"externalOauthDNSName"`
	ExternalOAuthPort    int32  `json:"externalOauthPort"`
	IdentityProviders    string `json:"identityProviders"`

	DefaultFeatureGates       []string `json:"defaultFeatureGates"`
	ExtraFeatureGates         []string `json:"extraFeatureGates"`
	ExtraFeatureGatesEnabled  []string `json:"extraFeatureGatesEnabled"`
	ExtraFeatureGatesDisabled []string `json:"extraFeatureGatesDisabled"`

	ControlPlaneOperatorImage       string   `json:"controlPlaneOperatorImage"`
	ControlPlaneOperatorControllers []string `json:"controlPlaneOperatorControllers"`
	ROKSMetricsImage                string   `json:"roksMetricsImage"`
	ImageRegistryHTTPSecret         string   `json:"imageRegistryHTTPSecret"`
	PortierisEnabled                bool     `json:"portierisEnabled"`
	PortierisImage                  string   `json:"portierisImage"`
	KMSImage                        string   `json:"kmsImage"`
	KPInfo                          string   `json:"kpInfo"`
	KPRegion                        string   `json:"kpRegion"`
	KPAPIKey                        string   `json:"kpAPIKey"`

	KonnectivityEnabled           bool   `json:"konnectivityEnabled"`
	KonnectivityServerURL         string `json:"konnectivityServerURL"`
	KonnectivityServerNodePort    int32  `json:"konnectivityServerNodePort"`
	KonnectivityServerClusterPort int32  `json:"konnectivityServerClusterPort"`
	KonnectivityAgentClusterPort  int32  `json:"konnectivityAgentClusterPort"`
	KonnectivityServerHealthPort  int32  `json:"konnectivityServerHealthPort"`
	KonnectivityAgentHealthPort   int32  `json:"konnectivityAgentHealthPort"`
	KonnectivityServerAdminPort   int32  `json:"konnectivityServerAdminPort"`

	KubeAPIServerVerbosity         uint8  `json:"kubeAPIServerVerbosity"`
	NodeMonitorGracePeriod         string `json:"nodeMonitorGracePeriod"`
	KonnectivityServerCipherSuites string `json:"konnectivityServerCipherSuites"`

	APIServerLivenessPath          string `json:"apiserverLivenessPath"`
	APIServerLivenessProbe         *probe `json:"apiserverLivenessProbe"`
	APIServerReadinessProbe        *probe `json:"apiserverReadinessProbe"`
	ControllerManagerLivenessProbe *probe `json:"controllerManagerLivenessProbe"`
	SchedulerLivenessProbe         *probe `json:"schedulerLivenessProbe"`
	KMSLivenessProbe               *probe `json:"kmsLivenessProbe"`
	PortierisLivenessProbe         *probe `json:"portierisLivenessProbe"`

	KubeAPIServerResources              resources `json:"kubeAPIServerResources"`
	KubeControllerManagerResources      resources `json:"kubeControllerManagerResources"`
	KubeSchedulerResources              resources `json:"kubeSchedulerResources"`
	OpenShiftAPIServerResources         resources `json:"openshiftAPIServerResources"`
	OAuthAPIServerResources             resources `json:"oauthAPIServerResources"`
	OAuthServerResources                resources `json:"oAuthServerResources"`
	OpenShiftControllerManagerResources resources `json:"openshiftControllerManagerResources"`
	RouteControllerManagerResources     resources `json:"routeControllerManagerResources"`
	ClusterPolicyControllerResources    resources `json:"clusterPolicyControllerResources"`
	ClusterVersionOperatorResources     resources `json:"clusterVersionOperatorResources"`
	ControlPlaneOperatorResources       resources `json:"controlPlaneOperatorResources"`
	KMSServerResources                  resources `json:"kmsServerResources"`
	PortierisResources                  resources `json:"portierisContainerResources"`
	KonnectivityServerResources         resources `json:"konnectivityServerContainerResources"`
	KonnectivityAgentResources          resources `json:"konnectivityAgentControlPlaneContainerResources"`
	KonnectivityNodeAgentResources      resources `json:"konnectivityAgentDataPlaneContainerResources"`
	SOCKS5ProxyResources                resources `json:"socks5ProxyContainerResources"`

	KubeAPIServerSecurity              *security `json:"kubeAPIServerSecurityContext"`
	KubeControllerManagerSecurity      *security `json:"kubeControllerManagerSecurityContext"`
	KubeSchedulerSecurity              *security `json:"kubeSchedulerSecurityContext"`
	OpenShiftAPIServerSecurity         *security `json:"openshiftAPIServerSecurityContext"`
	OAuthAPIServerSecurity             *security `json:"oauthAPIServerSecurityContext"`
	OAuthServerSecurity                *security `json:"oAuthServerSecurityContext"`
	OpenShiftControllerManagerSecurity *security `json:"openshiftControllerManagerSecurityContext"`
	RouteControllerManagerSecurity     *security `json:"routeControllerManagerSecurityContext"`
	ClusterPolicyControllerSecurity    *security `json:"clusterPolicyControllerSecurityContext"`
	ClusterVersionOperatorSecurity     *security `json:"clusterVersionOperatorSecurityContext"`
	ControlPlaneOperatorSecurity       *security `json:"controlPlaneOperatorSecurityContext"`
	ClusterConfigAPISecurity           *security `json:"clusterConfigAPISecurityContext"`
	ManifestBootstrapperSecurity       *security `json:"manifestBootstrapperSecurityContext"`
	KMSSecurity                        *security `json:"kmsSecurityContext"`
	PortierisSecurity                  *security `json:"portierisSecurityContext"`
	KonnectivitySecurity               *security `json:"konnectivitySecurityContext"`
	MetricsMasterSecurity              *security `json:"roksMetricsSecurityContextMaster"`
	MetricsWorkerSecurity              *security `json:"roksMetricsSecurityContextWorker"`

	// The toolkit reads these and then does nothing with them.
	RouterNodePortHTTP            any `json:"routerNodePortHTTP"`
	RouterNodePortHTTPS           any `json:"routerNodePortHTTPS"`
	CVOSetupImage                 any `json:"cvoSetupImage"`
	AutoApproverResources         any `json:"autoApproverResources"`
	ClusterConfigOperatorSecurity any `json:"clusterConfigOperatorSecurityContext"`
	// KMSAPIKey is how the toolkit's own examples misspell kpAPIKey.
	KMSAPIKey string `json:"kmsAPIKey"`
}

type namedCert struct {
	Prefix string `json:"namedCertPrefix"`
	Domain string `json:"namedCertDomain"`
}

type probe struct {
	HTTPGet struct {
		Path   string `json:"path"`
		Port   int32  `json:"port"`
		Scheme string `json:"scheme"`
	} `json:"httpGet"`
	InitialDelaySeconds int32 `json:"initialDelaySeconds"`
	PeriodSeconds       int32 `json:"periodSeconds"`
	TimeoutSeconds      int32 `json:"timeoutSeconds"`
	FailureThreshold    int32 `json:"failureThreshold"`
	SuccessThreshold    int32 `json:"successThreshold"`
}

type resources []struct {
	Requests []amounts `json:"resourceRequest"`
	Limits   []amounts `json:"resourceLimit"`
}

// amounts are text, since an empty one stands for none.
type amounts struct {
	CPU    string `json:"cpu"`
	Memory string `json:"memory"`
}

type security struct {
	RunAsUser    *int64 `json:"runAsUser"`
	RunAsNonRoot bool   `json:"runAsNonRoot"`
	// The toolkit reads these and writes neither.
	RunAsGroup int64 `json:"runAsGroup"`
	Privileged bool  `json:"privileged"`
}
