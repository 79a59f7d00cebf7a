package model

// MaxChangedFiles is how many of a pull request's files the reading pane lists.
const MaxChangedFiles = 300

// maxPathBytes bounds the names that are stored for one pull request. MaxPaths of the usual length take a quarter of it.
const maxPathBytes = 1 << 20

// ChangedFiles is the first of the files that a pull request changes.
type ChangedFiles struct {
	Files   []ChangedFile `json:"files"`
	HasMore bool          `json:"has_more,omitzero"`
	URL     string        `json:"url,omitzero"` // the forge's page with the diff
}

// Paths names each file, and one that is renamed under both names.
func (c ChangedFiles) Paths() ChangedPaths {
	var names []string
	size := 0
	for _, file := range c.Files {
		if size += len(file.Path) + len(file.OldPath); size > maxPathBytes {
			return PathsOf(names, true)
		}
		names = append(names, file.Path, file.OldPath)
	}
	return PathsOf(names, c.HasMore)
}

// First keeps the files that the reading pane lists.
func (c ChangedFiles) First() ChangedFiles {
	if len(c.Files) > MaxChangedFiles {
		c.Files, c.HasMore = c.Files[:MaxChangedFiles], true
	}
	return c
}

// Size adds up the files that are listed.
func (c ChangedFiles) Size() Size {
	size := Size{Files: int64(len(c.Files))}
	for _, file := range c.Files {
		size.Additions, size.Deletions = size.Additions+file.Additions, size.Deletions+file.Deletions
	}
	return size
}

// StoredFiles is what Belfry has of a pull request's files.
type StoredFiles struct {
	ChangedFiles // the first of them
	Age          PathsAge
	ArePathsCut  bool // even the stored paths, which go further than Files, are not all
	AreComing    bool // the current ones are being read
	// Fault says why the current ones are not there, in words for the reader.
	Fault string
}

// ChangedFile is a file that a pull request changes. Both numbers are zero for a binary file, or where the forge does not say.
type ChangedFile struct {
	Path      string     `json:"path"`
	OldPath   string     `json:"old_path,omitzero"` // only of a file that is renamed
	Change    FileChange `json:"change,omitzero"`   // empty in a local pull request
	Additions int64      `json:"additions,omitzero"`
	Deletions int64      `json:"deletions,omitzero"`
}

// FileChange is what a pull request does to a file.
type FileChange string

// The changes.
const (
	FileAdded    FileChange = "added"
	FileModified FileChange = "modified"
	FileRenamed  FileChange = "renamed"
	FileDeleted  FileChange = "deleted"
)

// HasDiffOf tells whether two descriptions of a pull request have one head and one base, and so change the same files.
func (t Thread) HasDiffOf(other Thread) bool {
	return t.HeadSHA == other.HeadSHA && t.BaseBranch == other.BaseBranch
}
