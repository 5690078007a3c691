package api

// IsHeavy reports whether decoding body may take many megabytes, which a
// service should allow to few calls at a time. Its size says little: 18 KB of
// brackets cost more than a 1 MiB string.
func IsHeavy(body []byte) bool { return countSeparators(body) > MaxValues/10 }
