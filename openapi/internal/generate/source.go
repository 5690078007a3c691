package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// source is what reflection cannot tell about package api.
type source struct {
	// comments are keyed by Type and Type.Field.
	comments map[string]string
	// constants are the string constants of each named type.
	constants map[string][]constant
}

type constant struct{ value, comment string }

func readSource(dir string) (*source, error) {
	var reader jsonschema.Reflector
	if err := reader.AddGoComments("", dir, jsonschema.WithFullComment()); err != nil {
		return nil, err
	}
	s := &source{comments: map[string]string{}, constants: map[string][]constant{}}
	for key, comment := range reader.CommentMap {
		if name, ours := strings.CutPrefix(key, dir+"."); ours {
			s.comments[name] = comment
		}
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				s.addConstant(spec)
			}
		}
	}
	return s, nil
}

func (s *source) addConstant(spec *ast.ValueSpec) {
	typeName, isNamed := spec.Type.(*ast.Ident)
	literal, isLiteral := spec.Values[0].(*ast.BasicLit)
	if !isNamed || !isLiteral {
		return
	}
	if value, err := strconv.Unquote(literal.Value); err == nil {
		s.constants[typeName.Name] = append(s.constants[typeName.Name], constant{value, oneLine(spec.Doc.Text())})
	}
}

// comment describes a type of ours, or with a field's name that field. Kubernetes documents its own.
func (s *source) comment(t reflect.Type, field string) string {
	if t.PkgPath() != apiPackage {
		return ""
	}
	return oneLine(s.comments[strings.TrimSuffix(t.Name()+"."+field, ".")])
}

// enum returns the schema of a type of ours that has string constants, or nil.
func (s *source) enum(t reflect.Type) *jsonschema.Schema {
	if t.PkgPath() != apiPackage || len(s.constants[t.Name()]) == 0 {
		return nil
	}
	schema := &jsonschema.Schema{Type: "string", Description: s.comment(t, "")}
	for _, constant := range s.constants[t.Name()] {
		schema.Enum = append(schema.Enum, constant.value)
		if constant.comment != "" {
			schema.Description += "\n- `" + constant.value + "`: " + constant.comment
		}
	}
	return schema
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
