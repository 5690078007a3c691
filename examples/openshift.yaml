# OpenShift with managed etcd and keys, and sign-in through OpenID Connect.
endpoint:
  host: api.acme.example
network:
  serviceCIDRs: [172.30.0.0/16]
  podCIDRs: [10.128.0.0/14]
openshift:
  baseDomain: acme.example
  controlPlaneOperator:
    image: registry.example/roks/control-plane-operator:v4.17.0
  oauth:
    host: oauth.acme.example
    identityProviders:
      - name: sso
        kind: OpenIDIdentityProvider
        clientSecret: replace-me # or {secretRef: {name: sso, key: client-secret}}
        config:
          clientID: openshift
          urls:
            authorize: https://sso.acme.example/authorize
            token: https://sso.acme.example/token
          claims:
            id: [sub]
            preferredUsername: [preferred_username]
            email: [email]
  releaseImage: quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
  # These digests are made up, so that the file renders offline. Before you apply
  # it, replace the block with what `planewright release IMAGE` prints.
  release:
    image: quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
    version: 4.17.3
    kubernetesVersion: 1.30.5
    images:
      apiserver-network-proxy: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:5ee69c788a96e0d643a92f53a958635921c835de47b768fbf8400e4c1f98cd9e
      cli: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:451bccac0e3dacf74de0fa05d3434feb1ad88d8523b53d2a2bc6add98a8e02fc
      cluster-config-api: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:71b354910e44f4eb029e51bed7a5004292bb8ff7da92359b998d4b7f7182dab1
      cluster-policy-controller: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:194428f71d4de5334a347adfde06244f13628def8126f486813c9396e714228d
      deployer: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:9c735810b4c5144f4a1a5cf369f23a6c90588150ed480b6bcdbed63ce61da20a
      docker-builder: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:523d8c3ce6260545aa1a6ab9460f254a92c09da72bc112c43e839cdae717a7bd
      hyperkube: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:029cd6a86c88c7c4b6f012a777641c3b8a13ff141c846c366159721ff3214937
      hypershift: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:4ca60038c0898e2e1f96883fcc08317e650785a425cef873c5b3e7ce2a72b940
      oauth-apiserver: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:5c0936c8ddcb0dea7ad4b20c74fa8e5d041213f043ca84ceff842fa2a920b2f5
      oauth-server: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2f5a62f08bc702d30c7b9216f2711561eff0b4c036ef884ef855a941520aa010
      openshift-apiserver: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:f2bd8d96ee0e6a0b4030c5dd8a7f2037ce31766c12629e367c8f90de4b36218b
      openshift-controller-manager: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:6c3e3ba08b07f24f85037a465e033b6e1ba6cf6469a51b798e926e0376ea516c
      route-controller-manager: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:d06001ed356f288bc731ff06ff009d0ff59124d5586ed97230bebd16a4f6ecd3
