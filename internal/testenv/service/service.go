// Package service calls the whole service from tests of the packages below it.
package service

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/server"
	"github.com/planewright/planewright/internal/testenv"
)

// Call sends one request to a service that manages the given cluster.
func Call(t testing.TB, management *testenv.Server, method, path string, body []byte) *httptest.ResponseRecorder {
	t.Helper()
	client, err := kube.New(management.Config)
	require.NoError(t, err)
	renderer := new(render.Renderer)
	clusters, err := fleet.New(fleet.Options{Client: client, Renderer: renderer})
	require.NoError(t, err)

	response := httptest.NewRecorder()
	server.New(server.Options{Renderer: renderer, Fleet: clusters}).
		ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), method, "http://localhost"+path, bytes.NewReader(body)))
	return response
}

// Put applies a spec to the management cluster, and fails the test unless it is accepted.
func Put(t testing.TB, management *testenv.Server, id, query string, body []byte) (outcome api.Outcome) {
	t.Helper()
	response := Call(t, management, http.MethodPut, "/clusters/"+id+"/manifests"+query, body)
	require.Less(t, response.Code, http.StatusMultipleChoices, response.Body.String())
	require.NoError(t, json.Unmarshal(response.Body.Bytes(), &outcome))
	require.NotEmpty(t, outcome.Changes)
	return outcome
}
