package openapi_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/server/servertest"
	"github.com/planewright/planewright/openapi"
)

// Answers are held to the document in servertest, and so in every test of the service.

func load(t *testing.T) *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData(openapi.Document)
	require.NoError(t, err)
	return document
}

func TestDocumentAndItsExamplesAreValid(t *testing.T) {
	assert.NoError(t, load(t).Validate(t.Context(), openapi3.EnableExamplesValidation()))
}

func TestDocumentListsExactlyTheRoutes(t *testing.T) {
	type operation struct {
		name      string
		query     []string
		takesBody bool
	}
	documented := map[string]operation{}
	for path, item := range load(t).Paths.Map() {
		for method, described := range item.Operations() {
			var query []string
			for _, parameter := range described.Parameters {
				if parameter.Value.In == openapi3.ParameterInQuery {
					query = append(query, parameter.Value.Name)
				}
			}
			slices.Sort(query)
			documented[method+" "+path] = operation{described.OperationID, query, described.RequestBody != nil}
		}
	}
	service := servertest.Start(t, servertest.Config{})
	served := map[string]operation{"GET /healthz": {name: "checkHealth"}, "GET /readyz": {name: "checkReadiness"}}
	for _, route := range service.Routes() {
		served[route.Method+" "+route.Path] = operation{route.Name, slices.Sorted(slices.Values(route.Query)), route.TakesBody}
	}
	assert.Equal(t, served, documented)
	assert.Equal(t, string(openapi.Document), service.Do("GET /openapi.yaml", "").Body)
}

func TestTheDocumentsSpecsRender(t *testing.T) {
	service := servertest.Start(t, servertest.Config{})
	examples := load(t).Components.RequestBodies["Spec"].Value.Content["application/yaml"].Examples
	require.NotEmpty(t, examples)
	for name, example := range examples {
		body, err := yaml.Marshal(example.Value.Value)
		require.NoError(t, err)
		answer := service.Do("POST /clusters/acme/manifests", string(body))
		assert.Equal(t, http.StatusOK, answer.Status, "%s: %.500s", name, answer.Body)
	}
}

func TestExampleFilesFitTheSchema(t *testing.T) {
	schema := load(t).Components.Schemas["Cluster"].Value
	validate := func(text []byte) error {
		var spec any
		require.NoError(t, yaml.Unmarshal(text, &spec))
		return schema.VisitJSON(spec)
	}
	paths, err := filepath.Glob("../examples/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NoError(t, validate(text), path)
	}
	for _, wrong := range []string{"replica: 1", "pki: Manual", "etcd: {storage: {sise: 1Gi}}"} {
		assert.Error(t, validate([]byte(servertest.Spec+wrong)), wrong)
	}
	assert.Error(t, validate([]byte(strings.Replace(servertest.Spec, "host:", "address:", 1))), "endpoint.host is required")
}
