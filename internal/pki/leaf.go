package pki

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"slices"
	"time"
)

// backdating allows for a verifier whose clock is behind. It is no part of a leaf's lifetime.
const backdating = 5 * time.Minute

// Issuer signs leaves with a cluster's roots.
type Issuer struct {
	// Roots may be nil if only generated values are asked for.
	Roots *Roots
	// Cluster names the cluster in kubeconfigs.
	Cluster  string
	Now      time.Time
	Lifetime time.Duration
}

// identity is what a certificate says about its holder.
func (l Leaf) identity() *x509.Certificate {
	identity := &x509.Certificate{Subject: pkix.Name{CommonName: l.Name, Organization: l.Groups}}
	for _, host := range l.Hosts {
		if ip := net.ParseIP(host); ip != nil {
			identity.IPAddresses = append(identity.IPAddresses, ip)
		} else {
			identity.DNSNames = append(identity.DNSNames, host)
		}
	}
	if len(l.Hosts) > 0 {
		identity.ExtKeyUsage = append(identity.ExtKeyUsage, x509.ExtKeyUsageServerAuth)
	}
	if len(l.Hosts) == 0 || l.AlsoClient {
		identity.ExtKeyUsage = append(identity.ExtKeyUsage, x509.ExtKeyUsageClientAuth)
	}
	return identity
}

func sameIdentity(a, b *x509.Certificate) bool {
	return a.Subject.CommonName == b.Subject.CommonName &&
		slices.Equal(set(a.Subject.Organization), set(b.Subject.Organization)) &&
		slices.Equal(hosts(a), hosts(b)) &&
		slices.Equal(a.ExtKeyUsage, b.ExtKeyUsage)
}

func hosts(certificate *x509.Certificate) []string {
	all := slices.Clone(certificate.DNSNames)
	for _, ip := range certificate.IPAddresses {
		all = append(all, ip.String())
	}
	return set(all)
}

func set(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func (i Issuer) sign(identity *x509.Certificate, signer *keyPair) (*keyPair, error) {
	return newPair(&x509.Certificate{
		Subject:  pkix.Name{CommonName: identity.Subject.CommonName, Organization: identity.Subject.Organization},
		DNSNames: identity.DNSNames, IPAddresses: identity.IPAddresses, ExtKeyUsage: identity.ExtKeyUsage,
		NotBefore: i.Now.Add(-backdating), NotAfter: i.Now.Add(i.Lifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, BasicConstraintsValid: true,
	}, signer)
}

func lifetime(certificate *x509.Certificate) time.Duration {
	return certificate.NotAfter.Sub(certificate.NotBefore) - backdating
}

// renewal is when a third of the certificate's life is left.
func renewal(certificate *x509.Certificate) time.Time {
	return certificate.NotAfter.Add(-lifetime(certificate) / 3)
}

// due is also true of a certificate from a clock that was far ahead.
func (i Issuer) due(certificate *x509.Certificate) bool {
	return !i.Now.Before(renewal(certificate)) || i.Now.Before(certificate.NotBefore)
}

// settle returns the pair that should stand for a leaf: held, which is nil if
// there is no usable one, or a new pair. With RenewOnly it may be nil too.
func (i Issuer) settle(leaf Leaf, held *keyPair, scope Scope) (*keyPair, error) {
	signer, err := i.Roots.signer(leaf.Signer)
	if err != nil {
		return nil, err
	}
	if held != nil && scope == AddMissing {
		return held, nil
	}
	// Names are taken over only from a certificate that this signer once vouched for.
	trusted := held != nil && held.certificate.CheckSignatureFrom(signer.certificate) == nil
	if scope == RenewOnly {
		if trusted && i.due(held.certificate) {
			return i.sign(held.certificate, signer)
		}
		return held, nil
	}
	identity := leaf.identity()
	// Certificates count in whole seconds.
	if trusted && sameIdentity(held.certificate, identity) && !i.due(held.certificate) && lifetime(held.certificate) <= i.Lifetime+time.Second {
		return held, nil
	}
	return i.sign(identity, signer)
}
