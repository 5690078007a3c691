openshift:
  releaseImage: quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
  release:
    version: "4.17.3"
    kubernetesVersion: "1.30.5"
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
  adoptToolkit: true
  baseDomain: acme.example
  platform: IBMCloud
  cloudProvider: external
  networkType: Calico
  ingress:
    domain: apps.acme.example
    type: LoadBalancer
    scope: Internal
  featureGates:
    enabled:
    - First
    disabled:
    - Second
    kubernetes:
    - First=true
    - Second=false
  apiServer:
    port: 2040
    nodePort: 30443
    namedCertificates:
    - hosts:
      - api.acme.example
      pathPrefix: /etc/kubernetes/secret/public
    auditWebhook: {}
  openshiftAPIServer:
    clusterIP: "10.0.0.11"
    caBundle: |
      -----BEGIN CERTIFICATE-----
      MIIBgTCCASegAwIBAgIUE/aV6nljx+L+qJDJg8eGgowS0x8wCgYIKoZIzj0EAwIw
      FTETMBEGA1UEAwwKZXhhbXBsZS1jYTAgFw0yNzAxMDQxODI2MTdaGA8yMTI2MTIx
      MTE4MjYxN1owFTETMBEGA1UEAwwKZXhhbXBsZS1jYTBZMBMGByqGSM49AgEGCCqG
      SM49AwEHA0IABHONFfkMpRFF0fiZS7PC41qC9gWg2/bdFeLH/+etggLjLQd3gdPj
      UkOzj6bkr7pcxvN+0N0EfXUay/wvICCyCRmjUzBRMB0GA1UdDgQWBBTQAc3fhZYf
      P68H3weR08EjbRmAsjAfBgNVHSMEGDAWgBTQAc3fhZYfP68H3weR08EjbRmAsjAP
      BgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIGAtsw4aRHKh2oIGuhBd
      U/BvIvUb3af93Pf4wUlcB9bAAiEAhcwun9FCl5jHD47CscCF9EzkAK2C+Opl2hSK
      aZH0Pa8=
      -----END CERTIFICATE-----
    noProxy:
    - kube-apiserver
    - registry.example
  oauthAPIServer:
    clusterIP: "10.0.0.12"
    caBundle: |
      -----BEGIN CERTIFICATE-----
      MIIBgTCCASegAwIBAgIUE/aV6nljx+L+qJDJg8eGgowS0x8wCgYIKoZIzj0EAwIw
      FTETMBEGA1UEAwwKZXhhbXBsZS1jYTAgFw0yNzAxMDQxODI2MTdaGA8yMTI2MTIx
      MTE4MjYxN1owFTETMBEGA1UEAwwKZXhhbXBsZS1jYTBZMBMGByqGSM49AgEGCCqG
      SM49AwEHA0IABHONFfkMpRFF0fiZS7PC41qC9gWg2/bdFeLH/+etggLjLQd3gdPj
      UkOzj6bkr7pcxvN+0N0EfXUay/wvICCyCRmjUzBRMB0GA1UdDgQWBBTQAc3fhZYf
      P68H3weR08EjbRmAsjAfBgNVHSMEGDAWgBTQAc3fhZYfP68H3weR08EjbRmAsjAP
      BgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIGAtsw4aRHKh2oIGuhBd
      U/BvIvUb3af93Pf4wUlcB9bAAiEAhcwun9FCl5jHD47CscCF9EzkAK2C+Opl2hSK
      aZH0Pa8=
      -----END CERTIFICATE-----
    noProxy:
    - kube-apiserver
  oauth:
    port: 30444
    identityProviders:
    - name: sso
      kind: OpenIDIdentityProvider
      mappingMethod: lookup
      challenge: false
      login: true
      config:
        claims:
          id:
          - sub
        clientID: acme
        urls:
          authorize: https://sso.example/authorize
          token: https://sso.example/token
      clientSecret: hush-client
    - name: directory
      kind: LDAPPasswordIdentityProvider
      challenge: true
      login: false
      config:
        attributes:
          id:
          - dn
        bindDN: cn=reader
        url: ldaps://ldap.example/ou=people
      bindPassword: hush-bind
  konnectivity:
    host: tunnel.acme.example
    serverPort: 9090
    agentPort: 9091
    serverHealthPort: 9092
    agentHealthPort: 9093
    adminPort: 9095
  controlPlaneOperator:
    image: registry.example/control-plane-operator:v1
    controllers:
    - cluster-operator
    - infrastatus
  kms:
    image: registry.example/kms:v1
    region: eu-de
    keyInfo: "{\"root\":\"key\"}"
    apiKey: hush-kms
  portieris:
    image: registry.example/portieris:v1
  imageRegistry:
    httpSecret: hush-registry
  clusterMetrics:
    image: registry.example/metrics:v1
endpoint:
  host: api.acme.example
  port: 443
  type: NodePort
  address: "192.0.2.10"
  konnectivityPort: 30445
network:
  serviceCIDRs:
  - "172.21.0.0/16"
  podCIDRs:
  - "172.30.0.0/16"
replicas: 3
etcd:
  external:
    endpoints:
    - https://etcd-acme-client:2379
pki: External
placement:
  priorityClassName: control-plane
  dedicated: true
restartDate: "2027-01-04T10:00:00Z"
components:
  cluster-metrics:
    securityContext:
      runAsNonRoot: true
  initialize-manifests:
    securityContext:
      runAsUser: 1001
  konnectivity-agent:
    securityContext:
      runAsUser: 1002
  konnectivity-node-agent:
    securityContext:
      runAsUser: 1002
  konnectivity-server:
    securityContext:
      runAsUser: 1002
    extraArgs:
    - --cipher-suites=TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384
  kube-apiserver:
    resources:
      limits:
        memory: "8Gi"
      requests:
        cpu: "500m"
        memory: "2Gi"
    securityContext:
      runAsUser: 1000
    probes:
      liveness:
        path: "/livez?exclude=etcd"
        initialDelaySeconds: 10
        periodSeconds: 10
        timeoutSeconds: 30
        failureThreshold: 3
        successThreshold: 1
    extraArgs:
    - --v=4
  kube-controller-manager:
    extraArgs:
    - --node-monitor-grace-period=55s
  kube-scheduler:
    probes:
      liveness:
        path: /livez
        initialDelaySeconds: 10
        periodSeconds: 10
        timeoutSeconds: 1
        failureThreshold: 3
        successThreshold: 1
  manifests-bootstrapper:
    securityContext:
      runAsUser: 1001
  push-gateway:
    image: registry.example/metrics:v1
    securityContext:
      runAsNonRoot: true
  release-manifests:
    securityContext:
      runAsUser: 1001
  socks5-proxy:
    securityContext:
      runAsUser: 1002
metrics:
  push: true
