package release

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// unpinnedExample returns the shipped spec without its release block, and an image that holds that block.
func unpinnedExample(t *testing.T) (*api.Cluster, v1.Image) {
	text, err := os.ReadFile(testenv.Root("examples", "openshift.yaml"))
	require.NoError(t, err)
	spec := new(api.Cluster)
	require.NoError(t, yaml.UnmarshalStrict(text, spec))
	var tags []string
	for tag, image := range spec.OpenShift.Release.Images {
		tags = append(tags, fmt.Sprintf(`{"name": %q, "from": {"kind": "DockerImage", "name": %q}, "annotations": {%q: "kubernetes=1.30.5"}}`,
			tag, image, versionsAnnotation))
	}
	stream := fmt.Sprintf(`{"kind": "ImageStream", "metadata": {"name": %q}, "spec": {"tags": [%s]}}`, spec.OpenShift.Release.Version, strings.Join(tags, ","))
	spec.OpenShift.Release = nil
	return spec, imageOf(t, layerOf(t, referencesFile, stream))
}

func bodyOf(t *testing.T, spec *api.Cluster) io.Reader {
	text, err := yaml.Marshal(spec)
	require.NoError(t, err)
	return bytes.NewReader(text)
}

func planewright(t *testing.T, stdin io.Reader, args ...string) []byte {
	command := exec.CommandContext(t.Context(), testenv.Binary(t), args...)
	command.Stdin, command.Stderr = stdin, t.Output()
	output, err := command.Output()
	require.NoError(t, err)
	return output
}

func TestAPinnedSpecRendersTheSameBytesOffline(t *testing.T) {
	registry := newHost(t)
	spec, image := unpinnedExample(t)
	spec.OpenShift.ReleaseImage = registry.push(t, "release:1", image)
	online := planewright(t, bodyOf(t, spec), "render", "--id=acme", "--config=-")

	require.NoError(t, yaml.UnmarshalStrict(planewright(t, nil, "release", spec.OpenShift.ReleaseImage), spec.OpenShift))
	registry.requests.Store(0)
	assert.Equal(t, string(online), string(planewright(t, bodyOf(t, spec), "render", "--id=acme", "--config=-")))
	assert.Zero(t, registry.requests.Load())
}

func TestTheServiceReadsOnlyWhatItsOperatorAllows(t *testing.T) {
	allowed, other := newHost(t), newHost(t)
	spec, image := unpinnedExample(t)
	good, elsewhere := allowed.push(t, "release:good", image), other.push(t, "release:good", image)
	old, partial := allowed.push(t, "release:old", releaseOf(t, "4.10.0")), allowed.push(t, "release:partial", releaseOf(t, "4.17.3"))
	allowed.answer(func(w http.ResponseWriter, r *http.Request) bool {
		broken := strings.HasSuffix(r.URL.Path, "/broken")
		if broken {
			w.WriteHeader(http.StatusNotImplemented)
		}
		return broken
	})
	serve := func(args ...string) string {
		address := testenv.FreeAddress(t)
		testenv.Run(t, testenv.Binary(t), append([]string{"serve", "--listen=" + address}, args...)...).WaitListening(t, address)
		return "http://" + address + "/clusters/acme/manifests"
	}
	byDefault, listed := serve(), serve("--release-registries="+allowed.address)

	for _, c := range []struct {
		name, service, image string
		mirrors              []api.Mirror
		status               int
		answer               string
	}{
		{"no list", byDefault, elsewhere, nil, 422, "may not contact"},
		{"listed", listed, good, nil, 200, "cluster-version-operator"},
		{"not listed", listed, elsewhere, nil, 422, "openshift.releaseImage"},
		{"mirror not listed", listed, good, []api.Mirror{{Source: allowed.address, Mirror: other.address}}, 422, "needs the host " + other.address},
		{"mirror listed", listed, elsewhere, []api.Mirror{{Source: other.address, Mirror: allowed.address}}, 200, "--release-image=" + good},
		{"too old", listed, old, nil, 422, "4.17"},
		{"component missing", listed, partial, nil, 422, "openshift-apiserver"},
		{"registry fails", listed, allowed.address + "/release:broken", nil, 502, "status 501"},
	} {
		t.Run(c.name, func(t *testing.T) {
			spec.OpenShift.ReleaseImage, spec.Images.Mirrors = c.image, c.mirrors
			response, err := http.Post(c.service, "application/yaml", bodyOf(t, spec))
			require.NoError(t, err)
			defer response.Body.Close()
			answer, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			assert.Equal(t, c.status, response.StatusCode)
			assert.True(t, bytes.Contains(answer, []byte(c.answer)), "%.600s", answer)
		})
	}
	assert.Zero(t, other.requests.Load())
}
