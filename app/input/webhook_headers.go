package input

// Headers are a webhook's extra headers: a value for each name.
type Headers map[string]string
