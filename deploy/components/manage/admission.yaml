# RBAC cannot limit a right to namespaces with a prefix and a label. Without this
# policy the service could bind itself in any namespace, and read its Secrets.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: planewright-service
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], operations: ["*"]}
  matchConditions:
  # In any namespace, so that an overlay that moves the service does not free it.
  - name: by-the-service
    expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:planewright-service$')
  variables:
  # The service's --namespace-prefix.
  - name: prefix
    expression: "'master-'"
  - name: isNamespace
    expression: request.resource.group == '' && request.resource.resource == 'namespaces'
  # Both versions of a Namespace count, so that the service cannot label its way into one.
  - name: namespaces
    expression: >-
      (variables.isNamespace ? [dyn(object), dyn(oldObject)] : [dyn(namespaceObject)]).filter(n, n != null)
  - name: subjects
    expression: >-
      request.resource.resource == 'rolebindings' && object != null ? object.?subjects.orValue([]) : []
  validations:
  - reason: Forbidden
    message: Planewright writes only in namespaces whose name is its prefix followed by their label planewright.io/cluster
    expression: >-
      size(variables.namespaces) > 0 && variables.namespaces.all(n,
        has(n.metadata.labels) && 'planewright.io/cluster' in n.metadata.labels &&
        n.metadata.name == variables.prefix + n.metadata.labels['planewright.io/cluster'])
  # A spec chooses the keeper's image, and the keeper may patch workloads. Only
  # Pod Security keeps it from starting a privileged pod.
  - reason: Forbidden
    message: >-
      Planewright creates only namespaces that enforce Pod Security restricted, and relaxes none;
      for a ROKS toolkit file, create the namespace yourself and label it planewright.io/cluster=ID
    expression: >-
      !variables.isNamespace || object == null ||
      [['pod-security.kubernetes.io/enforce', 'restricted'], ['pod-security.kubernetes.io/enforce-version', '']].all(label,
        object.metadata.?labels[label[0]].orValue('') == label[1] ||
        oldObject != null && object.metadata.?labels[label[0]].orValue('') == oldObject.metadata.?labels[label[0]].orValue(''))
  - reason: Forbidden
    message: Planewright grants rights only to itself and to the service accounts of the same namespace
    expression: >-
      variables.subjects.all(s, s.kind == 'ServiceAccount' && (
        s.?namespace.orValue(request.namespace) == request.namespace ||
        'system:serviceaccount:' + s.namespace + ':' + s.name == request.userInfo.username))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: planewright-service
spec:
  policyName: planewright-service
  validationActions: [Deny]
