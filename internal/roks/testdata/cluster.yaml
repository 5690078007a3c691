# A toolkit file with every feature on. Its release and images are made up.
namespace: master-acme
clusterID: acme
releaseImage: quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
originReleasePrefix: quay.io/openshift-release-dev
replicas: 3
etcdClientName: etcd-acme-client
restartDate: "2027-01-04T10:00:00Z"
masterPriorityClass: control-plane
externalAPIDNSName: api.acme.example
externalAPIAddress: 192.0.2.10
externalAPIPort: 443
apiNodePort: 30443
internalAPIPort: 2040
apiServerAuditEnabled: true
namedCerts:
  - namedCertPrefix: /etc/kubernetes/secret/public
    namedCertDomain: api.acme.example
serviceCIDR: 172.21.0.0/16
podCIDR: 172.30.0.0/16
networkType: Calico
baseDomain: acme.example
ingressSubdomain: apps.acme.example
routerServiceType: LoadBalancer
endpointPublishingStrategyScope: Internal
platformType: IBMCloud
cloudProvider: external
openshiftAPIClusterIP: 10.0.0.11
oauthAPIClusterIP: 10.0.0.12
openshiftAPIServerCABundle: &ca LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJnVENDQVNlZ0F3SUJBZ0lVRS9hVjZubGp4K0wrcUpESmc4ZUdnb3dTMHg4d0NnWUlLb1pJemowRUF3SXcKRlRFVE1CRUdBMVVFQXd3S1pYaGhiWEJzWlMxallUQWdGdzB5TnpBeE1EUXhPREkyTVRkYUdBOHlNVEkyTVRJeApNVEU0TWpZeE4xb3dGVEVUTUJFR0ExVUVBd3dLWlhoaGJYQnNaUzFqWVRCWk1CTUdCeXFHU000OUFnRUdDQ3FHClNNNDlBd0VIQTBJQUJIT05GZmtNcFJGRjBmaVpTN1BDNDFxQzlnV2cyL2JkRmVMSC8rZXRnZ0xqTFFkM2dkUGoKVWtPemo2YmtyN3BjeHZOKzBOMEVmWFVheS93dklDQ3lDUm1qVXpCUk1CMEdBMVVkRGdRV0JCVFFBYzNmaFpZZgpQNjhIM3dlUjA4RWpiUm1Bc2pBZkJnTlZIU01FR0RBV2dCVFFBYzNmaFpZZlA2OEgzd2VSMDhFamJSbUFzakFQCkJnTlZIUk1CQWY4RUJUQURBUUgvTUFvR0NDcUdTTTQ5QkFNQ0EwZ0FNRVVDSUdBdHN3NGFSSEtoMm9JR3VoQmQKVS9Cdkl2VWIzYWY5M1BmNHdVbGNCOWJBQWlFQWhjd3VuOUZDbDVqSEQ0N0NzY0NGOUV6a0FLMkMrT3BsMmhTSwphWkgwUGE4PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
oauthAPIServerCABundle: *ca
externalOauthPort: 30444
identityProviders: |
  - name: sso
    login: true
    mappingMethod: lookup
    provider:
      apiVersion: osin.config.openshift.io/v1
      kind: OpenIDIdentityProvider
      clientID: acme
      clientSecret: {value: hush-client, file: ""}
      claims: {id: [sub]}
      urls: {authorize: "https://sso.example/authorize", token: "https://sso.example/token"}
  - name: directory
    challenge: true
    provider:
      apiVersion: osin.config.openshift.io/v1
      kind: LDAPPasswordIdentityProvider
      url: ldaps://ldap.example/ou=people
      bindDN: cn=reader
      bindPassword: hush-bind
      attributes: {id: [dn]}
defaultFeatureGates: [First=true]
extraFeatureGates: [Second=false]
extraFeatureGatesEnabled: [First]
extraFeatureGatesDisabled: [Second]
controlPlaneOperatorImage: registry.example/control-plane-operator:v1
controlPlaneOperatorControllers: [cluster-operator, infrastatus]
roksMetricsImage: registry.example/metrics:v1
imageRegistryHTTPSecret: hush-registry
portierisEnabled: true
portierisImage: registry.example/portieris:v1
kmsImage: registry.example/kms:v1
kpInfo: '{"root":"key"}'
kpRegion: eu-de
kpAPIKey: hush-kms
konnectivityEnabled: true
konnectivityServerURL: tunnel.acme.example
konnectivityServerNodePort: 30445
konnectivityServerClusterPort: 9090
konnectivityAgentClusterPort: 9091
konnectivityServerHealthPort: 9092
konnectivityAgentHealthPort: 9093
konnectivityServerAdminPort: 9095
konnectivityServerCipherSuites: TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384
openshiftAPIServerNoProxyHosts: kube-apiserver,registry.example
oauthAPIServerNoProxyHosts: kube-apiserver
kubeAPIServerVerbosity: 4
nodeMonitorGracePeriod: 55s
apiserverLivenessProbe: {timeoutSeconds: 30}
schedulerLivenessProbe:
  httpGet: {path: livez}
kubeAPIServerResources:
  - resourceRequest:
      - {cpu: 0.5, memory: 2Gi}
  - resourceLimit:
      - {cpu: "", memory: 8Gi}
kubeAPIServerSecurityContext: {runAsUser: 1000}
manifestBootstrapperSecurityContext: {runAsUser: 1001}
konnectivitySecurityContext: {runAsUser: 1002}
roksMetricsSecurityContextWorker: {runAsNonRoot: true}
release:
  version: 4.17.3
  kubernetesVersion: 1.30.5
  images:
    apiserver-network-proxy: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:1111111111111111111111111111111111111111111111111111111111111111
    cli: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2222222222222222222222222222222222222222222222222222222222222222
    cluster-config-api: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:3333333333333333333333333333333333333333333333333333333333333333
    cluster-policy-controller: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:4444444444444444444444444444444444444444444444444444444444444444
    deployer: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:5555555555555555555555555555555555555555555555555555555555555555
    docker-builder: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:6666666666666666666666666666666666666666666666666666666666666666
    hyperkube: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:7777777777777777777777777777777777777777777777777777777777777777
    hypershift: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:8888888888888888888888888888888888888888888888888888888888888888
    oauth-apiserver: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:9999999999999999999999999999999999999999999999999999999999999999
    oauth-server: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    openshift-apiserver: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb
    openshift-controller-manager: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc
    route-controller-manager: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd
