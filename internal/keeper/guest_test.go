package keeper

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

func (f *fixture) crd(description string) *apiextensionsv1.CustomResourceDefinition {
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: manifest.Meta("", "widgets."+f.id+".example"),
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: f.id + ".example", Scope: apiextensionsv1.ClusterScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Plural: "widgets", Kind: "Widget"},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true,
				Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", Description: description}},
			}},
		},
	}
}

func TestGuestObjectsAreAppliedRepairedAndPruned(t *testing.T) {
	f := newFixture(t)
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("edited", "1"), f.note("deleted", "2"), f.note("dropped", "3")))
	f.boot()
	put(t, f.guest, f.note("theirs", "4"))
	put(t, f.guest, f.note("edited", "by hand"))
	remove[corev1.ConfigMap](t, f.guest, f.id, "deleted")
	f.awaitNotes(map[string]string{"edited": "1", "deleted": "2", "dropped": "3", "theirs": "4"})

	// What to prune is known to a keeper that did not apply it.
	f.stop()
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("edited", "5")))
	f.apply()
	f.start()
	f.awaitNotes(map[string]string{"edited": "5", "theirs": "4"})
}

func TestCase21WhatHoldsDataIsKeptAndReported(t *testing.T) {
	f := newFixture(t)
	crd, namespace := f.crd(""), &corev1.Namespace{ObjectMeta: manifest.Meta("", f.id+"-operator")}
	f.deliver(f.bundle(guest.Terms{Name: "operator"}, crd, namespace, f.note("workload", "1")))
	f.boot()
	f.deliver()
	f.apply()
	f.awaitReady()
	assert.Empty(t, f.notes(t))
	assert.ElementsMatch(t, []string{"CustomResourceDefinition " + crd.Name, "Namespace " + namespace.Name}, f.status(t).Kept)
	assert.Nil(t, get[apiextensionsv1.CustomResourceDefinition](t, f.guest, "", crd.Name).DeletionTimestamp)
	assert.Nil(t, get[corev1.Namespace](t, f.guest, "", namespace.Name).DeletionTimestamp)
}

func TestAPartOfASetChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("a", "1")), f.bundle(guest.Terms{Name: "b"}, f.note("b", "1")))
	f.boot()
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("a", "2")), f.bundle(guest.Terms{Name: "c"}, f.note("c", "2")))
	for _, c := range []struct {
		without []string
		problem string
	}{
		{[]string{guest.IndexName, "guest-c"}, "guest-a does not match"},
		{[]string{"guest-c"}, "guest-c is missing"},
	} {
		f.apply(c.without...)
		f.awaitProblem(c.problem)
		assert.Equal(t, map[string]string{"a": "1", "b": "1"}, f.notes(t))
	}
	// The carrier of b is still there, but no longer listed.
	f.apply()
	f.awaitNotes(map[string]string{"a": "2", "c": "2"})

	remove[corev1.ConfigMap](t, f.management, f.namespace, guest.IndexName)
	f.awaitProblem(guest.IndexName + " is missing")
	assert.Len(t, f.notes(t), 2)
}

func TestBundlesAreHeldBackOneByOne(t *testing.T) {
	f := newFixture(t)
	f.deliver(f.bundle(guest.Terms{Name: "first"}, f.note("moving", "1")))
	f.boot()
	moving := get[corev1.ConfigMap](t, f.guest, f.id, "moving").UID

	crd := f.crd("")
	rest := []guest.Bundle{
		f.bundle(guest.Terms{Name: "later", After: []string{"needy"}}, f.note("later", "1")),
		f.bundle(guest.Terms{Name: "needy", Requires: []string{crd.Name}}, f.note("moving", "2")),
		f.bundle(guest.Terms{Name: "sound"}, f.note("sound", "1")),
	}
	f.deliver(append(rest, f.bundle(guest.Terms{Name: "broken"}, f.note("Not A Name", "1")))...)
	f.apply()
	f.awaitProblem("bundle broken: apply ConfigMap")
	assert.Equal(t, map[string]string{"moving": "1", "sound": "1"}, f.notes(t))

	f.deliver(rest...)
	f.apply()
	f.awaitReady()
	assert.Equal(t, map[string]string{"needy": "the guest to serve " + crd.Name, "later": "bundle needy"}, f.status(t).Waiting)

	f.deliver(append(rest, f.bundle(guest.Terms{Name: "api"}, crd))...)
	f.apply()
	f.awaitNotes(map[string]string{"moving": "2", "sound": "1", "later": "1"})
	assert.Equal(t, moving, get[corev1.ConfigMap](t, f.guest, f.id, "moving").UID)
}

func TestFills(t *testing.T) {
	f := newFixture(t)
	filled := func(name string, fill guest.Fill) guest.Bundle {
		note := f.note(name, "")
		fill.Object, fill.Path = manifest.RefOf(note), []string{"data", "text"}
		return f.bundle(guest.Terms{Name: name, Fills: []guest.Fill{fill}}, note)
	}
	supply := func(value string) {
		put(t, f.management, &corev1.Secret{ObjectMeta: manifest.Meta(f.namespace, "users"), StringData: map[string]string{"key": value}})
	}
	users := guest.Source{Secret: "users", Key: "key"}
	f.deliver(
		filled("service", guest.Fill{From: guest.Source{Service: layout.APIServer}}),
		filled("host", guest.Fill{From: guest.Source{Host: "192.0.2.7"}}),
		filled("loopback", guest.Fill{From: guest.Source{Host: "127.0.0.1"}}),
		filled("secret", guest.Fill{From: users, Base64: true}),
		filled("kept", guest.Fill{From: users, KeepLive: true}),
	)
	f.boot()
	assert.Equal(t, map[string]string{
		"loopback": "a routable IPv4 address for 127.0.0.1", "secret": "key key of Secret users", "kept": "key key of Secret users",
	}, f.status(t).Waiting)

	want := map[string]string{
		"service": get[corev1.Service](t, f.management, f.namespace, layout.APIServer).Spec.ClusterIP,
		"host":    "192.0.2.7", "secret": "b25l", "kept": "one",
	}
	supply("one")
	f.awaitNotes(want)
	supply("two")
	want["secret"] = "dHdv"
	f.awaitNotes(want)
}

func TestARefusedSecretValueIsNotQuoted(t *testing.T) {
	const value = `hunter2 is "no" label`
	f := newFixture(t)
	note := f.note("labelled", "")
	fill := guest.Fill{Object: manifest.RefOf(note), Path: []string{"metadata", "labels", "a"}, From: guest.Source{Secret: "users", Key: "key"}}
	f.deliver(f.bundle(guest.Terms{Name: "a", Fills: []guest.Fill{fill}}, note))
	f.apply()
	put(t, f.management, &corev1.Secret{ObjectMeta: manifest.Meta(f.namespace, "users"), StringData: map[string]string{"key": value}})
	f.start()
	f.awaitProblem(`Invalid value: "(secret)"`)
	assert.NotContains(t, f.status(t).Problem, "hunter2")
}

func TestNothingIsAppliedUntilItIsRecorded(t *testing.T) {
	f := newFixture(t)
	f.boot()
	f.intercept.Store(new(testenv.Interceptor(func(request *http.Request) (*http.Response, error) {
		if request.Method == http.MethodPut && strings.HasSuffix(request.URL.Path, InventoryName) {
			return nil, errors.New("cut off")
		}
		return nil, nil
	})))
	f.deliver(f.bundle(guest.Terms{Name: "a"}, f.note("a", "1")))
	f.apply()
	f.awaitProblem("cut off")
	f.idle()
	assert.Empty(t, f.notes(t))
	f.intercept.Store(nil)
	f.awaitNotes(map[string]string{"a": "1"})
}

func TestAnUnreachableGuestIsReported(t *testing.T) {
	f := newFixture(t)
	f.boot()
	secret := f.secret(guestKubeconfig)
	reachable := secret.Data[layout.KubeconfigKey]
	secret.ResourceVersion = ""
	secret.Data[layout.KubeconfigKey] = []byte(strings.Replace(string(reachable), strings.TrimSuffix(testenv.Guest(t).Config.Host, "/"), "https://"+testenv.FreeAddress(t), 1))
	put(t, f.management, secret)
	f.awaitProblem("the guest's API server is not ready")
	secret.Data[layout.KubeconfigKey] = reachable
	put(t, f.management, secret)
	f.awaitReady()
}

func TestCase17ALargeCRDArrivesAfterEitherKindOfApply(t *testing.T) {
	var noise strings.Builder
	for random := rand.New(rand.NewPCG(1, 7)); noise.Len() < 1<<20; {
		noise.WriteString(strconv.FormatUint(random.Uint64(), 36))
	}
	for _, mode := range []string{"--server-side=false", "--server-side=true"} {
		t.Run(mode, func(t *testing.T) {
			f := newFixture(t)
			crd := f.crd(noise.String())
			f.deliver(f.bundle(guest.Terms{Name: "large"}, crd))
			text, err := f.set().AppendYAML(nil)
			require.NoError(t, err)
			_, err = testenv.Management(t).Kubectl(t, text, "apply", mode, "-f", "-")
			require.NoError(t, err)
			f.start()
			f.awaitReady()
			arrived := get[apiextensionsv1.CustomResourceDefinition](t, f.guest, metav1.NamespaceNone, crd.Name)
			assert.Equal(t, guest.Digest([]byte(noise.String())), guest.Digest([]byte(arrived.Spec.Versions[0].Schema.OpenAPIV3Schema.Description)))
		})
	}
}
