package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/pki/keystore"
)

const (
	defaultTTL = time.Hour
	maxTTL     = 24 * time.Hour
	// userPrefix keeps a name from passing for a system user's, or for one that the guest has given rights.
	userPrefix    = "planewright:user:"
	maxUserLength = 256
	// joinGroup is the group that kubeadm's RBAC lets ask for a kubelet's certificate.
	joinGroup = "system:bootstrappers:kubeadm:default-node-token"
)

var tokenIDPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(bootstrapapi.BootstrapTokenIDPattern) })

func checkTTL(faults *api.Faults, given api.Duration, least time.Duration) time.Duration {
	ttl := cmp.Or(time.Duration(given), defaultTTL)
	if ttl < least || ttl > maxTTL {
		faults.Add(field.NewPath("ttl"), "must be from %s to %s", least, maxTTL)
	}
	return ttl
}

// Kubeconfig issues a client certificate. It is stored nowhere, and cannot be revoked.
func (f *Fleet) Kubeconfig(ctx context.Context, id, caller string, request api.KubeconfigRequest) (*api.Kubeconfig, error) {
	var faults api.Faults
	ttl, role := checkTTL(&faults, request.TTL, time.Minute), cmp.Or(request.Role, api.RoleAdmin)
	group, known := map[api.Role]string{api.RoleAdmin: layout.AdminGroup, api.RoleViewer: layout.ViewerGroup}[role]
	if !known {
		faults.Add(field.NewPath("role"), "must be %s or %s", api.RoleAdmin, api.RoleViewer)
	}
	if len(request.User) > maxUserLength || strings.ContainsFunc(request.User, unicode.IsControl) {
		faults.Add(field.NewPath("user"), "must be one line of at most %d bytes", maxUserLength)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	s, err := f.visitExisting(ctx, id)
	if err != nil {
		return nil, err
	}
	if !s.live.config.ManagesKeys() {
		return nil, errorf(Refused, "cluster %s has pki External, so only its own CA can issue certificates", id)
	}
	roots, err := s.keys().Roots(ctx)
	if errors.Is(err, keystore.ErrNoRoots) || s.live.config.Endpoint == "" {
		return nil, errorf(Refused, "cluster %s has not been wholly applied, or has lost its keys; see its status", id)
	}
	if err != nil {
		return nil, failed(err, "read the cluster's keys")
	}
	now := time.Now().UTC().Truncate(time.Second)
	leaf := &pki.Leaf{Signer: pki.ClusterCA, Name: userPrefix + cmp.Or(request.User, caller, string(role)), Groups: []string{group}}
	file, err := pki.Issuer{Roots: roots, Cluster: id, Now: now, Lifetime: ttl}.Kubeconfig(s.live.config.Endpoint, leaf)
	if err != nil {
		return nil, fmt.Errorf("issue a kubeconfig: %w", err)
	}
	return &api.Kubeconfig{Kubeconfig: string(file), User: leaf.Name, Groups: leaf.Groups, Expires: now.Add(ttl)}, nil
}

func (f *Fleet) visitExisting(ctx context.Context, id string) (*site, error) {
	s, err := f.visit(ctx, id)
	if err == nil && !s.exists() {
		err = s.notFound()
	}
	return s, err
}

// JoinToken stores a bootstrap token in the guest, whose API server refuses it once it has expired.
func (f *Fleet) JoinToken(ctx context.Context, id, caller string, request api.JoinTokenRequest) (*api.JoinToken, error) {
	var faults api.Faults
	ttl := checkTTL(&faults, request.TTL, time.Second)
	if len(faults) > 0 {
		return nil, faults
	}
	s, guest, err := f.dialForJoining(ctx, id)
	if err != nil {
		return nil, err
	}
	defer guest.Close()
	hash, err := pki.PublicKeyHash(guest.ca)
	if err != nil {
		return nil, errorf(Refused, "read the cluster's CA: %v", err)
	}
	tokenID := strings.ToLower(rand.Text()[:bootstrapapi.BootstrapTokenIDBytes])
	tokenSecret := strings.ToLower(rand.Text()[:bootstrapapi.BootstrapTokenSecretBytes])
	token := tokenID + "." + tokenSecret
	expires := time.Now().Add(ttl).UTC().Round(time.Second)
	_, err = guest.Create(ctx, &corev1.Secret{
		ObjectMeta: manifest.Meta(metav1.NamespaceSystem, bootstrapapi.BootstrapTokenSecretPrefix+tokenID),
		Type:       bootstrapapi.SecretTypeBootstrapToken,
		StringData: map[string]string{
			bootstrapapi.BootstrapTokenIDKey:               tokenID,
			bootstrapapi.BootstrapTokenSecretKey:           tokenSecret,
			bootstrapapi.BootstrapTokenExpirationKey:       expires.Format(time.RFC3339),
			bootstrapapi.BootstrapTokenDescriptionKey:      "issued by Planewright to " + cmp.Or(caller, "an unnamed caller"),
			bootstrapapi.BootstrapTokenUsageAuthentication: "true",
			bootstrapapi.BootstrapTokenUsageSigningKey:     "true",
			bootstrapapi.BootstrapTokenExtraGroupsKey:      joinGroup,
		},
	})
	if err != nil {
		return nil, guestFailed(err, "store the token")
	}
	endpoint := strings.TrimPrefix(s.live.config.Endpoint, "https://")
	argument := endpoint
	if strings.HasPrefix(endpoint, "[") { // a shell would take the brackets of an IPv6 address for a pattern
		argument = "'" + endpoint + "'"
	}
	return &api.JoinToken{
		ID: tokenID, Token: token, CACertHash: hash, Endpoint: endpoint, Expires: expires,
		Command: fmt.Sprintf("kubeadm join %s --token %s --discovery-token-ca-cert-hash %s", argument, token, hash),
	}, nil
}

// RevokeJoinToken deletes a bootstrap token from the guest. Workers that have joined are not affected.
func (f *Fleet) RevokeJoinToken(ctx context.Context, id, tokenID string) error {
	if !tokenIDPattern().MatchString(tokenID) {
		return api.Faults{{Field: "tokenID", Detail: "must be a token's id: the six characters before its dot"}}
	}
	_, guest, err := f.dialForJoining(ctx, id)
	if err != nil {
		return err
	}
	defer guest.Close()
	name := bootstrapapi.BootstrapTokenSecretPrefix + tokenID
	stored, err := guest.FindMetadata(ctx, kube.ResourceOf[corev1.Secret](), metav1.NamespaceSystem, name)
	if err != nil {
		return guestFailed(err, "find the token")
	}
	if stored == nil {
		return errorf(NotFound, "cluster %s has no join token %s", id, tokenID)
	}
	return guestFailed(guest.Delete[corev1.Secret](ctx, metav1.NamespaceSystem, name, stored.UID), "delete the token")
}

func (f *Fleet) dialForJoining(ctx context.Context, id string) (*site, *guestClient, error) {
	s, err := f.visitExisting(ctx, id)
	switch {
	case err != nil:
		return nil, nil, err
	case strings.HasPrefix(s.live.config.Fixed[layout.FixedDistribution], "OpenShift"):
		return nil, nil, errorf(Refused, "cluster %s runs OpenShift, whose workers do not join with kubeadm", id)
	case s.live.config.Hibernated:
		return nil, nil, errorf(Refused, "cluster %s is hibernated, and its tokens are kept in the guest: wake it first", id)
	}
	guest, err := s.dialGuest(ctx)
	return s, guest, err
}
