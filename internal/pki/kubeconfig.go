package pki

import (
	"fmt"

	clientcmd "k8s.io/client-go/tools/clientcmd/api/v1"
	"sigs.k8s.io/yaml"
)

// Kubeconfig signs a new client certificate and returns a kubeconfig that holds it.
func (i Issuer) Kubeconfig(server string, client *Leaf) ([]byte, error) {
	pair, err := i.settle(*client, nil, Everything)
	if err != nil {
		return nil, fmt.Errorf("issue a certificate for %s: %w", client.Name, err)
	}
	return i.kubeconfigFile(server, pair)
}

// kubeconfigFile has the form of cluster-info if there is no client.
func (i Issuer) kubeconfigFile(server string, client *keyPair) ([]byte, error) {
	config := clientcmd.Config{APIVersion: "v1", Kind: "Config", Clusters: []clientcmd.NamedCluster{{
		Cluster: clientcmd.Cluster{Server: server, CertificateAuthorityData: i.Roots.Certificate(ClusterCA)},
	}}}
	if client != nil {
		// Names that hold the id let several clusters' files be merged.
		user := client.certificate.Subject.CommonName + "@" + i.Cluster
		config.Clusters[0].Name, config.CurrentContext = i.Cluster, user
		config.Contexts = []clientcmd.NamedContext{{Name: user, Context: clientcmd.Context{Cluster: i.Cluster, AuthInfo: user}}}
		config.AuthInfos = []clientcmd.NamedAuthInfo{{
			Name: user, AuthInfo: clientcmd.AuthInfo{ClientCertificateData: client.certPEM, ClientKeyData: client.keyPEM},
		}}
	}
	return configFile(config)
}

// parseKubeconfig returns what it can use of a file that kubeconfigFile wrote.
func parseKubeconfig(text []byte) (server string, client *keyPair) {
	var config clientcmd.Config
	if yaml.Unmarshal(text, &config) != nil || len(config.Clusters) != 1 {
		return "", nil
	}
	if len(config.AuthInfos) == 1 {
		user := config.AuthInfos[0].AuthInfo
		client, _ = parsePair(user.ClientCertificateData, user.ClientKeyData) // a damaged one is reissued
	}
	return config.Clusters[0].Cluster.Server, client
}
