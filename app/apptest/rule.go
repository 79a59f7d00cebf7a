package apptest

import (
	"maps"
	"strconv"
)

// Rules is the address of the caller's rules.
const Rules = "/api/user/rules"

// AddRule adds a rule, with any more fields, and gives its id.
func (c Client) AddRule(filter, action string, more ...JSON) int64 {
	c.App.T.Helper()
	body := JSON{"filter": filter, "action": action}
	for _, fields := range more {
		maps.Copy(body, fields)
	}
	return c.Post(Rules, body).ID()
}

// RuleAPI is the address of one rule.
func RuleAPI(id int64) string { return Rules + "/" + strconv.FormatInt(id, 10) }
