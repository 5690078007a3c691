apiVersion: v1
kind: Service
metadata:
  name: planewright
  namespace: planewright
  labels:
    app.kubernetes.io/name: planewright
spec:
  selector:
    app.kubernetes.io/name: planewright
  ports:
  - {name: https, port: 8443, targetPort: https}
---
# Only the proxy can be reached. The kubelet's probes pass any policy.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: planewright
  namespace: planewright
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: planewright
  policyTypes: [Ingress]
  ingress:
  - ports:
    - {port: 8443, protocol: TCP}
