package webhook

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/app/relay"
	"belfry/app/send"
)

// maxCurlText is the largest body that stands in the command itself. A larger one is read from a file.
const maxCurlText = 64 << 10

// curl builds the command that sends a delivery again. Its texts hold the shell's placeholders wherever a secret belongs.
type curl struct {
	*shell
	delivery model.WebhookDelivery
	forge    *relay.Forge // nil unless the delivery is relayed
	method   string
	url      string
	login    string // user:password
	header   http.Header
	body     string // the argument of --data-binary
	setUp    []string
	files    []model.CurlFile

	hasHexHMAC bool
}

// newCurl starts a command for a webhook's URL, and takes out of that what the log redacts.
func newCurl(delivery model.WebhookDelivery, target url.URL, isPathSecret bool) *curl {
	c := &curl{shell: newShell(), delivery: delivery, method: http.MethodPost, header: http.Header{}}
	if target.User != nil {
		c.login = c.variable("URL_LOGIN", "the URL's user:password")
	}
	target.User, target.Fragment = nil, ""
	if before, secret, after := send.CutPathSecret(target.Path); isPathSecret && before != "" && secret != "" {
		target.Path, target.RawPath = before+c.variable("URL_SECRET", "the part of the URL's path that is redacted")+after, ""
	}
	pairs := strings.FieldsFunc(target.RawQuery, func(r rune) bool { return r == '&' })
	for i, pair := range pairs {
		if name, _, hasName := strings.Cut(pair, "="); hasName {
			pairs[i] = name + "=" + c.variable("QUERY_"+name, "the value of "+name+", as it stands in the URL")
		} else {
			pairs[i] = c.variable("QUERY", "the part of the URL's query that is redacted")
		}
	}
	target.RawQuery = strings.Join(pairs, "&")
	c.url = target.String()
	return c
}

// define gives the command a function that writes a part of the delivery. It returns the file that this reads, if any.
func (c *curl) define(part BodyPart, content []byte) (file string) {
	var write string
	if len(content) <= maxCurlText {
		write = c.print(string(content))
	} else {
		file = part.fileOf(c.delivery.ID)
		c.files = append(c.files, model.CurlFile{Name: file, Path: c.delivery.Path() + "/" + string(part)})
		write = "cat " + file
	}
	c.setUp = append(c.setUp, string(part)+"() { "+write+"; }")
	return file
}

func (c *curl) setBody(body []byte) { c.body = "@" + cmp.Or(c.define(WholeBody, body), "-") }

// command runs in a subshell, so that it leaves nothing behind, and a variable that is not set stops only itself.
func (c *curl) command() model.CurlCommand {
	script := strings.Join(append(slices.Clone(c.setUp), c.call()), "\n")
	// A format may leave out a part of the address.
	used := slices.DeleteFunc(slices.Clone(c.variables), func(v model.CurlVariable) bool { return !strings.Contains(script, "${"+v.Name+"}") })
	var checks string
	if len(used) > 0 {
		checks = ": " + strings.Join(model.Map(used, func(v model.CurlVariable) string { return `"${` + v.Name + `?}"` }), " ") + "\n"
	}
	for _, file := range c.files {
		checks += "test -r " + file.Name + " || { echo 'Download " + file.Name + " first' >&2; exit 1; }\n"
	}
	return model.CurlCommand{Text: "(\n" + checks + script + "\n)", Variables: used, Files: c.files}
}

func (c *curl) call() string {
	first := "curl --include --globoff"
	if c.body == "@-" {
		first = "body | " + first
	}
	if c.method != http.MethodPost {
		first += " --request " + c.method
	}
	if c.delivery.Webhook.IsInsecure {
		first += " --insecure"
	}
	lines := []string{first + " " + c.word(c.url)}
	if c.login != "" {
		lines = append(lines, "--user "+c.word(c.login))
	}
	if c.forge != nil {
		for name, values := range c.forge.Spell(c.header) {
			c.header.Del(name)
			c.header[name] = values
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.header)) {
		for _, value := range c.header[name] {
			if value == "" {
				lines = append(lines, "-H "+c.word(name+";")) // with a colon, curl would leave the header out
			} else {
				lines = append(lines, "-H "+c.word(name+": "+value))
			}
		}
	}
	return strings.Join(append(lines, "--data-binary "+c.body), " \\\n  ")
}
