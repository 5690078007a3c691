package metricspush

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/planewright/planewright/internal/kube"
)

// peer is the API server or a component, with the credentials of the moment.
type peer struct {
	config *rest.Config
	// base goes in front of every address.
	base string
}

func connect(kubeconfig string) (peer, error) {
	config, err := kube.LoadConfig(kubeconfig)
	if err != nil {
		return peer{}, err
	}
	return peer{config: config, base: strings.TrimSuffix(config.Host, "/")}, nil
}

// component is a peer that is addressed by whole URLs. It is shown the client
// certificate, which it cannot reuse, but never a token.
func (p peer) component(caFile string) peer {
	tls := p.config.TLSClientConfig
	tls.ServerName = ""
	if caFile != "" {
		tls.CAFile, tls.CAData, tls.Insecure = caFile, nil, false
	}
	return peer{config: &rest.Config{TLSClientConfig: tls}}
}

// call makes one request on a new connection, and returns the body of a successful answer.
func (p peer) call(ctx context.Context, method, address string, body io.Reader) (io.ReadCloser, error) {
	tls, err := rest.TLSConfigFor(p.config)
	if err != nil {
		return nil, fmt.Errorf("load certificates: %w", err)
	}
	transport, err := rest.HTTPWrappersForConfig(p.config, &http.Transport{TLSClientConfig: tls, DisableKeepAlives: true, DisableCompression: true})
	if err != nil {
		return nil, fmt.Errorf("load credentials: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, method, p.base+address, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", textFormat)
	request.Header.Set("Content-Type", textFormat)
	// The gateway is the guest's, and its redirects must not steer a client in the management cluster.
	client := http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusAccepted {
		defer response.Body.Close()
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 512))
		return nil, fmt.Errorf("%s %s: %s: %s", method, request.URL.Redacted(), response.Status, reason)
	}
	return response.Body, nil
}
