package pki

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"slices"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// EarliestExpiry looks through files of any kind for certificates whose private
// key is among them too, which leaves out bundles of CAs: those often keep
// expired ones. It is zero if there are none.
func EarliestExpiry(files [][]byte) (earliest time.Time) {
	var (
		certificates []*x509.Certificate
		keys         []crypto.PublicKey
	)
	for _, file := range slices.Concat(files, embeddedCredentials(files)) {
		found, _ := cert.ParseCertsPEM(file) // most files hold none
		certificates = append(certificates, found...)
		key, _ := keyutil.ParsePrivateKeyPEM(file)
		if signer, ok := key.(crypto.Signer); ok {
			keys = append(keys, signer.Public())
		}
	}
	for _, certificate := range certificates {
		if public, ok := certificate.PublicKey.(interface{ Equal(crypto.PublicKey) bool }); ok && slices.ContainsFunc(keys, public.Equal) {
			earliest = earlier(earliest, certificate.NotAfter)
		}
	}
	return earliest
}

// embeddedCredentials returns the client certificates and keys of the files that are kubeconfigs.
func embeddedCredentials(files [][]byte) (embedded [][]byte) {
	for _, file := range files {
		if !bytes.Contains(file, []byte("client-certificate-data")) {
			continue
		}
		if config, err := clientcmd.Load(file); err == nil {
			for _, user := range config.AuthInfos {
				embedded = append(embedded, user.ClientCertificateData, user.ClientKeyData)
			}
		}
	}
	return embedded
}
