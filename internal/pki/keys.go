package pki

import (
	"maps"
	"slices"
)

// Keys lists the keys of the need's data, sorted.
func (n Need) Keys() []string {
	keys := slices.Collect(maps.Keys(n.Trust))
	keys = slices.AppendSeq(keys, maps.Keys(n.SigningKeys))
	keys = slices.AppendSeq(keys, maps.Keys(n.Roots))
	keys = slices.AppendSeq(keys, maps.Keys(n.Generated))
	for _, pair := range n.Pairs {
		keys = append(keys, pair.CertKey, pair.PrivateKey)
	}
	for _, kubeconfig := range n.Kubeconfigs {
		keys = append(keys, kubeconfig.Key)
	}
	slices.Sort(keys)
	return keys
}

// UsesRoots reports whether meeting the need takes the cluster's roots, so
// that with external PKI it falls to the user.
func (n Need) UsesRoots() bool {
	return len(n.Trust)+len(n.SigningKeys)+len(n.Roots)+len(n.Pairs)+len(n.Kubeconfigs) > 0
}

// ReadOnce reports whether the need holds something that is different each time
// it is made, and that its users read only when they start.
func (n Need) ReadOnce() bool {
	return len(n.Generated) > 0 ||
		slices.ContainsFunc(n.Pairs, func(p Pair) bool { return !p.Reloaded }) ||
		slices.ContainsFunc(n.Kubeconfigs, func(k Kubeconfig) bool { return k.Client != nil && !k.Client.Reloaded })
}

// Kind is the kind of object that meets the need.
func (n Need) Kind() string {
	if n.Public {
		return "ConfigMap"
	}
	return "Secret"
}
