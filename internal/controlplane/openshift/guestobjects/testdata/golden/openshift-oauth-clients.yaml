name: openshift-oauth-clients
requires:
- oauthclients.oauth.openshift.io
fills:
- object:
    apiVersion: oauth.openshift.io/v1
    kind: OAuthClient
    name: openshift-browser-client
  path:
  - secret
  from:
    secret: cluster-secrets
    key: browser-client-secret
  keepLive: true
---
kind: OAuthClient
apiVersion: oauth.openshift.io/v1
metadata:
  name: openshift-browser-client
grantMethod: auto
redirectURIs:
- https://oauth.acme.example/oauth/token/display
---
kind: OAuthClient
apiVersion: oauth.openshift.io/v1
metadata:
  name: openshift-challenging-client
grantMethod: auto
redirectURIs:
- https://oauth.acme.example/oauth/token/implicit
respondWithChallenges: true
---
kind: OAuthClient
apiVersion: oauth.openshift.io/v1
metadata:
  name: openshift-cli-client
grantMethod: auto
redirectURIs:
- http://127.0.0.1/callback
- "http://[::1]/callback"
