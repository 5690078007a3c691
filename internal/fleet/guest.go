package fleet

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
)

// guestClient reaches a guest as its administrator.
type guestClient struct {
	*kube.Client
	ca []byte
}

// dialGuest goes to the API server's Service from inside the management cluster, and to the endpoint from outside.
func (s *site) dialGuest(ctx context.Context) (*guestClient, error) {
	name := s.live.config.GuestKubeconfig
	if name == "" {
		return nil, errorf(Refused, "cluster %s has no ConfigMap %s; a PUT makes it", s.id, layout.KeeperConfigName)
	}
	var secret *corev1.Secret
	if err := s.find(ctx, s.namespace, name, &secret)(); err != nil {
		return nil, err
	}
	if secret == nil {
		return nil, errorf(Unavailable, "the guest cannot be reached before Secret %s exists", name)
	}
	config, err := kube.GuestConfig(secret.Data[layout.KubeconfigKey], s.namespace)
	if err != nil {
		return nil, errorf(Refused, "Secret %s: %v", name, err)
	}
	if !s.client.InCluster() {
		config.Host, config.ServerName = s.live.config.Endpoint, ""
	}
	client, err := kube.New(config)
	if err != nil {
		return nil, errorf(Refused, "Secret %s: %v", name, err)
	}
	return &guestClient{Client: client, ca: config.CAData}, nil
}

func guestFailed(err error, action string) error {
	if _, answered := errors.AsType[*apierrors.StatusError](err); answered || err == nil {
		return failed(err, "%s in the guest", action)
	}
	return errorf(Unavailable, "%s: the guest's API server cannot be reached: %v", action, err)
}
