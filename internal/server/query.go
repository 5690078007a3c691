package server

import (
	"maps"
	"net/url"
	"slices"

	"github.com/planewright/planewright/api"
)

// parseQuery refuses what the route does not know, since a misspelt dryRun or
// resume that was ignored would do what the caller did not mean.
func (c *call) parseQuery() error {
	if c.request.URL.RawQuery == "" {
		return nil
	}
	query, err := url.ParseQuery(c.request.URL.RawQuery)
	if err != nil {
		return api.ProblemBadRequest.New("the query cannot be read: " + err.Error())
	}
	c.query = query
	var faults api.Faults
	for _, name := range slices.Sorted(maps.Keys(query)) {
		var detail string
		switch {
		case !slices.Contains(c.route.Query, name):
			detail = "unknown query parameter; " + api.Suggest(name, c.route.Query)
		case len(query[name]) > 1:
			detail = "is given more than once"
		default:
			detail = checkParameter(name, query.Get(name))
		}
		if detail != "" && len(faults) < api.MaxFaults {
			faults = append(faults, api.Fault{Field: shorten(name, 64), Detail: detail})
		}
	}
	return badQuery(faults...)
}

func badQuery(faults ...api.Fault) error {
	if len(faults) == 0 {
		return nil
	}
	problem := api.ProblemBadRequest.New("the query is not valid")
	problem.Errors = faults
	return problem
}

// checkParameter says what is wrong with a value, if anything, so that
// handlers can read the query without checks of their own.
func checkParameter(name, value string) string {
	switch name {
	case "target":
		return oneOf(value, "management", "guest")
	case "from":
		return oneOf(value, "roks")
	}
	return ""
}

func oneOf(value string, choices ...string) string {
	if slices.Contains(choices, value) {
		return ""
	}
	return "unknown value; " + api.Suggest(value, choices)
}
