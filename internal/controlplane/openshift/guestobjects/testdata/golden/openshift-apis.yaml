name: openshift-apis
fills:
- object:
    apiVersion: v1
    kind: Endpoints
    namespace: default
    name: openshift-apiserver
  path:
  - subsets
  - "0"
  - addresses
  - "0"
  - ip
  from:
    service: openshift-apiserver
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.apps.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.authorization.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.build.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.image.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.project.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.quota.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.route.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.security.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.template.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: v1
    kind: Endpoints
    namespace: default
    name: openshift-oauth-apiserver
  path:
  - subsets
  - "0"
  - addresses
  - "0"
  - ip
  from:
    service: openshift-oauth-apiserver
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.oauth.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    name: v1.user.openshift.io
  path:
  - spec
  - caBundle
  from:
    configMap: aggregated-api-ca
    key: ca.crt
  base64: true
---
kind: Service
apiVersion: v1
metadata:
  name: openshift-apiserver
  namespace: default
spec:
  ports:
  - name: https
    port: 443
    targetPort: 443
---
kind: Service
apiVersion: v1
metadata:
  name: openshift-oauth-apiserver
  namespace: default
spec:
  ports:
  - name: https
    port: 443
    targetPort: 443
---
kind: Endpoints
apiVersion: v1
metadata:
  name: openshift-apiserver
  namespace: default
subsets:
- addresses:
  - ip: ""
  ports:
  - name: https
    port: 443
    protocol: TCP
---
kind: Endpoints
apiVersion: v1
metadata:
  name: openshift-oauth-apiserver
  namespace: default
subsets:
- addresses:
  - ip: ""
  ports:
  - name: https
    port: 443
    protocol: TCP
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.apps.openshift.io
spec:
  group: apps.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.authorization.openshift.io
spec:
  group: authorization.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.build.openshift.io
spec:
  group: build.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.image.openshift.io
spec:
  group: image.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.project.openshift.io
spec:
  group: project.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.quota.openshift.io
spec:
  group: quota.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.route.openshift.io
spec:
  group: route.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.security.openshift.io
spec:
  group: security.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.template.openshift.io
spec:
  group: template.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.oauth.openshift.io
spec:
  group: oauth.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-oauth-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
---
kind: APIService
apiVersion: apiregistration.k8s.io/v1
metadata:
  name: v1.user.openshift.io
spec:
  group: user.openshift.io
  version: v1
  service:
    namespace: default
    name: openshift-oauth-apiserver
  groupPriorityMinimum: 9900
  versionPriority: 15
