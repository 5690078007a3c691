// Package kube is a thin client for a Kubernetes API server. It stands in for
// client-go's clientset, whose scheme of all types would slow every start and
// take most of the keeper's memory.
//
// The API server's errors come back unwrapped by this package, so that
// k8s.io/apimachinery/pkg/api/errors can judge them and callers name the action.
package kube

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// callTimeout bounds one call, with the retries that Retry-After asks for.
const callTimeout = 30 * time.Second

const (
	acceptJSON     = runtime.ContentTypeJSON
	acceptTyped    = runtime.ContentTypeProtobuf + "," + acceptJSON
	asMetadata     = ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
	asMetadataList = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"

	acceptMetadata     = runtime.ContentTypeProtobuf + asMetadata + "," + acceptJSON + asMetadata + "," + acceptJSON
	acceptMetadataList = runtime.ContentTypeProtobuf + asMetadataList + "," + acceptJSON + asMetadataList + "," + acceptJSON
)

// Client talks to one API server. It is safe for concurrent use.
type Client struct {
	rest      *rest.RESTClient
	inCluster bool
	// discovered holds a []Resource for each apiVersion.
	discovered sync.Map
}

// codecs knows only Status. Its decoders fill any other type that they are given.
var codecs = sync.OnceValue(func() runtime.NegotiatedSerializer {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	return serializer.NewCodecFactory(scheme).WithoutConversion()
})

// LoadConfig reads a kubeconfig file or, if path is empty, the pod's service account.
func LoadConfig(path string) (*rest.Config, error) {
	if path == "" {
		config, err := rest.InClusterConfig()
		if err != nil {
			return nil, fmt.Errorf("read the pod's service account: %w", err)
		}
		return config, nil
	}
	rules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: path}
	file, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("read kubeconfig %s: %w", path, err)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, "", &clientcmd.ConfigOverrides{}, rules).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("read kubeconfig %s: %w", path, err)
	}
	return config, nil
}

// New returns a client that does not throttle itself: callers bound their
// concurrency, and the server's 429s are waited out.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.RateLimiter = -1, nil
	config.UserAgent = "planewright"
	config.NegotiatedSerializer = codecs()
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, acceptJSON
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.DisableCompression = true
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("make a client for %s: %w", config.Host, err)
	}
	own := "https://" + net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
	return &Client{rest: client, inCluster: config.Host == own}, nil
}

// InCluster reports whether this process runs in a pod of the client's cluster, and so can reach its Services.
func (c *Client) InCluster() bool { return c.inCluster }

// Close drops the client's idle connections.
func (c *Client) Close() { utilnet.CloseIdleConnectionsFor(c.rest.Client.Transport) }

// Request starts a call to any path, such as /readyz or a subresource.
func (c *Client) Request(method, path string) *rest.Request {
	return c.rest.Verb(method).AbsPath(path)
}

func do(ctx context.Context, request *rest.Request) rest.Result {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return request.Do(ctx)
}

// body returns an answer's bytes. Unlike Result.Raw it keeps the server's own account of an error.
func body(result rest.Result) ([]byte, error) {
	if err := result.Error(); err != nil {
		return nil, err
	}
	return result.Raw()
}

func into[T any, P interface {
	*T
	runtime.Object
}](ctx context.Context, request *rest.Request, accept string) (*T, error) {
	answer := new(T)
	if err := do(ctx, request.SetHeader("Accept", accept)).Into(P(answer)); err != nil {
		return nil, err
	}
	return answer, nil
}
