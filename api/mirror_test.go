package api_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planewright/planewright/api"
)

func TestCase15MirrorsMatchLongestOnABoundary(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	images := api.Images{Mirrors: []api.Mirror{
		{Source: "reg.example", Mirror: "short.example"},
		{Source: "reg.example/a/b", Mirror: "long.example:5000/b"},
		{Source: "docker.io", Mirror: "hub.example"},
	}}
	for image, want := range map[string]string{
		"reg.example.net/x":           "reg.example.net/x",
		"reg.example:5000/x":          "reg.example:5000/x",
		"reg.example/x:v1":            "short.example/x:v1",
		"reg.example/a/bc":            "short.example/a/bc",
		"reg.example/a/b":             "long.example:5000/b",
		"reg.example/a/b/c":           "long.example:5000/b/c",
		"reg.example/a/b:v1" + digest: "long.example:5000/b:v1" + digest,
		"reg.example/a/b" + digest:    "long.example:5000/b" + digest,
		"busybox:1":                   "hub.example/library/busybox:1",
		"team/app":                    "hub.example/team/app",
	} {
		assert.Equal(t, want, images.Mirrored(image), image)
	}
}
