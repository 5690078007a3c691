package variables

import (
	"maps"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst/parse"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/recipe"
)

// Survey lists the variables of an add-on's templates, sorted. As in
// clusterctl, a variable's first use decides whether it is required.
func Survey(templates []*Template) []recipe.Variable {
	found := map[string]*usage{}
	for _, t := range templates {
		t.survey(found)
	}
	var variables []recipe.Variable
	for _, name := range slices.Sorted(maps.Keys(found)) {
		u := found[name]
		// An object's name shows in plans and logs whatever else it reaches.
		u.Secret = (u.Secret || u.seenInSecret) && !u.namesObject
		u.TakesSecretRef = u.Secret && u.uses == u.usesAsSecretKey
		variables = append(variables, recipe.Variable{AddonValue: u.AddonValue})
	}
	for _, t := range templates {
		t.usages = found
	}
	return variables
}

// Uses reports whether the template has an expression on the variable.
func (t *Template) Uses(variable string) (uses bool) {
	eachExpression(t.nodes, false, func(node *parse.FuncNode, _ bool) { uses = uses || node.Param == variable })
	return uses
}

// IsConfidential reports whether a secret variable reaches the surveyed template.
func (t *Template) IsConfidential() (confidential bool) {
	eachExpression(t.nodes, false, func(node *parse.FuncNode, _ bool) { confidential = confidential || t.usages[node.Param].Secret })
	return confidential
}

type usage struct {
	api.AddonValue
	seenUnnested, namesObject bool
	// seenInSecret is false for a variable that reaches no more of a Secret than its metadata.
	seenInSecret bool
	// usesAsSecretKey counts the uses in which its text, unchanged, is the whole of a Secret's key.
	uses, usesAsSecretKey int
}

func (t *Template) survey(found map[string]*usage) {
	// With a value for each variable that could take a secretRef, every such use shows as a hole.
	unchanged := map[string]api.SecretValue{}
	var changed []string
	eachExpression(t.nodes, false, func(node *parse.FuncNode, nested bool) {
		if found[node.Param] == nil {
			found[node.Param] = &usage{Name: node.Param}
		}
		u := found[node.Param]
		u.uses++
		if !nested && !u.seenUnnested {
			u.seenUnnested, u.Required = true, len(node.Args) == 0 && !givesDefault(node)
		}
		if givesDefault(node) && u.Default == "" && !u.Required {
			u.Default = strings.Trim(source(node.Args), `"'`)
		}
		if nested || node.Name != "" && !givesDefault(node) {
			changed = append(changed, node.Param)
		} else {
			unchanged[node.Param] = api.SecretValue{Value: "x"}
		}
	})
	sample, _, err := t.outline(recipe.Values{Sample: true}, new(recipe.Output))
	if err != nil {
		return // expanding it reports this
	}
	o, slots, err := t.outline(recipe.Values{Given: unchanged, Sample: true}, new(recipe.Output))
	if err != nil {
		o, changed = &outline{}, slices.AppendSeq(changed, maps.Keys(unchanged))
	}
	// Where the holes cannot show what a Secret does with a variable, it is secret.
	if sample.kind == "Secret" {
		for _, name := range changed {
			u := found[name]
			u.Secret, u.seenInSecret = true, u.seenInSecret || !t.reachesOnlyMetadata(name)
		}
	}
	for _, h := range o.holes {
		for _, number := range h.slots {
			u := found[slots[number].variable]
			u.namesObject = u.namesObject || h.namesObject()
			u.seenInSecret = u.seenInSecret || o.kind == "Secret" && h.path[0] != "metadata"
			if h.inSecretData() && h.isWhole() && !slices.Contains(changed, u.Name) {
				u.usesAsSecretKey++
			}
		}
	}
}

// reachesOnlyMetadata gives the variable alone a value, so that the defaults around it fall through.
func (t *Template) reachesOnlyMetadata(variable string) (only bool) {
	given := map[string]api.SecretValue{variable: {Value: strings.Repeat("x", maxTrimmedBytes)}}
	o, slots, err := t.outline(recipe.Values{Given: given, Sample: true}, new(recipe.Output))
	if err != nil {
		return false
	}
	for _, h := range o.holes {
		if slices.ContainsFunc(h.slots, func(number int) bool { return slots[number].variable == variable }) {
			if only = h.path[0] == "metadata"; !only {
				break
			}
		}
	}
	return only
}

func eachExpression(nodes []parse.Node, nested bool, visit func(node *parse.FuncNode, nested bool)) {
	for _, node := range nodes {
		if expression, ok := node.(*parse.FuncNode); ok {
			visit(expression, nested)
			eachExpression(expression.Args, true, visit)
		}
	}
}

// source shows a default, with the variables in it by name.
func source(nodes []parse.Node) string {
	var text strings.Builder
	for _, node := range nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			text.WriteString(node.Value)
		case *parse.FuncNode:
			text.WriteString("${" + node.Param + "}")
		}
	}
	return text.String()
}
