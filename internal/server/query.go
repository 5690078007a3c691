package server

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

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
	if c.flag("includeRegistry") && !query.Has("from") {
		faults = append(faults, api.Fault{Field: "includeRegistry", Detail: "needs from=roks"})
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
	case "resume", "includeRegistry":
		return oneOf(value, "true", "false")
	case "limit":
		if number, err := strconv.Atoi(value); err != nil || number < 1 || number > 500 {
			return "must be a whole number from 1 to 500"
		}
	case "revision":
		if number, err := strconv.Atoi(value); err != nil || number < 1 {
			return "must be a whole number from 1"
		}
	case "wait":
		if wait, err := time.ParseDuration(value); err != nil || wait < 0 || wait > time.Hour {
			return "must be a duration up to 1h, such as 90s or 5m"
		}
	}
	return ""
}

func (c *call) flag(name string) bool { return c.query.Get(name) == "true" }

// number is zero for a parameter that is absent.
func (c *call) number(name string) int {
	number, _ := strconv.Atoi(c.query.Get(name))
	return number
}

func oneOf(value string, choices ...string) string {
	if slices.Contains(choices, value) {
		return ""
	}
	return "unknown value; " + api.Suggest(value, choices)
}
