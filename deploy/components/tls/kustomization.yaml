# Serves the certificate in the TLS Secret planewright-tls, which the proxy reloads when it changes.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: {kind: Deployment, name: planewright}
  patch: |
    - {op: test, path: /spec/template/spec/containers/1/name, value: kube-rbac-proxy}
    - {op: add, path: /spec/template/spec/containers/1/args/-, value: --tls-cert-file=/etc/tls/tls.crt}
    - {op: add, path: /spec/template/spec/containers/1/args/-, value: --tls-private-key-file=/etc/tls/tls.key}
    - {op: add, path: /spec/template/spec/containers/1/volumeMounts, value: [{name: tls, mountPath: /etc/tls, readOnly: true}]}
    - {op: add, path: /spec/template/spec/volumes, value: [{name: tls, secret: {secretName: planewright-tls}}]}
