package kube

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// GuestConfig reads a kubeconfig that came from a Secret in namespace, and
// qualifies a server that is the short name of a Service there.
//
// It takes only embedded credentials. Whoever wrote the Secret could otherwise
// have this process run a program, or send out one of its files as a token.
func GuestConfig(kubeconfig []byte, namespace string) (*rest.Config, error) {
	// The parser's own error could quote the key.
	unusable := errors.New("it is not a kubeconfig with a current context, an https server and an embedded CA")
	file, err := clientcmd.Load(kubeconfig)
	if err != nil || file.Contexts[file.CurrentContext] == nil {
		return nil, unusable
	}
	current := file.Contexts[file.CurrentContext]
	cluster, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	if cluster == nil || user == nil || len(cluster.CertificateAuthorityData) == 0 {
		return nil, unusable
	}
	server, err := url.Parse(cluster.Server)
	if err != nil || server.Scheme != "https" {
		return nil, unusable
	}
	config := &rest.Config{
		BearerToken: user.Token,
		CAData:      cluster.CertificateAuthorityData, CertData: user.ClientCertificateData, KeyData: user.ClientKeyData,
		// Any proxy function keeps the transport out of client-go's cache, which would hold one for each guest.
		Proxy: http.ProxyFromEnvironment,
	}
	if name := server.Hostname(); !strings.Contains(name, ".") && net.ParseIP(name) == nil {
		config.ServerName, server.Host = name, strings.Replace(server.Host, name, name+"."+namespace+".svc", 1)
	}
	config.Host = server.String()
	return config, nil
}
