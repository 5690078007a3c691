package pki

import (
	"crypto/x509"
	"maps"
	"slices"
	"testing"
	"time"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"
)

const year = 365 * 24 * time.Hour

func newIssuer(t *testing.T) Issuer {
	now := time.Date(2027, 1, 4, 10, 0, 0, 0, time.UTC)
	roots, err := NewRoots("acme", now)
	require.NoError(t, err)
	return Issuer{Roots: roots, Cluster: "acme", Now: now, Lifetime: year}
}

func pairNeed(leaf Leaf) Need {
	return Need{Name: "leaf", Pairs: []Pair{{Leaf: leaf, CertKey: "tls.crt", PrivateKey: "tls.key"}}}
}

func meet(t *testing.T, issuer Issuer, need Need, held map[string][]byte, scope Scope) *Outcome {
	t.Helper()
	outcome, err := issuer.Meet(need, held, scope)
	require.NoError(t, err)
	return outcome
}

func certificateOf(t *testing.T, text []byte) *x509.Certificate {
	t.Helper()
	certificate, err := ParseCertificate(text)
	require.NoError(t, err)
	return certificate
}

func TestLeafOpensOnlyWhatItIsFor(t *testing.T) {
	issuer := newIssuer(t)
	verify := func(leaf Leaf, trusted Authority, host string, usage x509.ExtKeyUsage) error {
		options := x509.VerifyOptions{Roots: x509.NewCertPool(), DNSName: host, CurrentTime: issuer.Now.Add(-time.Minute), KeyUsages: []x509.ExtKeyUsage{usage}}
		require.True(t, options.Roots.AppendCertsFromPEM(issuer.Roots.Certificate(trusted)))
		_, err := certificateOf(t, meet(t, issuer, pairNeed(leaf), nil, Everything).Data["tls.crt"]).Verify(options)
		return err
	}
	server := Leaf{Signer: EtcdCA, Name: "etcd", Hosts: []string{"etcd.example", "2001:db8::1"}}
	assert.NoError(t, verify(server, EtcdCA, "etcd.example", x509.ExtKeyUsageServerAuth))
	assert.NoError(t, verify(server, EtcdCA, "[2001:db8::1]", x509.ExtKeyUsageServerAuth))
	assert.Error(t, verify(server, ClusterCA, "etcd.example", x509.ExtKeyUsageServerAuth))
	assert.Error(t, verify(server, EtcdCA, "", x509.ExtKeyUsageClientAuth))
	server.AlsoClient = true
	assert.NoError(t, verify(server, EtcdCA, "", x509.ExtKeyUsageClientAuth))
	assert.Error(t, verify(Leaf{Signer: EtcdCA, Name: "client"}, EtcdCA, "", x509.ExtKeyUsageServerAuth))
}

func TestWhatReissuesALeaf(t *testing.T) {
	type world struct {
		issuer Issuer
		leaf   Leaf
		held   map[string][]byte
	}
	first := newIssuer(t)
	for name, c := range map[string]struct {
		change   func(*world)
		reissued bool
	}{
		"nothing":                    {func(*world) {}, false},
		"names in another order":     {func(w *world) { slices.Reverse(w.leaf.Hosts); slices.Reverse(w.leaf.Groups) }, false},
		"an address spelt otherwise": {func(w *world) { w.leaf.Hosts[1] = "2001:DB8:0::1" }, false},
		"just over a third left":     {func(w *world) { w.issuer.Now = w.issuer.Now.Add(year*2/3 - time.Second) }, false},
		"a longer lifetime":          {func(w *world) { w.issuer.Lifetime *= 2 }, false},
		"a third left":               {func(w *world) { w.issuer.Now = w.issuer.Now.Add(year * 2 / 3) }, true},
		"not valid yet":              {func(w *world) { w.issuer.Now = w.issuer.Now.Add(-time.Hour) }, true},
		"a shorter lifetime":         {func(w *world) { w.issuer.Lifetime /= 2 }, true},
		"another host":               {func(w *world) { w.leaf.Hosts[0] = "b.example" }, true},
		"one host fewer":             {func(w *world) { w.leaf.Hosts = w.leaf.Hosts[:1] }, true},
		"another group":              {func(w *world) { w.leaf.Groups[0] = "other" }, true},
		"another name":               {func(w *world) { w.leaf.Name = "other" }, true},
		"another usage":              {func(w *world) { w.leaf.AlsoClient = true }, true},
		"another authority":          {func(w *world) { w.leaf.Signer = ServiceCA }, true},
		"other roots":                {func(w *world) { w.issuer = newIssuer(t) }, true},
		"a damaged certificate":      {func(w *world) { w.held["tls.crt"] = []byte("junk") }, true},
		"someone else's key":         {func(w *world) { w.held["tls.key"] = first.Roots.Data()[tokenKey] }, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := world{issuer: first, leaf: Leaf{Signer: ClusterCA, Name: "a", Groups: []string{"zz", "g"}, Hosts: []string{"a.example", "2001:db8::1"}}}
			w.held = meet(t, first, pairNeed(w.leaf), nil, Everything).Data
			c.change(&w)
			outcome := meet(t, w.issuer, pairNeed(w.leaf), w.held, Everything)
			assert.Equal(t, c.reissued, outcome.Changed)
			assert.False(t, meet(t, w.issuer, pairNeed(w.leaf), outcome.Data, Everything).Changed, "it settles")
		})
	}
}

func TestTwoMinuteLifetime(t *testing.T) {
	issuer := newIssuer(t)
	issuer.Lifetime = 2 * time.Minute
	outcome := meet(t, issuer, pairNeed(Leaf{Signer: ClusterCA, Name: "a"}), nil, Everything)
	assert.Equal(t, Schedule{EarliestExpiry: issuer.Now.Add(120 * time.Second), NextRenewal: issuer.Now.Add(80 * time.Second)}, outcome.Schedule)
}

func TestOnlyLeavesThatAreNotReloadedNeedARestart(t *testing.T) {
	for _, reloaded := range []bool{true, false} {
		issuer, need := newIssuer(t), pairNeed(Leaf{Signer: ClusterCA, Name: "a", Reloaded: reloaded})
		need.Trust = map[string][]Authority{"ca.crt": {ClusterCA}}
		held := meet(t, issuer, need, nil, Everything).Data
		issuer.Now = issuer.Now.Add(year)
		assert.Equal(t, !reloaded, meet(t, issuer, need, held, Everything).NeedsRestart)
	}
}

func TestNarrowScopes(t *testing.T) {
	need := func(name string) Need {
		n := pairNeed(Leaf{Signer: ClusterCA, Name: name, Hosts: []string{name + ".example"}})
		n.Kubeconfigs = []Kubeconfig{{Key: "kubeconfig", Server: "https://" + name + ".example", Client: &Leaf{Signer: ClusterCA, Name: name}}}
		n.Generated = map[string]Generator{name: Token}
		return n
	}
	issuer := newIssuer(t)
	held := meet(t, issuer, need("old"), nil, Everything).Data

	added := meet(t, issuer, need("new"), held, AddMissing).Data
	require.NotEmpty(t, added["new"])
	delete(added, "new")
	assert.Equal(t, held, added)
	assert.False(t, meet(t, issuer, need("new"), held, RenewOnly).Changed)

	issuer.Now = issuer.Now.Add(year)
	renewed := meet(t, issuer, need("new"), held, RenewOnly)
	assert.Equal(t, issuer.Now.Add(year), renewed.EarliestExpiry)
	assert.False(t, meet(t, issuer, need("old"), renewed.Data, Everything).Changed, "the names are the old ones")
	assert.NotContains(t, renewed.Data, "new")

	foreign := meet(t, newIssuer(t), need("old"), nil, Everything).Data
	assert.False(t, meet(t, issuer, need("old"), foreign, RenewOnly).Changed, "a stranger's names are not certified")
}

func TestKubeconfigs(t *testing.T) {
	issuer := newIssuer(t)
	need := Need{Kubeconfigs: []Kubeconfig{
		{Key: "admin", Server: "https://[2001:db8::1]:6443", Client: &Leaf{Signer: ClusterCA, Name: "admin", Groups: []string{"admins"}}},
		{Key: "cluster-info", Server: "https://a.example"},
	}}
	held := meet(t, issuer, need, nil, Everything).Data
	admin, err := clientcmd.RESTConfigFromKubeConfig(held["admin"])
	require.NoError(t, err)
	assert.Equal(t, "https://[2001:db8::1]:6443", admin.Host)
	assert.Equal(t, issuer.Roots.Certificate(ClusterCA), admin.CAData)
	assert.Equal(t, []string{"admins"}, certificateOf(t, admin.CertData).Subject.Organization)

	info, err := clientcmd.Load(held["cluster-info"])
	require.NoError(t, err)
	assert.Equal(t, "https://a.example", info.Clusters[""].Server)
	assert.Empty(t, info.AuthInfos)

	need.Kubeconfigs[0].Server = "https://b.example"
	moved, err := clientcmd.RESTConfigFromKubeConfig(meet(t, issuer, need, held, Everything).Data["admin"])
	require.NoError(t, err)
	assert.Equal(t, "https://b.example", moved.Host)
	assert.Equal(t, admin.CertData, moved.CertData, "a new address needs no new certificate")
}

func TestValuesThatAreNeverReplaced(t *testing.T) {
	issuer := newIssuer(t)
	need := Need{
		Generated: map[string]Generator{"token": Token, "uuid": UUID, "session": SessionSecrets},
		Trust:     map[string][]Authority{"seeded.crt": {ServiceCA}, "ca.crt": {ClusterCA, EtcdCA}},
		Seeded:    []string{"seeded.crt"},
	}
	made := meet(t, issuer, need, nil, Everything).Data
	assert.Equal(t, need.Keys(), slices.Sorted(maps.Keys(made)))
	assert.Len(t, made["token"], 43)
	assert.NoError(t, new(uuid.UUID).UnmarshalText(made["uuid"]))
	var session struct{ Secrets []map[string]string }
	require.NoError(t, yaml.Unmarshal(made["session"], &session))
	assert.Len(t, session.Secrets[0]["encryption"], 32)

	theirs := []byte("theirs")
	edited := map[string][]byte{"token": theirs, "uuid": theirs, "session": theirs, "seeded.crt": theirs, "unnamed": theirs, "ca.crt": theirs}
	repaired := meet(t, issuer, need, edited, Everything).Data
	edited["ca.crt"] = made["ca.crt"]
	assert.Equal(t, edited, repaired)
}

func TestBadNeedsAreRefused(t *testing.T) {
	for message, need := range map[string]Need{
		"cannot hold a private key": {Public: true, Roots: map[string]Root{"key": TokenSigningKey}},
		`no authority "other"`:      pairNeed(Leaf{Signer: "other"}),
		`no root "other"`:           {Roots: map[string]Root{"key": "other"}},
		`no generator "other"`:      {Generated: map[string]Generator{"key": "other"}},
	} {
		_, err := newIssuer(t).Meet(need, nil, Everything)
		assert.ErrorContains(t, err, message)
	}
}

func TestEveryPartOfTheRootsIsChecked(t *testing.T) {
	roots := newIssuer(t).Roots
	for key := range roots.Data() {
		damaged := maps.Clone(roots.Data())
		damaged[key] = []byte("2")
		_, err := ParseRoots(damaged)
		assert.Error(t, err, key)
	}
	other := maps.Clone(roots.Data())
	other[encryptionKey] = randomBytes(encryptionKeyBytes)
	swapped, err := ParseRoots(other)
	require.NoError(t, err)
	assert.NotEqual(t, roots.Fingerprint(), swapped.Fingerprint())
}
