# Makes an overlay's `images` also set the image that the service gives to each cluster's keeper.
images:
- kind: Deployment
  path: spec/template/metadata/annotations/planewright.io\/image
