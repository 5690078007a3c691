# Your own etcd and your own keys. With references alone, the output holds no
# secret and is safe to keep in git. The plan lists the Secrets to provide.
kubernetes:
  version: v1.33.4
endpoint:
  host: api.acme.example
pki: External
etcd:
  external:
    endpoints: ["https://etcd.acme.example:2379"]
    ca: {secretRef: {name: shared-etcd, key: ca.crt}}
    certificate: {secretRef: {name: shared-etcd, key: tls.crt}}
    key: {secretRef: {name: shared-etcd, key: tls.key}}
