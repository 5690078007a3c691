package recipe

import (
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/planewright/planewright/api/imagename"
)

// Boolean accepts true and false.
func Boolean(value string) error {
	return unless(strings.EqualFold(value, "true") || strings.EqualFold(value, "false"), "must be true or false")
}

// Integer accepts a whole number that no reader takes for octal.
func Integer(value string) error {
	number, err := strconv.ParseInt(value, 10, 64)
	return unless(err == nil && strconv.FormatInt(number, 10) == value, "must be a whole number with no leading zero")
}

// Image accepts the name of an image.
func Image(value string) error {
	return unless(imagename.IsValid(value), "must be an image name, such as registry.example/team/app:v1")
}

// Base64 accepts what a Secret's data holds, on one line or several.
func Base64(value string) error {
	_, err := base64.StdEncoding.DecodeString(value)
	return unless(err == nil, "must be in base64")
}

// LabelKey accepts the key of a label or annotation.
func LabelKey(value string) error { return Validated(content.IsLabelKey(value)) }

// OneOf accepts any of the choices.
func OneOf(choices ...string) func(string) error {
	return func(value string) error {
		if slices.Contains(choices, value) {
			return nil
		}
		return errors.New("must be one of " + strings.Join(choices, ", "))
	}
}

// Validated turns the messages of one of apimachinery's validators into an error.
func Validated(messages []string) error {
	if len(messages) == 0 {
		return nil
	}
	message, _, _ := strings.Cut(messages[0], " (e.g.")
	return errors.New(message)
}

func unless(valid bool, reason string) error {
	if valid {
		return nil
	}
	return errors.New(reason)
}
