openapi: 3.1.0
info:
  title: Planewright
  version: v1
  description: |
    Renders hosted Kubernetes and OpenShift control planes, and applies them to a management cluster.

    A request's body is JSON or YAML, whatever its Content-Type says, and at most 1 MiB. Unknown fields and unknown
    query parameters are refused. Every answer has an X-Request-Id, which is the caller's if it sent one.
servers:
- url: /
security:
- {}
- bearer: []
tags:
- {name: render, description: Needs no management cluster and never writes.}
- {name: clusters, description: A cluster's life in the management cluster.}
- {name: credentials, description: Short-lived access to a guest.}
- {name: service, description: The service itself.}
paths:
  /clusters/{id}/manifests:
    parameters:
    - $ref: '#/components/parameters/id'
    post:
      operationId: renderCluster
      tags: [render]
      summary: Render a control plane
      description: Returns the set in apply order. Equal input gives equal bytes, and no generated key is among them.
      parameters:
      - name: target
        in: query
        description: With guest, the guest's objects are returned unwrapped, in place of the set.
        schema: {type: string, enum: [management, guest], default: management}
      - $ref: '#/components/parameters/from'
      - $ref: '#/components/parameters/includeRegistry'
      requestBody: {$ref: '#/components/requestBodies/Spec'}
      responses:
        '200': {$ref: '#/components/responses/Manifests'}
        '422': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: applyCluster
      tags: [clusters]
      summary: Apply a control plane
      description: |
        Applies the set, repairs drift and prunes what has left it. Guards run before the first write. An unchanged
        spec writes nothing and adds no revision. A call that was cut short is finished by repeating it.
      parameters:
      - $ref: '#/components/parameters/wait'
      - $ref: '#/components/parameters/resume'
      - $ref: '#/components/parameters/from'
      - $ref: '#/components/parameters/includeRegistry'
      - $ref: '#/components/parameters/ifMatch'
      - $ref: '#/components/parameters/ifNoneMatch'
      requestBody: {$ref: '#/components/requestBodies/Spec'}
      responses:
        '200': {$ref: '#/components/responses/Applied'}
        '202': {$ref: '#/components/responses/Unready'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getManifests
      tags: [clusters]
      summary: Get the applied set
      description: Secret values are masked, so the answer cannot be applied.
      parameters:
      - $ref: '#/components/parameters/revision'
      responses:
        '200': {$ref: '#/components/responses/Manifests'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteCluster
      tags: [clusters]
      summary: Delete a control plane
      description: Keeps etcd's volumes and the keys until they are purged. Refused under deletionProtection.
      parameters:
      - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Outcome'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
  /plans/{id}:
    parameters:
    - $ref: '#/components/parameters/id'
    post:
      operationId: planCluster
      tags: [clusters]
      summary: Show what a PUT would do
      description: Never writes. Send the answer's ETag as the PUT's If-Match, so that a stale plan is refused.
      parameters:
      - $ref: '#/components/parameters/resume'
      - $ref: '#/components/parameters/from'
      - $ref: '#/components/parameters/includeRegistry'
      requestBody: {$ref: '#/components/requestBodies/Spec'}
      responses:
        '200': {$ref: '#/components/responses/Outcome'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /data/{id}:
    parameters:
    - $ref: '#/components/parameters/id'
    delete:
      operationId: purgeData
      tags: [clusters]
      summary: Purge what a deleted cluster left
      description: Deletes its volumes, keys and namespace for good. Refused while the cluster exists.
      parameters:
      - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Outcome'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
  /clusters/{id}/status:
    parameters:
    - $ref: '#/components/parameters/id'
    get:
      operationId: getStatus
      tags: [clusters]
      summary: Get readiness and certificate expiry
      responses:
        '200':
          description: The status.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Status'}
              example:
                id: acme
                namespace: master-acme
                state: Progressing
                revision: 1
                version: v1.34.3
                endpoint: https://api.acme.example:6443
                etag: '"6f1c0e52-7a0b-4c57-9d1e-3b8f2a64c9d0-1"'
                applied: true
                ready: false
                components:
                - {name: etcd, ready: false, replicas: 3, readyReplicas: 0, reason: VolumeUnbound, message: claim data-etcd-0 has no volume}
        default: {$ref: '#/components/responses/Problem'}
  /clusters/{id}/revisions:
    parameters:
    - $ref: '#/components/parameters/id'
    get:
      operationId: listRevisions
      tags: [clusters]
      summary: List the last ten revisions
      responses:
        '200':
          description: The history, newest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RevisionList'}
              example:
                items:
                - {revision: 2, time: '2027-01-04T10:05:00Z', caller: 'system:serviceaccount:portal:portal', version: v1.34.3}
                - {revision: 1, time: '2027-01-04T10:00:00Z', caller: 'system:serviceaccount:portal:portal', version: v1.33.4}
        default: {$ref: '#/components/responses/Problem'}
  /clusters/{id}/spec:
    parameters:
    - $ref: '#/components/parameters/id'
    get:
      operationId: getSpec
      tags: [clusters]
      summary: Get the applied spec
      description: With its defaults filled in and its secret values masked. A masked value cannot be sent back.
      parameters:
      - $ref: '#/components/parameters/revision'
      responses:
        '200':
          description: The spec.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Cluster'}
              examples:
                smallest: {$ref: '#/components/examples/smallest'}
            application/yaml:
              schema: {$ref: '#/components/schemas/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
  /clusters/{id}/rollback:
    parameters:
    - $ref: '#/components/parameters/id'
    put:
      operationId: rollBack
      tags: [clusters]
      summary: Apply an earlier spec
      description: Under the same guards as any PUT. deletionProtection stays as it is.
      parameters:
      - name: revision
        in: query
        required: true
        description: The revision whose spec to apply.
        schema: {type: integer, minimum: 1}
        example: 1
      - $ref: '#/components/parameters/wait'
      - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Applied'}
        '202': {$ref: '#/components/responses/Unready'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
  /clusters:
    get:
      operationId: listClusters
      tags: [clusters]
      summary: List clusters
      parameters:
      - name: limit
        in: query
        description: The most clusters on one page.
        schema: {type: integer, minimum: 1, maximum: 500, default: 100}
      - name: continue
        in: query
        description: The previous page's continue.
        schema: {type: string}
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ClusterList'}
              example:
                items:
                - id: acme
                  namespace: master-acme
                  state: Ready
                  revision: 2
                  version: v1.34.3
                  runningVersion: v1.34.3
                  endpoint: https://api.acme.example:6443
                  certificateExpiry: '2028-01-04T10:00:00Z'
        default: {$ref: '#/components/responses/Problem'}
  /credentials/{id}/kubeconfig:
    parameters:
    - $ref: '#/components/parameters/id'
    post:
      operationId: issueKubeconfig
      tags: [credentials]
      summary: Issue a kubeconfig
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/KubeconfigRequest'}
            example: {user: on-call, role: viewer, ttl: 30m}
          application/yaml:
            schema: {$ref: '#/components/schemas/KubeconfigRequest'}
      responses:
        '200':
          description: The kubeconfig file itself or, as JSON, the file and what it grants.
          content:
            application/yaml:
              schema: {type: object}
            application/json:
              schema: {$ref: '#/components/schemas/Kubeconfig'}
              example:
                kubeconfig: "apiVersion: v1\nkind: Config\n"
                user: planewright:user:on-call
                groups: ['planewright:viewers']
                expires: '2027-01-04T10:30:00Z'
        default: {$ref: '#/components/responses/Problem'}
  /credentials/{id}/join-token:
    parameters:
    - $ref: '#/components/parameters/id'
    post:
      operationId: issueJoinToken
      tags: [credentials]
      summary: Issue a token with which workers join
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JoinTokenRequest'}
            example: {ttl: 15m}
          application/yaml:
            schema: {$ref: '#/components/schemas/JoinTokenRequest'}
      responses:
        '200':
          description: The token or, as text, just the kubeadm line.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JoinToken'}
              example:
                id: abcdef
                token: abcdef.0123456789abcdef
                caCertHash: sha256:5f0e
                endpoint: api.acme.example:6443
                command: kubeadm join api.acme.example:6443 --token abcdef.0123456789abcdef --discovery-token-ca-cert-hash sha256:5f0e
                expires: '2027-01-04T10:15:00Z'
            text/plain:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /credentials/{id}/join-token/{tokenID}:
    parameters:
    - $ref: '#/components/parameters/id'
    - name: tokenID
      in: path
      required: true
      description: The token's id, which is the part before its dot.
      schema: {type: string}
      example: abcdef
    delete:
      operationId: revokeJoinToken
      tags: [credentials]
      summary: Revoke a join token
      responses:
        '204': {description: No worker can join with the token any more. Those that have joined are not affected.}
        default: {$ref: '#/components/responses/Problem'}
  /addons:
    get:
      operationId: listAddons
      tags: [render]
      summary: List the catalog
      responses:
        '200':
          description: Each add-on with its values, images and prerequisites.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AddonList'}
              example:
                items:
                - name: backup
                  builtIn: false
                  namespace: backup
                  values: [{name: BUCKET, required: true}]
                  images: ['registry.example/backup:v1']
                  prerequisites: []
        default: {$ref: '#/components/responses/Problem'}
  /addons/{name}/manifests:
    parameters:
    - name: name
      in: path
      required: true
      description: The add-on's name in the catalog.
      schema: {type: string}
      example: cluster-api-provider-aws
    post:
      operationId: renderAddon
      tags: [render]
      summary: Render one add-on for any cluster
      description: Returns plain objects. Warning headers name what the cluster must already have.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AddonRequest'}
            example: {values: {CAPA_EKS: 'false'}}
          application/yaml:
            schema: {$ref: '#/components/schemas/AddonRequest'}
      responses:
        '200': {$ref: '#/components/responses/Manifests'}
        '422': {$ref: '#/components/responses/Invalid'}
        default: {$ref: '#/components/responses/Problem'}
  /openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [service]
      summary: Get this document
      responses:
        '200':
          description: This document.
          content:
            application/yaml:
              schema: {type: object}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Scrape the service's metrics
      responses:
        '200':
          description: Prometheus's exposition format.
          content:
            text/plain:
              schema: {type: string}
              example: planewright_http_requests_total{code="200",route="renderCluster"} 3
        default: {$ref: '#/components/responses/Problem'}
  /healthz:
    servers: &probeListener
    - {url: 'http://127.0.0.1:8081', description: 'The probe listener (--probe-listen), which serves nothing else.'}
    get:
      operationId: checkHealth
      tags: [service]
      summary: Check that the process runs
      security: []
      responses:
        '200': {description: It does.}
  /readyz:
    servers: *probeListener
    get:
      operationId: checkReadiness
      tags: [service]
      summary: Check that the replica should get calls
      security: []
      responses:
        '200': {description: It should. The management cluster's health plays no part.}
        '503': {description: It is shutting down.}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A token of the management cluster, checked by kube-rbac-proxy. The service itself checks none.
  parameters:
    id:
      name: id
      in: path
      required: true
      description: The cluster's id, a DNS label. With the namespace prefix it has at most 63 characters.
      schema: {type: string, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', maxLength: 56}
      example: acme
    from:
      name: from
      in: query
      description: With roks, the body is a file of the ROKS toolkit in place of a spec.
      schema: {type: string, enum: [roks]}
    includeRegistry:
      name: includeRegistry
      in: query
      description: With from=roks, the toolkit's --include-registry.
      schema: {type: boolean, default: false}
    resume:
      name: resume
      in: query
      description: Takes up the volumes and keys that a deleted cluster of this id left. Without it that is refused.
      schema: {type: boolean, default: false}
    wait:
      name: wait
      in: query
      description: How long to wait for readiness after the apply, up to 1h. The cluster is not locked meanwhile.
      schema: {type: string}
      example: 5m
    revision:
      name: revision
      in: query
      description: An earlier revision. By default, the newest.
      schema: {type: integer, minimum: 1}
    ifMatch:
      name: If-Match
      in: header
      description: The cluster's ETag. If it has changed, the call gets 412 and does nothing.
      schema: {type: string}
    ifNoneMatch:
      name: If-None-Match
      in: header
      description: With *, the call gets 412 if the cluster exists.
      schema: {type: string}
      example: '*'
  headers:
    ETag:
      description: For a render, the SHA-256 of the body. For a cluster, its namespace's UID and its revision.
      schema: {type: string}
    Warning:
      description: One for each thing that deserves a look, as 299 - "text".
      schema: {type: string}
    Retry-After:
      description: Seconds after which the same call may succeed.
      schema: {type: integer}
  requestBodies:
    Spec:
      required: true
      description: The cluster's spec or, with from=roks, a toolkit file.
      content:
        application/json: &spec
          schema: {$ref: '#/components/schemas/Cluster'}
          examples:
            smallest: {$ref: '#/components/examples/smallest'}
            tuned: {$ref: '#/components/examples/tuned'}
        application/yaml: *spec
  examples:
    smallest:
      summary: The smallest spec
      value:
        kubernetes: {version: v1.34.3}
        endpoint: {host: api.acme.example}
    tuned:
      summary: One replica behind a node port, from a mirror
      value:
        kubernetes: {version: v1.34.3}
        endpoint: {host: 192.0.2.10, port: 30443, type: NodePort}
        replicas: 1
        etcd: {storage: {size: 4Gi}}
        images: {mirrors: [{source: registry.k8s.io, mirror: 'mirror.example:5000/k8s'}]}
        components:
          kube-apiserver: {extraArgs: [--v=2], resources: {requests: {memory: 1Gi}}}
        deletionProtection: true
    outcome:
      summary: A flag of one component has changed
      value:
        revision: 2
        etag: '"6f1c0e52-7a0b-4c57-9d1e-3b8f2a64c9d0-2"'
        changes:
        - {kind: Namespace, name: master-acme, action: unchanged}
        - {kind: Deployment, namespace: master-acme, name: kube-scheduler, action: update}
        restarts:
        - {kind: Deployment, name: kube-scheduler, reasons: ['container kube-scheduler: args']}
        prerequisites: []
  responses:
    Manifests:
      description: The objects in apply order.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/yaml:
          schema: {description: One YAML document for each object.}
          example: "---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: master-acme\n"
        application/json:
          schema:
            type: object
            required: [apiVersion, kind, items]
            properties:
              apiVersion: {type: string, enum: [v1]}
              kind: {type: string, enum: [List]}
              items: {type: array, items: {type: object, required: [apiVersion, kind, metadata]}}
          example: {apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: master-acme}}]}
    Outcome:
      description: What happened or, in a plan, would happen to each object.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
      content:
        application/json: &outcome
          schema: {$ref: '#/components/schemas/Outcome'}
          examples:
            outcome: {$ref: '#/components/examples/outcome'}
    Applied:
      description: |
        As JSON: the set is applied and, with wait, the cluster is ready.
        As a stream, one line for each step: the guards have passed, and the last line has the result.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: *outcome
        application/x-ndjson:
          schema: {$ref: '#/components/schemas/Event'}
          example: {step: ready, message: etcd is ready, component: etcd}
        text/plain:
          schema: {type: string}
          example: "  6.2s  done     revision 1 is applied; the cluster is ready\n"
    Unready:
      description: The set is applied, but the wait ended first. The status says what is not ready.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
      content:
        application/json: *outcome
    Invalid:
      description: The request is not valid. Every fault is listed.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:planewright:problem:invalid
            title: Invalid request
            status: 422
            detail: the request has a fault
            errors: [{field: replica, detail: 'unknown field; did you mean "replicas"?'}]
    Conflict:
      description: The cluster is busy, and the call may be repeated; or the change is refused. The type says which.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'urn:planewright:problem:busy', title: Cluster busy, status: 409}
    Problem:
      description: Any other failure. kube-rbac-proxy's own 401 and 403 are plain text.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'urn:planewright:problem:overloaded', title: Service overloaded, status: 429}
        text/plain:
          schema: {type: string}
