package variables_test

import (
	"flag"
	"testing"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/addon/variables"
)

// Whatever characters values hold, a field gets what envsubst makes of its text alone, and no other field appears.
func TestEveryExpressionAgreesWithEnvsubst(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	value := rapid.StringOfN(rapid.RuneFrom([]rune("aAb/.: \n\"'\\#${}[]*&-é")), 0, 12, -1)
	for _, expression := range []string{
		"${V}", "${V=d}", "${V:=d}", "${V:-default}", "${V:?d}", "${V:+d}", "${V:=${W}-x}", "${#V}", "${V^}", "${V^^}", "${V,}", "${V,,}",
		"${V:1}", "${V:0:2}", "${V#a}", "${V##*/}", "${V%b}", "${V%%.*}", "${V/a/b}", "${V//a/b}", "${V/#a/b}", "${V/%a/b}", "${V/a/}", "${V//a/${W}}",
		"$${V} $V $(V) $$",
	} {
		template, err := variables.Parse("apiVersion: v1\nkind: ConfigMap\ndata:\n  field: \"<" + expression + ">\"\n")
		require.NoError(t, err)
		t.Run(expression, rapid.MakeCheck(func(t *rapid.T) {
			given := map[string]api.SecretValue{"V": {Value: value.Draw(t, "V")}, "W": {Value: value.Draw(t, "W")}}
			want, err := envsubst.Eval("<"+expression+">", func(name string) (string, bool) { return given[name].Value, true })
			require.NoError(t, err)

			var out recipe.Output
			document, err := template.Expand(recipe.Values{Given: given}, &out)
			require.NoError(t, err)
			require.Empty(t, out.Problems)
			require.Equal(t, map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{"field": want}}, document.Fields)
		}))
	}
}
