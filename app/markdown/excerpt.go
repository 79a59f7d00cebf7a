package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"belfry/app/model"
)

// These count characters.
const (
	// A passage shows this much of what follows a mention in its sentence, and this much before it if the sentence's start is too far back.
	afterMention  = 80
	beforeMention = 100
	// A longer run without a space is cut inside, as in Chinese or Japanese.
	longestWord = 40
)

// Excerpts cuts passages of plain prose from Markdown text: one from the start, and one for each mention that lies
// outside those before it, up to model.MaxPassages. A text without prose has none, and does not give nil.
func Excerpts(text string) model.Passages {
	parsed, rest := WithinLimit(text)
	if parsed == "" { // It is one endless word.
		parsed = rest[:min(len(rest), maxMarkdown)]
	}
	p := joinBlocks(readBlocks(parsed))
	if len(p.text) == 0 {
		return model.Passages{}
	}
	passages := model.Passages{{Text: p.show(0, p.endFrom(0))}}
	var end int
	for _, m := range p.mentions {
		if p.contextEnd(m) > end {
			if len(passages) == model.MaxPassages {
				break
			}
			start := p.startFor(m)
			if end = p.endFrom(start); start > 0 {
				passages = append(passages, model.Passage{Text: p.show(start, end)})
			}
		}
		last := &passages[len(passages)-1]
		last.Names = append(last.Names, m.name)
	}
	return passages
}

// plainText is prose on one line.
type plainText struct {
	text      []rune
	sentences []int     // where each begins, in order
	mentions  []mention // the first of each name, in order
}

type mention struct {
	name string
	at   int
}

// joinBlocks takes the names that the blocks' marks stand for.
func joinBlocks(blocks []block, names []string) (p plainText) {
	var previous block
	for i, b := range blocks {
		// A template's heading that nobody has written under says nothing.
		isBare := b.isHeading && len(blocks) > 1 && (i == len(blocks)-1 || blocks[i+1].isHeading) && !strings.ContainsRune(b.text, mentionMark)
		words := strings.Join(strings.Fields(b.text), " ")
		if isBare || words == "" {
			continue
		}
		if len(p.text) > 0 {
			p.text = append(p.text, []rune(separator(previous, b, p.text[len(p.text)-1]))...)
		}
		p.sentences, previous = append(p.sentences, len(p.text)), b
		for _, r := range words {
			if r == mentionMark {
				p.addMention(names[0])
				names = names[1:]
			} else {
				p.add(r)
			}
		}
	}
	return p
}

// separator keeps blocks apart that would run together on one line. last is the first one's last character.
func separator(first, second block, last rune) string {
	switch {
	case unicode.Is(unicode.Terminal_Punctuation, last):
		return " "
	case first.isHeading:
		return ": "
	case first.isItem || second.isItem:
		return " · "
	default:
		return " "
	}
}

func (p *plainText) addMention(name string) {
	if len(p.mentions) < model.MaxMentions && !slices.ContainsFunc(p.mentions, func(m mention) bool { return m.name == name }) {
		p.mentions = append(p.mentions, mention{name: name, at: len(p.text)})
	}
}

func (p *plainText) add(r rune) {
	if n := len(p.text); n >= 2 && r != ' ' && n > p.sentences[len(p.sentences)-1] {
		// After "e.g. " a sentence goes on in lower case. A full stop that is as wide as a letter needs no space.
		isAfterStop := p.text[n-1] == ' ' && unicode.Is(unicode.Sentence_Terminal, p.text[n-2]) && (p.text[n-2] != '.' || !unicode.IsLower(r))
		if isAfterStop || strings.ContainsRune("。！？", p.text[n-1]) && (r == '@' || unicode.IsLetter(r)) {
			p.sentences = append(p.sentences, n)
		}
	}
	p.text = append(p.text, r)
}

// sentenceAt is the number of the sentence that holds a place.
func (p plainText) sentenceAt(at int) int {
	next, _ := slices.BinarySearch(p.sentences, at+1)
	return next - 1
}

// contextEnd is how far a passage must reach to show what is said to someone.
func (p plainText) contextEnd(m mention) int {
	end := min(m.at+1+utf8.RuneCountInString(m.name)+afterMention, len(p.text))
	if next := p.sentenceAt(m.at) + 1; next < len(p.sentences) {
		return min(end, p.sentences[next]-1)
	}
	return end
}

// startFor is where the passage around a mention begins.
func (p plainText) startFor(m mention) int {
	if len(p.text) <= model.MaxExcerpt {
		return 0
	}
	const room = model.MaxExcerpt - 2 // between the marks of two cuts
	start := p.sentences[p.sentenceAt(m.at)]
	if p.contextEnd(m)-start > room {
		start = p.wordAfter(max(start, m.at-beforeMention), m.at)
	}
	earliest := len(p.text) - room
	if start <= earliest {
		return start
	}
	// The text ends before the passage is full, and a closing "cc @bob" is about what comes before it.
	if whole := p.sentences[min(p.sentenceAt(earliest-1)+1, len(p.sentences)-1)]; whole >= earliest && whole <= start && len(p.text)-whole >= afterMention {
		return whole
	}
	return p.wordAfter(earliest, start)
}

// wordAfter is the first place from at on, and up to limit, where a word begins or else a character does.
func (p plainText) wordAfter(at, limit int) int {
	if at == 0 {
		return 0
	}
	if space := slices.Index(p.text[at-1:min(at+longestWord, limit)], ' '); space >= 0 {
		return at + space
	}
	_, after := p.characterAround(max(0, at-longestWord), at)
	return min(after, limit)
}

// endFrom is where a passage that begins at start must end.
func (p plainText) endFrom(start int) int {
	end := start + model.MaxExcerpt - min(start, 1)
	if end >= len(p.text) {
		return len(p.text)
	}
	end-- // for the mark of this cut
	for space := end; space > end-longestWord; space-- {
		if p.text[space] == ' ' {
			return space
		}
	}
	before, _ := p.characterAround(start, end)
	return before
}

// characterAround gives the two ends of the character that a cut would split, such as a flag or a letter with its accent.
// If it splits none, both are the cut itself. from is an earlier place to count from.
func (p plainText) characterAround(from, cut int) (before, after int) {
	before, after = from, from
	for characters := uniseg.NewGraphemes(string(p.text[from:min(cut+longestWord, len(p.text))])); after < cut && characters.Next(); {
		before, after = after, after+len(characters.Runes())
	}
	if after == cut {
		return cut, cut
	}
	return before, after
}

func (p plainText) show(start, end int) string {
	shown := strings.TrimSpace(string(p.text[start:end]))
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(p.text) {
		shown += "…"
	}
	return shown
}
