// Package recipe is the form that every add-on takes, whether it is built in or read from files.
package recipe

import (
	"cmp"
	"fmt"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// Recipe describes an add-on as it would be installed into any cluster that
// has cert-manager. Its objects are shared between requests, and never changed.
type Recipe struct {
	Name, Description, Namespace string
	Variables                    []Variable
	// Requires lists APIs of other systems, as plural.group. Those of its own objects need no listing.
	Requires []string
	// Presumes lists prerequisites that do not hold it back.
	Presumes []api.Prerequisite
	// Dependencies are add-ons that must be installed first.
	Dependencies []string
	// InOpenShift says that OpenShift's release installs the same operator.
	InOpenShift bool
	// Fixed are the objects that no value changes.
	Fixed []manifest.Object
	// Build makes the others from values that have passed their checks. It may be nil.
	Build func(Values) Output
}

// Variable is one value that an add-on takes.
type Variable struct {
	api.AddonValue
	// Check says what is wrong with a value that is not empty, without quoting it. It may be nil.
	Check func(value string) error
}

// Values are what a request gives.
type Values struct {
	Given map[string]api.SecretValue
	// Sample makes up whatever is missing, for checking and listing the add-on.
	Sample bool
}

// Of returns a variable's text, or its default if that is absent or empty.
func (v Values) Of(variable Variable) string {
	return cmp.Or(v.Given[variable.Name].Value, variable.Default)
}

// Output is what a recipe makes of values.
type Output struct {
	Objects []manifest.Object
	// Confidential objects hold a secret value although they are not Secrets.
	Confidential []manifest.Object
	// Fills stand for the values that are a secretRef.
	Fills    []guest.Fill
	Requires []string
	Problems []Problem
}

// Problem is something wrong with a variable's value or, without a variable, with the values as a whole.
type Problem struct{ Variable, Detail string }

// Refuse records a problem. Never pass it a value.
func (o *Output) Refuse(variable, format string, args ...any) {
	o.Problems = append(o.Problems, Problem{variable, fmt.Sprintf(format, args...)})
}

// FillSecret has the keeper copy a referenced key into a Secret's data. Unless
// it is already in base64, the keeper encodes it.
func (o *Output) FillSecret(secret manifest.Object, key string, from *api.SecretRef, inBase64 bool) {
	o.Fills = append(o.Fills, guest.Fill{
		Object: manifest.RefOf(secret),
		Path:   []string{"data", key},
		From:   guest.Source{Secret: from.Name, Key: from.Key},
		Base64: !inBase64,
	})
}

// VariableNames lists the names of its variables.
func (r *Recipe) VariableNames() []string {
	names := make([]string, len(r.Variables))
	for i, variable := range r.Variables {
		names[i] = variable.Name
	}
	return names
}
