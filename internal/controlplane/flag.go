package controlplane

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Flag is one --name=value. A name may repeat.
type Flag struct {
	Name, Value string
	kind        flagKind
}

type flagKind uint8

const (
	wired flagKind = iota
	tunable
	extendable
)

// Wired is a flag that wiring or security depends on: extraArgs cannot name it.
func Wired(name, value string) Flag { return Flag{name, value, wired} }

// Tunable is a default that extraArgs may replace.
func Tunable(name, value string) Flag { return Flag{name, value, tunable} }

// Extendable is a list flag whose values stay, and to which extraArgs may add.
func Extendable(name, value string) Flag { return Flag{name, value, extendable} }

// FromFixed is a flag's value, or part of one, that the kubelet reads from the
// immutable settings. The container must list key in Fixed.
func FromFixed(key string) string { return "$(" + key + ")" }

// Literal keeps the kubelet from expanding $(NAME) or $$ in a user's text, in
// an argument or an environment variable.
func Literal(text string) string {
	if !strings.Contains(text, "$(") && !strings.Contains(text, "$$") {
		return text
	}
	return strings.ReplaceAll(text, "$", "$$")
}

// FlagName is the name in an argument. Kubernetes' programs take _ for -.
func FlagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return strings.ReplaceAll(name, "_", "-")
}

// arguments merges the container's flags with the user's, which keep their order.
func (p *Plane) arguments(c Container, extra []string, path *field.Path) []string {
	replaced := make(map[string]bool, len(extra))
	for i, arg := range extra {
		name := FlagName(arg)
		replaced[name] = true
		if c.protects(name) {
			p.Faults.Add(path.Child("extraArgs").Index(i), "--%s cannot be set: the control plane's wiring or security depends on it", name)
		} else if item := c.contradicted(name, arg); item != "" {
			p.Faults.Add(path.Child("extraArgs").Index(i), "the default %q cannot be reversed; its list can only be added to", item)
		}
	}
	args := append(make([]string, 0, len(c.Args)+len(c.Flags)+len(extra)), c.Args...)
	for _, flag := range c.Flags {
		if flag.kind != tunable || !replaced[flag.Name] {
			args = append(args, "--"+flag.Name+"="+flag.Value)
		}
	}
	for _, arg := range extra {
		args = append(args, Literal(arg))
	}
	return args
}

func (c Container) protects(name string) bool {
	return slices.Contains(c.Reserved, name) ||
		slices.ContainsFunc(c.Flags, func(f Flag) bool { return f.Name == name && f.kind == wired }) ||
		slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") && FlagName(arg) == name })
}

// contradicted finds an item of an extendable flag that arg reverses, as -item or through the flag's disable- twin.
// The program would ignore the first kind, and refuse to start with the second.
func (c Container) contradicted(name, arg string) string {
	_, added, _ := strings.Cut(arg, "=")
	subject, disables := strings.CutPrefix(name, "disable-")
	if disables {
		name = "enable-" + subject
	}
	for _, flag := range slices.Concat(c.Flags, c.FileFlags) {
		if flag.Name != name || flag.kind != extendable {
			continue
		}
		for own := range strings.SplitSeq(flag.Value, ",") {
			for item := range strings.SplitSeq(added, ",") {
				if (disables || strings.HasPrefix(own, "-") != strings.HasPrefix(item, "-")) && shortName(own) == shortName(item) {
					return own
				}
			}
		}
	}
	return ""
}

// shortName is tokencleaner for -token-cleaner-controller, which names the same controller.
func shortName(item string) string {
	return strings.TrimSuffix(strings.ReplaceAll(item, "-", ""), "controller")
}
