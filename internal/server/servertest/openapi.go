package servertest

import (
	"encoding/json"
	"mime"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/openapi"
)

var router = sync.OnceValues(func() (routers.Router, error) {
	document, err := openapi3.NewLoader().LoadFromData(openapi.Document)
	if err != nil {
		return nil, err
	}
	// The probes are on a listener of their own.
	document.Paths.Delete("/healthz")
	document.Paths.Delete("/readyz")
	return gorillamux.NewRouter(document)
})

func assertDocumented(t testing.TB, request *http.Request, answer Answer) {
	t.Helper()
	routes, err := router()
	require.NoError(t, err)
	route, _, err := routes.FindRoute(request)
	if err != nil {
		assert.GreaterOrEqual(t, answer.Status, http.StatusBadRequest, "%s %s is not documented", request.Method, request.URL)
		return
	}
	name := route.Operation.OperationID
	response := route.Operation.Responses.Status(answer.Status)
	if response == nil && answer.Status >= http.StatusBadRequest {
		response = route.Operation.Responses.Default()
	}
	require.NotNil(t, response, "%s does not document status %d", name, answer.Status)
	if answer.Status == http.StatusNoContent {
		return
	}
	mediaType, _, err := mime.ParseMediaType(answer.Header.Get("Content-Type"))
	require.NoError(t, err)
	content := response.Value.Content[mediaType]
	require.NotNil(t, content, "%s does not document %s for status %d", name, mediaType, answer.Status)
	if !strings.HasSuffix(mediaType, "json") {
		return
	}
	for line := range strings.Lines(answer.Body) {
		var value any
		require.NoError(t, json.Unmarshal([]byte(line), &value))
		assert.NoError(t, content.Schema.Value.VisitJSON(value), "%s answered %d", name, answer.Status)
	}
}
