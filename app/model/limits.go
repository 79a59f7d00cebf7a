package model

// Past one of these limits the answer is a refusal that names it.
const (
	MaxForgePayload = 25 << 20 // bytes in a forge's webhook
	MaxRequest      = 1 << 20  // bytes in any other request
	MaxTitle        = 1024     // characters; a forge's longer title is cut instead
	MaxBody         = 262144   // characters in a comment or description
	MaxExcerpt      = 280      // characters in an excerpt
	MaxPassages     = 5        // excerpts cut from one text, so that they never add up to a long one
	MaxMentions     = 50       // names that count in one text; the rest are ignored
	MaxLabels       = 100      // on one thread; the rest of a forge's are ignored
)
