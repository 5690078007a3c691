ARG GO_IMAGE=docker.io/library/golang:1.27

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
ARG TARGETARCH
RUN GOARCH=$TARGETARCH make build VERSION=$VERSION

FROM scratch
# Registries and push gateways are verified against these roots.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /src/bin/planewright /usr/local/bin/planewright
ENV PATH=/usr/local/bin
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["planewright"]
