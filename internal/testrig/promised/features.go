package promised

import (
	"fmt"
	"go/types"
	"strings"
)

// Features has a line for each thing in a package that a program can depend on. A compatible change
// only adds lines. An alias is described in full, since its target may be internal.
func Features(pkg *types.Package) []string {
	d := describer{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			d.object(object)
		}
	}
	return d.lines
}

type describer struct {
	pkg   *types.Package
	lines []string
}

func (d *describer) addf(format string, args ...any) {
	d.lines = append(d.lines, d.pkg.Name()+": "+fmt.Sprintf(format, args...))
}

func (d *describer) object(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		d.addf("const %s %s = %s", object.Name(), d.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		d.addf("var %s %s", object.Name(), d.spell(object.Type()))
	case *types.Func:
		d.addf("func %s%s", object.Name(), d.signature(object.Signature()))
	case *types.TypeName:
		d.definition(object.Name(), types.Unalias(object.Type()))
	}
}

func (d *describer) definition(name string, typ types.Type) {
	switch shape := typ.Underlying().(type) {
	case *types.Interface:
		// One line, because a further method would break every implementation.
		var methods []string
		for method := range shape.Methods() {
			methods = append(methods, method.Name()+d.signature(method.Signature()))
		}
		d.addf("type %s interface{ %s }", name, strings.Join(methods, "; "))
		return
	case *types.Struct:
		d.addf("type %s struct", name)
		if types.Comparable(typ) {
			d.addf("type %s is comparable", name)
		}
		for i := range shape.NumFields() {
			if field := shape.Field(i); field.Embedded() && field.Exported() {
				d.addf("field %s embeds %s", name, d.spell(field.Type()))
			} else if field.Exported() {
				d.addf("field %s.%s %s", name, field.Name(), strings.TrimSpace(d.spell(types.Unalias(field.Type()))+" "+shape.Tag(i)))
			}
		}
	default:
		d.addf("type %s %s", name, d.spell(shape))
	}
	ofValue := types.NewMethodSet(typ)
	for selection := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		method, receiver := selection.Obj().(*types.Func), name
		if ofValue.Lookup(method.Pkg(), method.Name()) == nil {
			receiver = "*" + name
		}
		if method.Exported() {
			d.addf("method (%s) %s%s", receiver, method.Name(), d.signature(method.Signature()))
		}
	}
}

func (d *describer) spell(typ types.Type) string {
	if signature, ok := typ.(*types.Signature); ok {
		return "func" + d.signature(signature)
	}
	return types.TypeString(typ, func(pkg *types.Package) string {
		if pkg == d.pkg {
			return ""
		}
		return pkg.Name()
	})
}

// signature leaves out the parameters' names, which are free to change.
func (d *describer) signature(s *types.Signature) string {
	list := func(tuple *types.Tuple, variadic bool) string {
		var items []string
		for v := range tuple.Variables() {
			items = append(items, d.spell(v.Type()))
		}
		if variadic {
			items[len(items)-1] = "..." + strings.TrimPrefix(items[len(items)-1], "[]")
		}
		return strings.Join(items, ", ")
	}
	text := "(" + list(s.Params(), s.Variadic()) + ")"
	switch s.Results().Len() {
	case 0:
		return text
	case 1:
		return text + " " + list(s.Results(), false)
	}
	return text + " (" + list(s.Results(), false) + ")"
}
