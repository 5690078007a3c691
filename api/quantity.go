package api

import (
	"errors"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// ParseQuantity reads a Kubernetes quantity, refusing one such as 1e999999999,
// on which arithmetic would not end.
func ParseQuantity(text string) (resource.Quantity, error) {
	const longest, largestExponent = 24, 18
	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	power, _ := strconv.Atoi(exponent) // zero where there is none
	if len(text) <= longest && -largestExponent <= power && power <= largestExponent {
		if quantity, err := resource.ParseQuantity(text); err == nil {
			return quantity, nil
		}
	}
	return resource.Quantity{}, errors.New("must be a quantity, such as 500m, 2 or 8Gi")
}
