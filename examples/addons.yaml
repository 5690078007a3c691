# A hub that runs the four built-in add-ons. Each waits in the guest for the
# APIs of other systems that it needs: see docs/addons.md.
kubernetes:
  version: v1.34.3
endpoint:
  host: api.hub.example
addons:
  - name: cloud-credential-operator
  - name: cluster-api-provider-aws
    values:
      CAPA_EKS: "false"
      AWS_B64ENCODED_CREDENTIALS:
        secretRef: {name: aws-credentials, key: base64}
  - name: cluster-group-upgrades-operator
  - name: governance-policy-propagator
