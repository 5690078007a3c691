package folder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/addon/variables"
	"github.com/planewright/planewright/internal/manifest"
)

// template is a document that is expanded for each request.
type template struct {
	*variables.Template
	origin document
}

func (t template) varies() bool { return t.Template != nil && t.Varies() }

// checkSample judges only what no variable has a part in, since a sample's name may lack that part.
func (t template) checkSample(object manifest.Object) error {
	isFixed := func(field string) bool { return !t.varies() || t.Fixes("metadata", field) }
	if err := checkObjectNamespace(object); err != nil && isFixed("namespace") {
		return t.origin.fail(err)
	}
	if err := checkObjectName(object); err != nil && isFixed("name") {
		return t.origin.fail(err)
	}
	return nil
}

// plainFiles is what a folder of plain YAML holds.
type plainFiles struct {
	templates []template
	// objects has a sample for each template, and origins says where each comes from.
	objects []manifest.Object
	origins []template
}

// readPlain reads plain YAML, with or without clusterctl's variables.
func (f *Folder) readPlain(documents []document) error {
	if len(f.settings.WatchNamespaces) > 0 {
		return fmt.Errorf("%s: watchNamespaces: applies only to a ClusterServiceVersion", f.SettingsPath())
	}
	// As in clusterctl, $$ is an escape throughout a file that has variables.
	hasVariables := map[string]bool{}
	for _, d := range documents {
		if strings.Contains(d.text, "${") && (f.settings.Variables == nil || *f.settings.Variables) {
			hasVariables[d.file] = true
		}
	}
	var files plainFiles
	for _, d := range documents {
		if err := files.add(d, hasVariables[d.file] && strings.Contains(d.text, "$"), f.defaults()); err != nil {
			return err
		}
	}
	place := newPlacement(f.Name, f.settings.Namespace, files.objects)
	f.Namespace = place.namespace

	// A certificate is met in one piece, so if any part of it varies, all do.
	certificatesVary := false
	for i, object := range files.objects {
		certificatesVary = certificatesVary || files.origins[i].varies() && certs.Concerns(object)
	}
	var unpacked []manifest.Object
	for i, object := range files.objects {
		place.apply(object)
		from := files.origins[i]
		if err := from.checkSample(object); err != nil {
			return err
		}
		if err := f.record(object, from.origin); err != nil {
			return err
		}
		switch {
		case from.varies():
		case certificatesVary && certs.Concerns(object):
			unpacked = append(unpacked, object)
		default:
			f.Fixed = append(f.Fixed, object)
		}
	}
	if len(files.templates) > 0 {
		f.Variables = survey(files.templates)
		f.Build = func(values recipe.Values) recipe.Output { return build(files.templates, unpacked, place, values) }
	}
	return nil
}

func (p *plainFiles) add(d document, expand bool, defaults map[string]api.SecretValue) error {
	read, t := d.objects, template{origin: d}
	if expand {
		var err error
		if t.Template, err = variables.Parse(d.text); err != nil {
			return d.fail(err)
		}
		read = func() ([]manifest.Object, error) { return t.sample(defaults) }
	}
	objects, err := read()
	if t.varies() && len(objects) > 0 {
		p.templates = append(p.templates, t)
	}
	for _, object := range objects {
		p.objects, p.origins = append(p.objects, object), append(p.origins, t)
	}
	return err
}

// sample expands the template with its defaults, to check it and to see what it holds.
func (t template) sample(defaults map[string]api.SecretValue) ([]manifest.Object, error) {
	var out recipe.Output
	expanded, err := t.Expand(recipe.Values{Given: defaults, Sample: true}, &out)
	if err != nil {
		return nil, t.origin.fail(err)
	}
	if len(out.Problems) > 0 {
		return nil, t.origin.fail(fmt.Errorf("the default of %s %s", out.Problems[0].Variable, out.Problems[0].Detail))
	}
	return t.origin.decode(expanded.Fields)
}

func survey(templates []template) []recipe.Variable {
	parsed := make([]*variables.Template, len(templates))
	for i, t := range templates {
		parsed[i] = t.Template
	}
	return variables.Survey(parsed)
}

func build(templates []template, unpacked []manifest.Object, place placement, values recipe.Values) recipe.Output {
	out := recipe.Output{Objects: slices.Clone(unpacked)}
	for _, t := range templates {
		expanded, err := t.Expand(values, &out)
		if err == nil && expanded.Fields == nil {
			continue
		}
		var object manifest.Object
		if err == nil {
			object, err = kinds.Decode(expanded.Fields)
		}
		if err == nil {
			place.apply(object)
			if !values.Sample {
				err = cmp.Or(checkObjectNamespace(object), checkObjectName(object))
			}
		}
		if err != nil {
			t.refuse(values, &out, err)
			continue
		}
		if t.IsConfidential() && kinds.Of(object).Kind != "Secret" {
			out.Confidential = append(out.Confidential, object)
		} else {
			out.Objects = append(out.Objects, object)
		}
		for _, key := range expanded.Referenced {
			out.FillSecret(object, key.Key, key.From, key.InBase64)
		}
	}
	return out
}

// refuse reports a document that passed the checks at start-up, and is not sound with these values.
func (t template) refuse(values recipe.Values, out *recipe.Output, err error) {
	if t.IsConfidential() {
		err = errors.New("the reason is withheld, since it could quote a secret")
	}
	given := slices.DeleteFunc(slices.Sorted(maps.Keys(values.Given)), func(name string) bool { return !t.Uses(name) })
	if len(given) == 0 {
		out.Refuse("", "%s cannot be read with its defaults: %v", t.origin, err)
		return
	}
	out.Refuse("", "%s cannot be read with the values of %s: %v", t.origin, strings.Join(given, ", "), err)
}

func (f *Folder) defaults() map[string]api.SecretValue {
	defaults := make(map[string]api.SecretValue, len(f.settings.Defaults))
	for name, value := range f.settings.Defaults {
		defaults[name] = api.SecretValue{Value: value}
	}
	return defaults
}

// applyDefaults puts addon.yaml's defaults in place of the files' own.
func (f *Folder) applyDefaults() error {
	defaults := f.defaults()
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		i := slices.IndexFunc(f.Variables, func(v recipe.Variable) bool { return v.Name == name })
		if i < 0 {
			return fmt.Errorf("%s: defaults.%s: is no variable of the add-on; %s", f.SettingsPath(), name, api.Suggest(name, f.VariableNames()))
		}
		f.Variables[i].Default, f.Variables[i].Required = cmp.Or(defaults[name].Value, f.Variables[i].Default), false
	}
	if build := f.Build; len(defaults) > 0 {
		f.Build = func(values recipe.Values) recipe.Output {
			all := maps.Clone(defaults)
			for name, value := range values.Given {
				if _, hasDefault := all[name]; !hasDefault || !value.IsZero() {
					all[name] = value
				}
			}
			values.Given = all
			return build(values)
		}
	}
	return nil
}
