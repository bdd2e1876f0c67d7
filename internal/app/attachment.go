package app

import (
	"context"
	"path"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"bullpen/internal/document"
	"bullpen/internal/plaintext"
	"bullpen/internal/research"
)

// The limits on a run's attachments.
const (
	MaxAttachments     = 100
	MaxAttachmentBytes = 32 << 20 // all of them together
	maxAttachmentName  = 255
)

// Attachment is a file given to a run, which becomes evidence.
type Attachment struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
	// File is a PDF, a workbook or text as bytes, in place of Text.
	File []byte `json:"base64,omitempty"`
}

// NewAttachment takes the text out of a PDF, an Excel workbook or a text file.
func NewAttachment(ctx context.Context, name string, content []byte) (Attachment, error) {
	return Attachment{Name: name, File: content}.clean(ctx)
}

func (a Attachment) clean(ctx context.Context) (_ Attachment, err error) {
	// Browsers and scripts may send the whole path.
	a.Name = strings.TrimSpace(path.Base(strings.ReplaceAll(a.Name, `\`, "/")))
	if a.Name == "." || a.Name == "" || len(a.Name) > maxAttachmentName || strings.ContainsFunc(a.Name, unicode.IsControl) {
		return a, invalid("an attachment needs a name of one line and at most %d bytes", maxAttachmentName)
	}
	if len(a.File) > 0 && a.Text != "" {
		return a, invalid("the attachment %s has both text and base64; give one", a.Name)
	}
	if len(a.File) == 0 {
		a.Text = plaintext.Decode(a.Text)
	} else if a.Text, err = document.Text(ctx, a.File); err != nil {
		return a, invalid("the attachment %s cannot be read: %v", a.Name, err)
	}
	a.File = nil
	if !plaintext.Valid(a.Text) {
		return a, invalid("the attachment %s is not text; save it as PDF, .xlsx, or UTF-8 text or CSV", a.Name)
	}
	if strings.TrimSpace(a.Text) == "" {
		return a, invalid("the attachment %s is empty", a.Name)
	}
	return a, nil
}

func attachmentEvidence(ctx context.Context, attachments []Attachment) ([]research.Evidence, error) {
	if len(attachments) > MaxAttachments {
		return nil, invalid("a run takes at most %d attachments", MaxAttachments)
	}
	evidence := make([]research.Evidence, len(attachments))
	total := 0
	for i, attachment := range attachments {
		attachment, err := attachment.clean(ctx)
		if err != nil {
			return nil, err
		}
		if total += len(attachment.Text); total > MaxAttachmentBytes {
			return nil, invalid("with %s, the attachments pass the limit of %s",
				attachment.Name, humanize.IBytes(MaxAttachmentBytes))
		}
		evidence[i] = research.Evidence{Kind: research.EvidenceAttachment, Source: attachment.Name, Content: attachment.Text}
	}
	return evidence, nil
}
