package manifest_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	yamlv3 "go.yaml.in/yaml/v3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"
	"sigs.k8s.io/randfill"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/manifest"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// requireReadsBack holds the emitter to encoding/json, through a YAML 1.1 reader and a YAML 1.2 one.
func requireReadsBack(t require.TestingT, value any) {
	want, err := json.Marshal(value)
	require.NoError(t, err)
	text, err := manifest.Marshal(value)
	require.NoError(t, err)

	got, err := yaml.YAMLToJSONStrict([]byte(text))
	require.NoError(t, err, text)
	require.JSONEq(t, string(want), string(got), text)

	var read any
	require.NoError(t, yamlv3.Unmarshal([]byte(text), &read), text)
	got, err = json.Marshal(read)
	require.NoError(t, err, text)
	require.JSONEq(t, string(want), string(got), text)
}

var awkward = []string{
	"", " ", "43e2", "0123", "0x1F", "0o7", "1_000", "1:20", "1.5", ".5", ".inf", "-.inf", ".NaN", "+1", "2027-01-04", "2027-01-04T10:00:00Z",
	"true", "True", "no", "NO", "y", "N", "on", "Off", "null", "Null", "~", "=", "-", "--", "---", "--- a", "...", "--v=2", "-v", "- a",
	"a: b", "a:", "a:b", ":a", "a #b", "#a", "*a", "&a", "!a", "|", ">", "%a", "@a", "`a", "{a}", "[a]", "a,b", "?", "? a", "'", `"`, `\`, `\n`,
	"a\n", "a\nb", "a\n\nb\n", "a\n\n", "\n", "\na\n", " a\n", "a\n b\n", "a \n", "a\n \n", "a\n  \nb\n", "a\n---\nb\n", "a\r\n", "a\tb\n", "#\n",
	"\x00", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "\uffff", "é", "é\nü\n", "a\u2028b\n", "\ufeffa\n", "😀", strings.Repeat("k", 2000), strings.Repeat("\U000e0001", 25),
}

func everywhere(text string) any {
	return map[string]any{text: text, "list": []any{text, []any{text}, map[string]any{text: []any{text}}}}
}

func TestCase1AStringStaysAString(t *testing.T) {
	for _, text := range awkward {
		requireReadsBack(t, everywhere(text))
	}
}

func TestAMergeKeyIsQuoted(t *testing.T) {
	text, err := manifest.Marshal(map[string]string{"<<": "<<"})
	require.NoError(t, err)
	assert.Equal(t, "\"<<\": \"<<\"\n", text)
}

func FuzzEmitter(f *testing.F) {
	for _, text := range awkward {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			text = strings.ToValidUTF8(text, "")
		}
		requireReadsBack(t, everywhere(text))
	})
}

func anyValue(depth int) *rapid.Generator[any] {
	text := rapid.OneOf(rapid.SampledFrom(awkward), rapid.String(), rapid.StringOfN(rapid.RuneFrom([]rune("a :#-\n\"\\1")), 0, 8, -1))
	choices := []*rapid.Generator[any]{text.AsAny(), rapid.Int32().AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny(), rapid.MapOfN(text, anyValue(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestAnyValueReadsBack(t *testing.T) {
	values := anyValue(4)
	rapid.Check(t, func(t *rapid.T) { requireReadsBack(t, values.Draw(t, "value")) })
}

func TestKubernetesTypesReadBack(t *testing.T) {
	filler := randfill.NewWithSeed(1).NilChance(0.4).NumElements(0, 2).Funcs(
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(c.Int63n(1e7), resource.DecimalSI)
		},
		func(f *metav1.FieldsV1, _ randfill.Continue) { f.SetRawString(`{"f:spec":{}}`) },
		func(n *int64, c randfill.Continue) { *n = c.Int63n(1 << 40) },
	)
	for range 25 {
		for _, object := range []any{&appsv1.StatefulSet{}, &corev1.Secret{}, &corev1.Service{}} {
			filler.Fill(object)
			requireReadsBack(t, object)
		}
	}
}

type Inner struct {
	A string `json:"a,omitempty"`
}

type tree struct {
	Children []tree `json:"children,omitempty"`
}

func TestJSONTagsAreFollowed(t *testing.T) {
	requireReadsBack(t, struct {
		Inner
		Untagged uint8
		Skipped  string             `json:"-"`
		Empty    Inner              `json:"empty,omitempty"`
		Zero     Inner              `json:"zero,omitzero"`
		OwnZero  resource.Quantity  `json:"ownZero,omitzero"`
		Nil      []string           `json:"nil"`
		Word     bool               `json:"on"`
		Port     intstr.IntOrString `json:"port"`
		Raw      runtime.RawExtension
		Number   json.Number
		Time     time.Time
		ByNumber map[int]string
		Array    [2]byte
		Tree     tree
	}{
		Inner: Inner{"a"}, Skipped: "x", OwnZero: resource.MustParse("0"), Port: intstr.FromString("80"),
		Raw: runtime.RawExtension{Raw: []byte(`{"b": [1e21, "a\nb\n"]}`)}, Number: "12", ByNumber: map[int]string{1: "a"},
		Tree: tree{[]tree{{}}},
	})
	requireReadsBack(t, struct{ *Inner }{&Inner{"a"}})
	requireReadsBack(t, struct {
		N int `json:"n,string"`
	}{1})
}

func TestAnUnencodableValueIsAnError(t *testing.T) {
	_, err := manifest.Marshal(map[string]any{"f": func() {}})
	require.ErrorContains(t, err, "unsupported type")
}

func TestLayoutIsKubectls(t *testing.T) {
	text, err := manifest.Marshal(map[string]any{"a": []any{map[string]any{"b": 1, "c": []string{"--d=e"}}}, "file": "x:\n\n  y: 1\n"})
	require.NoError(t, err)
	assert.Equal(t, "a:\n- b: 1\n  c:\n  - --d=e\nfile: |\n  x:\n\n    y: 1\n", text)
}

func TestSetEncodings(t *testing.T) {
	set, err := manifest.NewSet(
		&appsv1.StatefulSet{ObjectMeta: manifest.Meta("ns", "s")},
		&corev1.ConfigMap{ObjectMeta: manifest.Meta("ns", "c"), Data: map[string]string{"a": "", "status": "kept"}},
		&corev1.Namespace{ObjectMeta: manifest.Meta("", "ns")},
	)
	require.NoError(t, err)
	text, err := set.AppendYAML(nil)
	require.NoError(t, err)
	data, err := set.AppendList(nil)
	require.NoError(t, err)

	var list struct{ Items []json.RawMessage }
	require.NoError(t, json.Unmarshal(data, &list))
	documents := bytes.Split(text, []byte("---\n"))[1:]
	require.Len(t, documents, 3)
	for i, kind := range []string{"Namespace", "ConfigMap", "StatefulSet"} {
		fromYAML, err := yaml.YAMLToJSON(documents[i])
		require.NoError(t, err)
		assert.JSONEq(t, string(list.Items[i]), string(fromYAML))
		assert.Contains(t, string(documents[i]), "kind: "+kind)
		assert.NotContains(t, string(documents[i]), "\nstatus:")
	}
	assert.Contains(t, string(text), "  status: kept")
	assert.Contains(t, string(text), "apiVersion: apps/v1")
}

func TestAnObjectDefinedTwiceIsRefused(t *testing.T) {
	_, err := manifest.NewSet(&corev1.Secret{ObjectMeta: manifest.Meta("ns", "a")}, &corev1.Secret{ObjectMeta: manifest.Meta("ns", "a")})
	require.EqualError(t, err, "Secret ns/a is defined twice")
}
