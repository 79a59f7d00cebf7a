package github

import (
	"strings"

	"belfry/app/forge"
)

// queueCauses words the reasons for which a merge queue drops a pull request.
// Webhooks and GraphQL have different names for some.
var queueCauses = map[string]string{
	"manual":               "someone took it out",
	"merge_conflict":       "it has a merge conflict",
	"ci_failure":           "its checks failed",
	"failed_checks":        "its checks failed",
	"ci_timeout":           "its checks took too long",
	"checks_timed_out":     "its checks took too long",
	"queue_cleared":        "the queue was cleared",
	"roll_back":            "the queue was rolled back",
	"branch_protections":   "it does not meet the branch's protection rules",
	"git_tree_invalid":     "GitHub could not build a valid tree for it",
	"invalid_merge_commit": "its merge commit was not valid",
}

// leftQueue completes the change for a pull request that has left a merge queue, as it also does when it is merged.
func leftQueue(change forge.Change, reason string) forge.Change {
	reason = strings.ToLower(reason)
	if reason == "merge" || reason == "merged" || reason == "already_merged" {
		change.Action = forge.Seen
		return change
	}
	change.Action, change.Cause = forge.Dequeued, queueCauses[reason]
	// Nobody hears of their own action, and the author must hear of a drop even if GitHub names them as its sender.
	if reason != "manual" {
		change.Actor = forge.Person{}
	}
	return change
}

// isQueueBranch tells whether a branch is one on which a merge queue tries out pull requests.
func isQueueBranch(branch string) bool { return strings.HasPrefix(branch, "gh-readonly-queue/") }
