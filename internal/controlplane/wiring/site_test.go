package wiring

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/testenv"
)

// supplied stands for the content of a prerequisite, of which nothing is known. It is valid base64 too.
const supplied = "supplied"

// site is what a control plane's namespace holds, and what the keeper would make of it in the guest.
type site struct {
	namespace string
	// publicHosts lead to the published Services.
	publicHosts []string
	// data holds Secrets and ConfigMaps by "Kind name", and guestData the guest's.
	data, guestData map[string]map[string]string
	services        []corev1.Service
	pods            []pod
	apiServices     []apiService
	// guestEndpoints holds the address behind each of the guest's Services without a selector.
	guestEndpoints map[string]string
}

type pod struct {
	corev1.PodTemplateSpec
	workload string
	inGuest  bool
}

type apiService struct {
	Service  struct{ Namespace, Name string }
	CABundle []byte
}

func readSite(t *testing.T, server *testenv.Server, namespace string, prerequisites []api.PrerequisiteStatus) *site {
	t.Helper()
	ctx, all := t.Context(), metav1.ListOptions{}
	s := &site{
		namespace: namespace, guestEndpoints: map[string]string{},
		data: map[string]map[string]string{}, guestData: map[string]map[string]string{},
	}
	core, apps := server.Client.CoreV1(), server.Client.AppsV1()
	for _, secret := range must(core.Secrets(namespace).List(ctx, all))(t).Items {
		s.data["Secret "+secret.Name] = asText(secret.Data)
	}
	for _, configMap := range must(core.ConfigMaps(namespace).List(ctx, all))(t).Items {
		s.data["ConfigMap "+configMap.Name] = configMap.Data
		if configMap.Data == nil {
			s.data["ConfigMap "+configMap.Name] = asText(configMap.BinaryData)
		}
	}
	s.services = must(core.Services(namespace).List(ctx, all))(t).Items
	for _, deployment := range must(apps.Deployments(namespace).List(ctx, all))(t).Items {
		s.pods = append(s.pods, pod{deployment.Spec.Template, deployment.Name, false})
	}
	for _, set := range must(apps.StatefulSets(namespace).List(ctx, all))(t).Items {
		for _, claim := range set.Spec.VolumeClaimTemplates {
			writable := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
			set.Spec.Template.Spec.Volumes = append(set.Spec.Template.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: writable})
		}
		s.pods = append(s.pods, pod{set.Spec.Template, set.Name, false})
	}
	for _, prerequisite := range prerequisites {
		files := map[string]string{}
		for _, key := range prerequisite.Keys {
			files[key] = supplied
		}
		s.dataOf(prerequisite.InGuest)[prerequisite.Kind+" "+prerequisite.Name] = files
	}
	s.readGuest(t)
	return s
}

func (s *site) dataOf(inGuest bool) map[string]map[string]string {
	if inGuest {
		return s.guestData
	}
	return s.data
}

// readGuest unwraps and fills the guest's objects as the keeper does.
func (s *site) readGuest(t *testing.T) {
	index := s.data["ConfigMap "+guest.IndexName][guest.IndexKey]
	for _, delivery := range must(guest.Unwrap([]byte(index), s.data["ConfigMap "+layout.FixedSettingsName], s.fetch))(t) {
		for _, document := range delivery.Documents {
			for _, fill := range delivery.Fills {
				if fill.Object.Kind == document.Kind && fill.Object.Name == document.Name {
					value := must(s.fetch(fill.From))(t)
					require.NotEmpty(t, value, "%s is filled from %s", fill.Object, fill.From)
					document = must(document.Filled(fill, nil, func() ([]byte, error) { return value, nil }))(t)
				}
			}
			s.addGuestObject(t, document)
		}
	}
}

func (s *site) fetch(from guest.Source) ([]byte, error) {
	switch {
	case from.Secret != "":
		return []byte(s.data["Secret "+from.Secret][from.Key]), nil
	case from.ConfigMap != "":
		return []byte(s.data["ConfigMap "+from.ConfigMap][from.Key]), nil
	}
	for _, service := range s.services {
		if service.Name == from.Service {
			return []byte(service.Spec.ClusterIP), nil
		}
	}
	return []byte(from.Host), nil
}

func (s *site) addGuestObject(t *testing.T, document *guest.Document) {
	switch name := document.Name; document.Kind {
	case "Secret":
		s.guestData["Secret "+name] = asText(decoded[corev1.Secret](t, document).Data)
	case "ConfigMap":
		s.guestData["ConfigMap "+name] = decoded[corev1.ConfigMap](t, document).Data
	case "APIService":
		s.apiServices = append(s.apiServices, decoded[struct{ Spec apiService }](t, document).Spec)
	case "Endpoints":
		s.guestEndpoints[name] = decoded[struct {
			Subsets []struct{ Addresses []struct{ IP string } }
		}](t, document).Subsets[0].Addresses[0].IP
	case "DaemonSet":
		// The guest's other workloads reach the control plane only through their service account.
		if name == "konnectivity-agent" {
			s.pods = append(s.pods, pod{decoded[appsv1.DaemonSet](t, document).Spec.Template, "guest " + name, true})
		}
	}
}

func decoded[T any](t *testing.T, document *guest.Document) (object T) {
	require.NoError(t, json.Unmarshal(must(document.MarshalJSON())(t), &object))
	return object
}

func asText(data map[string][]byte) map[string]string {
	text := map[string]string{}
	for key, value := range data {
		text[key] = string(value)
	}
	return text
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}
