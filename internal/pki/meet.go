package pki

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Scope limits what meeting a need may change.
type Scope int

const (
	// Everything adds what is missing, renews what is due, and replaces what differs from the need.
	Everything Scope = iota
	// AddMissing replaces nothing. It is for a writer beside the keeper, which
	// may still hold an older need and would undo the change.
	AddMissing
	// RenewOnly renews what is due under the names that it has. It is for needs that cannot be trusted.
	RenewOnly
)

// Schedule says when certificates need attention. Its times are zero if there are none.
type Schedule struct {
	EarliestExpiry, NextRenewal time.Time
}

// Merge takes the earlier of each time.
func (s *Schedule) Merge(other Schedule) {
	s.EarliestExpiry = earlier(s.EarliestExpiry, other.EarliestExpiry)
	s.NextRenewal = earlier(s.NextRenewal, other.NextRenewal)
}

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Outcome is a need's data once it is met.
type Outcome struct {
	Data map[string][]byte
	// Changed says that Data differs from what was held, and NeedsRestart that
	// some of the difference is in files that their users read only at start.
	Changed, NeedsRestart bool
	Schedule
}

// Meet works out a need's data from what is held, which it does not change.
func (i Issuer) Meet(need Need, held map[string][]byte, scope Scope) (*Outcome, error) {
	if need.Public && need.holdsSecrets() {
		return nil, errors.New("a ConfigMap cannot hold a private key or a generated secret")
	}
	m := meeting{Issuer: i, need: need, scope: scope, Data: map[string][]byte{}}
	maps.Copy(m.Data, held)
	for _, step := range []func() error{m.copyRoots, m.generate, m.issuePairs, m.issueKubeconfigs} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &m.Outcome, nil
}

func (n Need) holdsSecrets() bool {
	return len(n.SigningKeys)+len(n.Pairs)+len(n.Generated) > 0 ||
		slices.ContainsFunc(slices.Collect(maps.Values(n.Roots)), func(r Root) bool { return r != TokenPublicKey }) ||
		slices.ContainsFunc(n.Kubeconfigs, func(k Kubeconfig) bool { return k.Client != nil })
}

type meeting struct {
	Issuer
	Outcome
	need  Need
	scope Scope
}

func (m *meeting) write(key string, value []byte, reloaded bool) {
	if !bytes.Equal(m.Data[key], value) {
		m.Data[key], m.Changed = value, true
		m.NeedsRestart = m.NeedsRestart || !reloaded
	}
}

// scopeOf narrows the scope for a key that another writer takes over.
func (m *meeting) scopeOf(key string) Scope {
	if m.scope == Everything && slices.Contains(m.need.Seeded, key) {
		return AddMissing
	}
	return m.scope
}

// offer writes a value that holds no leaf, if the scope allows it.
func (m *meeting) offer(key string, value []byte) {
	if scope := m.scopeOf(key); scope == Everything || scope == AddMissing && len(m.Data[key]) == 0 {
		m.write(key, value, false)
	}
}

func (m *meeting) copyRoots() error {
	for key, trusted := range m.need.Trust {
		var bundle []byte
		for _, authority := range trusted {
			signer, err := m.Roots.signer(authority)
			if err != nil {
				return err
			}
			bundle = append(bundle, signer.certPEM...)
			m.Merge(Schedule{EarliestExpiry: signer.certificate.NotAfter})
		}
		m.offer(key, bundle)
	}
	for key, authority := range m.need.SigningKeys {
		signer, err := m.Roots.signer(authority)
		if err != nil {
			return err
		}
		m.offer(key, signer.keyPEM)
	}
	for key, root := range m.need.Roots {
		value, err := m.Roots.form(root)
		if err != nil {
			return err
		}
		m.offer(key, value)
	}
	return nil
}

func (m *meeting) generate() error {
	for key, generator := range m.need.Generated {
		if len(m.Data[key]) > 0 {
			continue
		}
		value, err := generator.generate()
		if err != nil {
			return err
		}
		m.offer(key, value)
	}
	return nil
}

func (m *meeting) issuePairs() error {
	for _, wanted := range m.need.Pairs {
		held, _ := parsePair(m.Data[wanted.CertKey], m.Data[wanted.PrivateKey]) // a damaged one is reissued
		pair, err := m.leaf(wanted.CertKey, wanted.Leaf, held)
		if err != nil {
			return err
		}
		if pair != held {
			m.write(wanted.CertKey, pair.certPEM, wanted.Reloaded)
			m.write(wanted.PrivateKey, pair.keyPEM, wanted.Reloaded)
		}
	}
	return nil
}

func (m *meeting) issueKubeconfigs() error {
	for _, wanted := range m.need.Kubeconfigs {
		server, held := parseKubeconfig(m.Data[wanted.Key])
		if m.scope != RenewOnly {
			server = wanted.Server
		}
		var client *keyPair
		if wanted.Client != nil {
			var err error
			if client, err = m.leaf(wanted.Key, *wanted.Client, held); err != nil {
				return err
			}
		}
		file, err := m.kubeconfigFile(server, client)
		if err != nil {
			return err
		}
		if client != nil && client != held {
			m.write(wanted.Key, file, wanted.Client.Reloaded)
		} else {
			m.offer(wanted.Key, file)
		}
	}
	return nil
}

// leaf settles a certificate and enters it in the schedule.
func (m *meeting) leaf(key string, leaf Leaf, held *keyPair) (*keyPair, error) {
	pair, err := m.settle(leaf, held, m.scopeOf(key))
	if err != nil {
		return nil, fmt.Errorf("issue %s: %w", key, err)
	}
	if pair != nil {
		m.Merge(Schedule{EarliestExpiry: pair.certificate.NotAfter, NextRenewal: renewal(pair.certificate)})
	}
	return pair, nil
}
