package testenv

import (
	"net/http"

	"k8s.io/client-go/rest"
)

// Interceptor sees each of a client's requests first. If it returns neither an
// answer nor an error, the request goes on to the server.
type Interceptor func(*http.Request) (*http.Response, error)

// Intercepted returns a copy of config whose requests pass through intercept.
func Intercepted(config *rest.Config, intercept Interceptor) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return intercepted{intercept, next} })
	return config
}

type intercepted struct {
	intercept Interceptor
	next      http.RoundTripper
}

func (i intercepted) RoundTrip(request *http.Request) (*http.Response, error) {
	if response, err := i.intercept(request); response != nil || err != nil {
		return response, err
	}
	return i.next.RoundTrip(request)
}
