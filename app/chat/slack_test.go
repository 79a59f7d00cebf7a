package chat_test

import (
	"encoding/json"
	"testing"

	"github.com/slack-go/slack"

	"belfry/app/chat"
	"belfry/app/model"
)

func TestAnotherSlackClientReadsTheBlocks(t *testing.T) {
	t.Parallel()
	m := news()
	m.Items[0].URL, m.More = site+"/1", 2
	var got slack.WebhookMessage
	if err := json.Unmarshal(chat.Of(model.Slack).Write(address{}, m).Body, &got); err != nil {
		t.Fatal(err)
	}
	blocks, item := got.Blocks.BlockSet, m.Items[0]
	if err := blocks[0].(*slack.SectionBlock).Text.Validate(); err != nil {
		t.Error(err)
	}
	parts := blocks[1].(*slack.RichTextBlock).Elements
	link := parts[0].(*slack.RichTextSection).Elements[1].(*slack.RichTextSectionLinkElement)
	quote := parts[1].(*slack.RichTextQuote).Elements[0].(*slack.RichTextSectionTextElement)
	note := parts[2].(*slack.RichTextSection).Elements[0].(*slack.RichTextSectionTextElement)
	more := blocks[2].(*slack.ContextBlock).ContextElements.Elements[0].(*slack.TextBlockObject)
	if link.URL != item.URL || quote.Text != item.Quote || note.Text != item.Note || !note.Style.Italic || more.Text != "and 2 more" {
		t.Errorf("it reads %+v, %+v, %+v and %+v", link, quote, note, more)
	}
}
